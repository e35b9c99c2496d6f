"""A graph as HTML, for the workbench, the one-file report and notebooks."""

from functools import cache
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kgbuild.annotation import Modality
from kgbuild.language.script import language_of
from kgbuild.pages.words import Words

STATIC = Path(__file__).with_name("static")


def url(path: str, /, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, safe='/:')}" if given else path


def amount(quantity: str) -> str:
    """`>= 2 {person}` as people write it."""
    signs = quantity.replace("<=", "≤").replace(">=", "≥").removeprefix("= ")
    return signs.replace("{", "").replace("}", "")


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"url": url, "language_of": language_of, "MODALITIES": get_args(Modality)}
    templates.filters["amount"] = amount
    return templates


def render(template: str, language: str = "en", /, **values: Any) -> str:
    return environment().get_template(template).render(t=Words(language), **values)
