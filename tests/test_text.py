import re

from hypothesis import given
from hypothesis import strategies as st

from kgbuild.text import Text


@given(st.text("abc"), st.sampled_from(["a", "ab", "b+", "c$"]), st.text("xy", max_size=3))
def test_replacing_agrees_with_re_and_keeps_offsets(source, pattern, by):
    text = Text.of(source, 5).replace(re.compile(pattern), by)
    assert text.plain == re.sub(pattern, by, source)
    assert list(text.starts) == sorted(text.starts)
    for character, start, end in zip(text.plain, text.starts, text.ends, strict=True):
        quote = source[start - 5 : end - 5]
        assert re.fullmatch(pattern, quote) if character in "xy" else quote == character
