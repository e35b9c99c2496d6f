"""One page with a store's documents, rules and classes, which needs no server."""

import base64
import hashlib
from collections import Counter
from functools import partial
from pathlib import Path

from kgbuild.pages import STATIC, render
from kgbuild.pages.atlas import Atlas
from kgbuild.pages.book import Books
from kgbuild.pages.reading import paragraphs
from kgbuild.view import View


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def report(store: Path, view: View) -> str:
    """In the language that most of the rules are in."""
    atlas = Atlas(Books(store), view)
    languages = Counter(f.language for name in atlas.documents for f in atlas.book(name).sentences)
    style = (STATIC / "style.css").read_text("utf-8")
    script = "".join((STATIC / name).read_text("utf-8") for name in ("arrows.js", "report.js"))
    return render(
        "report.html",
        max(languages, key=languages.__getitem__, default="en"),
        atlas=atlas,
        served=False,
        paragraphs=partial(paragraphs, atlas),
        counts=Counter(rule.modality for rule in atlas.rules),
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
    )
