"""Markdown. markdown-it finds the blocks; it gives no offsets inside them, so we strip those."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kgbuild.read.blocks import Block, Heading, Paragraph, Row, lines_of, paragraphs
from kgbuild.read.lines import is_sentence
from kgbuild.text import Text

# Rule text is often indented, and is no code block for that.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 200})
    .enable("table")
    .disable(["code", "inline", "reference"])
)
_HIDDEN = re.compile(
    r"""\A---[ \t]*[\r\n]+(?=[\w-]+:[\s]).*?[\r\n]---(?![^\s])   # front matter
      | (?<!`)<!--(?:(?!<!--).)*?--> | (?<!\\)<(script|style|del|s)>(?:(?!<\1>).)*?</\1>
      | (?<![^\r\n])\[[^\]\r\n]+\]:[ \t]*[!-~]+[^\r\n。]*(?![^\r\n])  # a link's definition
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
# A target is ASCII or a path, which the exception in [別表](軽車両を除く) is not.
_TARGET = r"(?:\((?=[ -(*-~]*\)|[^)。]*[/#.])(?:[^()\n]|\([^()\n]*\)){0,2000}\)|\[[ -Z^-~]*\])"
_MARKUP = re.compile(
    rf"""(?<!\\)(?:
        <(r[tp])>[^<]*(?:</\1>)?                             # a ruby's reading
      | </?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]*)?/?>              # a tag
      | !\[[^\[\]]*\]{_TARGET} | \[\^[^\[\]]+\]:?            # an image, a footnote mark
      | \[(?=[^\[\]]*\]{_TARGET}) | \]{_TARGET}              # around a link's words
      | (?<!\d)~~[^~]+~~                                     # struck out, so no longer the rule
      | (?<![\d*])\*+(?![\s*]) | (?<![\s*])\*+(?![\d*]) | \*\*+ | `+
      | (?<![A-Za-z0-9_])_+(?![\s_]) | (?<![\s_])_+(?![A-Za-z0-9_])
      | \\(?=[!-/:-@\[-`{{-~]|$)
    )""",
    re.VERBOSE,
)
_BREAK = re.compile(r"<br\s*/?>|</(?:t[dh]|li|p)>", re.I)
_ENTITY = re.compile(r"&#?\w{1,32};")
_BAR = re.compile(r"(?<!\\)\|")


def _inline(text: Text) -> Text:
    return text.replace(_BREAK, " ").replace(_MARKUP).replace(_ENTITY, html.unescape)


def _content(line: Text, content: str) -> Text:
    """The part of a source line that markdown-it kept as `content`."""
    start = line.plain.rfind(content := content.strip())
    return _inline(line[start : start + len(content)])


def _cells(line: Text) -> list[Text]:
    line = line[len(line) - len(line.plain.lstrip("> \t")) :].strip()
    bars = [-1, *(bar.start() for bar in _BAR.finditer(line.plain)), len(line)]
    cells = [_inline(line[start + 1 : end]) for start, end in pairwise(bars)]
    return cells[line.plain.startswith("|") :]


def blocks(source: str) -> Iterator[Block]:
    source = _HIDDEN.sub(lambda hidden: re.sub(r"[^\r\n]", " ", hidden[0]), source)
    lines = lines_of(source)
    depth, bullet = 0, ""
    headers: list[Text] | None = None
    for token, following in pairwise([*_PARSER.parse(source), Token("end", "", 0)]):
        first = token.map[0] if token.map else 0
        match token.type:
            case "list_item_open":
                depth, bullet = depth + 1, token.info + token.markup
            case "list_item_close":
                depth, bullet = depth - 1, ""
            case "fence" if token.info.strip() in ("", "text", "txt"):  # pasted text, not code
                yield from paragraphs(
                    lines[first + 1 : first + 1 + token.content.rstrip("\n").count("\n") + 1]
                )
            case "table_open":
                headers = None
            case "tr_open" if headers is None:
                headers = _cells(lines[first])
            case "tr_open":
                yield Row(_cells(lines[first]), headers or [])
            case "heading_open" | "paragraph_open":
                contents = enumerate(following.content.split("\n"), first)
                parts = [_content(lines[number], content) for number, content in contents]
                # A sentence above a rule of dashes is not meant as a heading.
                if token.type == "heading_open" and not (
                    (token.markup == "-" and is_sentence(following.content))
                    or following.content.endswith("。")
                ):
                    yield Heading(int(token.tag[1]), Text.join(parts, "\n"))
                else:
                    yield Paragraph(parts, bullet, depth)
                bullet = ""
