"""What the commands do. Each function imports its stages itself, so that queries start quickly."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild.errors import KgbuildError
from kgbuild.files import is_there
from kgbuild.knowledge import DEFAULT_STORE, Graph
from kgbuild.progress import Progress, Report, quiet

if TYPE_CHECKING:
    from kgbuild.read.sources import Source

log = logging.getLogger(__name__)

DEFAULT_PIPELINE = "traffic"

Paths = str | Path | Iterable[str | Path]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


class BuiltGraph(Graph):
    """The graph after a build, with what the build did."""

    def __init__(
        self, store: Path, read: list[str], unchanged: list[str], failed: list[str]
    ) -> None:
        super().__init__(store)
        self.read, self.unchanged = read, unchanged
        self.failed = failed
        """A message for each file in a folder that could not be read."""


def build(
    paths: Paths,
    store: str | Path = DEFAULT_STORE,
    *,
    pipeline: str | Path = DEFAULT_PIPELINE,
    model: str | Path | None = None,
    ontology: Paths = (),
    names: str | Path | None = None,
    base: str | None = None,
    ray: str | None = None,
    progress: Progress = quiet,
) -> BuiltGraph:
    """Adds files and folders to a store. A changed document replaces its old version.

    The store remembers `ontology`, `names` and `base` until they are given again. To change
    only those, give no paths. With `ray`, the address of a cluster, its nodes read the documents.
    """
    from kgbuild.cluster import on_cluster
    from kgbuild.corpus import read_annotated
    from kgbuild.extract.extractor import Extractor
    from kgbuild.extract.jobs import Job, annotate_jobs
    from kgbuild.read.archives import is_archive
    from kgbuild.read.sources import find_sources
    from kgbuild.review.applying import apply_corrections
    from kgbuild.store.writer import writing

    paths = as_paths(paths)
    is_setting = bool(ontology or names or base)
    sources, failed = ([], []) if is_setting and not paths else find_sources(paths, read_annotated)
    extractor = Extractor(pipeline, model)
    read: dict[str, tuple[Path, str]] = {}
    unchanged: list[str] = []

    def jobs() -> Iterator[Job]:
        """The documents that need the model. The others are settled on the way."""
        for source, report in _shares(sources, progress):
            name, text = writer.name_for(source.path), source.text()
            fingerprint = extractor.fingerprint(text, source.annotated and source.annotated[1])
            if writer.reuse(name, source.path, fingerprint):
                unchanged.append(name)
                continue
            read[name] = source.path, fingerprint
            if source.annotated:
                writer.put(name, source.path, extractor.adopt(*source.annotated), fingerprint)
            else:
                yield Job(name, text, report)

    annotating = nullcontext(annotate_jobs) if ray is None else on_cluster(ray, progress)
    with annotating as annotate, writing(Path(store)) as writer:
        writer.configure(extractor.ontologies, as_paths(ontology), names, base)
        for name, annotation in annotate(extractor, jobs()):
            path, fingerprint = read[name]
            writer.put(name, path, annotation, fingerprint)
        built = {*read, *unchanged}
        for folder in (path for path in paths if path.is_dir() or is_archive(path)):
            # An archive inside a folder is not opened, so its documents count as there.
            exists = is_there if folder.is_dir() else Path.exists
            for name, file in writer.inside(folder).items():
                if name not in built and not exists(file):
                    log.warning(
                        "%s is gone from %s. It stays until you `kgbuild remove` it.", name, folder
                    )
        apply_corrections(writer, [*read, *unchanged])
        progress("Indexing", 1)
    return BuiltGraph(Path(store), list(read), unchanged, failed)


def _shares(sources: Sequence[Source], progress: Progress) -> Iterator[tuple[Source, Report]]:
    """Each source, with a function that turns its own progress into the whole job's."""
    total, done = sum(source.size for source in sources), 0
    for source in sources:

        def report(share: float, source: Source = source, done: int = done) -> None:
            progress(source.path.name, (done + share * source.size) / total)

        report(0)
        yield source, report
        done += source.size


def remove(documents: Paths, store: str | Path = DEFAULT_STORE) -> Graph:
    """Takes documents out of a store, by the paths that they were added with."""
    from kgbuild.store.manifest import read_manifest
    from kgbuild.store.writer import writing

    read_manifest(Path(store))
    with writing(Path(store)) as writer:
        for document in dict.fromkeys(as_paths(documents)):
            writer.remove(document)
    return Graph(store)


def extract_files(
    paths: Paths,
    output: str | Path,
    *,
    pipeline: str | Path = DEFAULT_PIPELINE,
    model: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress = quiet,
) -> list[Path]:
    """Writes the documents and the model's markup as brat files. Returns the `.ann` files."""
    from kgbuild.corpus.brat import targets, write_brat
    from kgbuild.extract.extractor import Extractor
    from kgbuild.read import parse
    from kgbuild.read.sources import find_sources

    sources, failed = find_sources(as_paths(paths))
    if failed:
        raise KgbuildError("\n".join(failed))
    files = targets({source.path: source.relative for source in sources}, Path(output))
    extractor = Extractor(pipeline, model)
    for source, report in _shares(sources, progress):
        document = parse(source.text(), source.path.name)
        markups = extractor.markup(document.sentences, report)
        write_brat(document, markups, files[source.path], overwrite)
    return list(files.values())
