"""Files of marked sentences, SemEval-2010 Task 8's among them, and files of their labels."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.markup import Markup
from kgbuild.spanqa.marked import LABEL, Marked, parse_marked
from kgbuild.spanqa.relations import OTHER, Relations

_NUMBERED = re.compile(r'([^\t<]+)\t(.*)|(\d+) +(".*")')
_SHOWN = 20


def refuse_errors(errors: Iterable[str]) -> None:
    if found := [error for error in errors if error]:
        rest = [f"And {len(found) - _SHOWN} more."] * (len(found) > _SHOWN)
        raise KgbuildError("\n".join(found[:_SHOWN] + rest))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        if line.strip():
            yield number, line.strip()


def _fields(line: str, number: int) -> tuple[str, str, str]:
    """A line's id, sentence and label."""
    if re.match(r'{\s*"', line):
        try:
            found = json.loads(line)
            sentence = found.get("sentence") or found["text"]
            json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
        except (ValueError, KeyError, RecursionError) as error:
            raise ValueError("not a JSON object with a `sentence`.") from error
        id = " ".join(str(found.get("id", number)).split())
        return id, str(sentence), str(found.get("label") or "")
    match = _NUMBERED.fullmatch(line)
    id, sentence = (match[1] or match[3], match[2] or match[4]) if match else (str(number), line)
    return id, sentence[1:-1] if sentence[0] == sentence[-1] == '"' else sentence, ""


def _entries(path: Path, are_labelled: bool) -> list[list[tuple[int, str]]]:
    """Each sentence's line, and its label's if that has one of its own."""
    entries: list[list[tuple[int, str]]] = []
    for number, line in _lines(path):
        is_label = (
            line == OTHER
            or LABEL.fullmatch(line)
            or (are_labelled and not re.search("[<＜\t{]", line))
        )
        if entries and line.startswith("Comment:"):
            continue
        if entries and len(entries[-1]) == 1 and is_label:
            entries[-1].append((number, line))
        else:
            entries.append([(number, line)])
    return entries


def read_marked(path: Path, relations: Relations, are_labelled: bool = False) -> list[Marked]:
    """Every sentence, a bad one with its `error`."""
    found = []
    for (number, line), *rest in _entries(path, are_labelled):
        id = str(number)
        try:
            id, sentence, label = _fields(line, number)
            marked = parse_marked(sentence, relations, id)
            number, label = rest[0] if rest else (number, label)
            if are_labelled and not label:
                raise ValueError("the sentence has no label. Put one on the next line.")
            found.append(marked.labelled(label, relations) if are_labelled else marked)
        except ValueError as error:
            found.append(Marked(id, Markup(""), error=f"{path}:{number}: {error}"))
    return found


def read_labelled(path: Path, relations: Relations) -> list[Marked]:
    found = read_marked(path, relations, are_labelled=True)
    refuse_errors(marked.error for marked in found)
    return found


def read_predictions(path: Path, key: list[Marked], relations: Relations) -> list[Markup]:
    """The key's sentences with a file's labels: id, tab, label. One left out has no relation."""
    waiting, found, errors = {marked.id: marked for marked in key}, {}, []
    for number, line in _lines(path):
        id, label = [*line.rsplit("\t" if "\t" in line else None, 1), ""][:2]
        try:
            if id not in waiting:
                raise ValueError(f"the id {id[:40]} stands twice, or is not in the corpus.")
            found[id] = waiting.pop(id).labelled(label, relations).markup
        except ValueError as error:
            errors.append(f"{path}:{number}: {error}")
    refuse_errors(errors)
    return [found.get(marked.id) or replace(marked.markup, links=()) for marked in key]
