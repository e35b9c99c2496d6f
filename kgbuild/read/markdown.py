"""Markdown. markdown-it finds the blocks; it gives no offsets inside them, so we strip those."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from kgbuild.read.blocks import Block, Heading, Paragraph, Row, lines_of
from kgbuild.text import Text

# Rule text is often indented, and is no code block for that.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 200})
    .use(front_matter_plugin)
    .enable("table")
    .disable(["code", "inline"])
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.I)
_TARGET = r"(?:\((?:[^()\n]|\([^()\n]*\)){0,2000}\)|\[[^\[\]\n]*\])"
_MARKUP = re.compile(
    rf"""(?<!\\)(?:
        <(r[tp])>[^<]*(?:</\1>)?                             # a ruby's reading
      | </?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]*)?/?>              # a tag
      | !\[[^\[\]]*\]{_TARGET} | \[\^[^\[\]]+\]:?            # an image, a footnote mark
      | \[(?=[^\[\]]*\]{_TARGET}) | \]{_TARGET}              # around a link's words
      | ~~[^~]+~~                                            # struck out, so no longer the rule
      | (?<![\d*])\*+(?![\s*]) | (?<![\s*])\*+(?![\d*]) | \*\*+ | `+
      | (?<![A-Za-z0-9_])_+(?![\s_]) | (?<![\s_])_+(?![A-Za-z0-9_])
      | \\(?=[!-/:-@\[-`{{-~]|$)
    )""",
    re.VERBOSE,
)
_BREAK = re.compile(r"<br\s*/?>", re.I)
_ENTITY = re.compile(r"&#?\w{1,32};")
_BAR = re.compile(r"(?<!\\)\||^|$")


def _inline(text: Text) -> Text:
    return text.replace(_BREAK, " ").replace(_MARKUP).replace(_ENTITY, html.unescape)


def _content(line: Text, content: str) -> Text:
    """The part of a source line that markdown-it kept as `content`."""
    start = line.plain.rfind(content := content.strip())
    return _inline(line[start : start + len(content)])


def _cells(line: Text) -> list[Text]:
    line = line[len(line) - len(line.plain.lstrip("> \t")) :].strip()
    bars = [(0, 0), *(bar.span() for bar in _BAR.finditer(line.plain)), (len(line), len(line))]
    return [_inline(line[a:b]) for (_, a), (b, _) in pairwise(bars) if a < b]


def blocks(source: str) -> Iterator[Block]:
    source = _HIDDEN.sub(lambda hidden: re.sub(r"[^\r\n]", " ", hidden[0]), source)
    lines = lines_of(source)
    depth, bullet = 0, ""
    headers: list[Text] | None = None
    for token, following in pairwise(_PARSER.parse(source)):
        first = token.map[0] if token.map else 0
        match token.type:
            case "list_item_open":
                depth, bullet = depth + 1, token.info + token.markup
            case "list_item_close":
                depth, bullet = depth - 1, ""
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
                if token.type == "heading_open" and not following.content.endswith("。"):
                    yield Heading(int(token.tag[1]), Text.join(parts, "\n"))
                else:
                    yield Paragraph(parts, bullet, depth)
                bullet = ""
