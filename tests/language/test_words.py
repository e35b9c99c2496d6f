from concurrent.futures import ThreadPoolExecutor

from kgbuild.language.words import split_words


def test_threads_may_split_words_at_once():
    text = "車は止まらなければならない。" * 300
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(split_words, [text] * 40)) == [split_words(text)] * 40
