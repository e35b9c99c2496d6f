"""From documents' texts to their annotations: the step of a build that may run elsewhere."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kgbuild.annotation import Annotation
from kgbuild.extract.extractor import Extractor
from kgbuild.progress import Report
from kgbuild.read import parse


class Job(NamedTuple):
    name: str
    text: str
    report: Report = lambda share: None


Annotate = Callable[[Extractor, Iterable[Job]], Iterator[tuple[str, Annotation]]]


def annotate_jobs(extractor: Extractor, jobs: Iterable[Job]) -> Iterator[tuple[str, Annotation]]:
    """Each job's name and annotation. A caller must not count on their order."""
    for name, text, report in jobs:
        yield name, extractor.annotate(parse(text, name), report)
