"""The log of a store's corrections. Nothing ever leaves it: an undone one is only marked."""

import msgspec
from msgspec import Struct

from kgbuild.annotation import Correction
from kgbuild.errors import KgbuildError
from kgbuild.graph.names import Merge
from kgbuild.store.manifest import Entry, Manifest
from kgbuild.store.objects import Objects

FORMAT = 1


class Record(Struct, frozen=True, omit_defaults=True):
    change: Correction | Merge
    """A correction's offsets here are into `sentence`."""
    time: str
    document: str = ""
    location: str = ""
    sentence: str = ""
    """As the model reads it, without markup or line breaks."""
    lead_ins: tuple[str, ...] = ()
    """For a rule in a list, the sentences that introduce it, which are part of its meaning."""
    is_undone: bool = False
    later_locations: tuple[str, ...] = ()
    """Where its file has been found since it was renamed."""

    def locations(self) -> tuple[str, ...]:
        return (self.location, *self.later_locations)

    def is_about(self, name: str, entry: Entry) -> bool:
        """A file that is added again may have another name, and a moved one another place."""
        return self.document == name or entry.location in self.locations()


class _Log(Struct):
    format: int
    corrections: msgspec.Raw


def read_log(objects: Objects, manifest: Manifest) -> list[Record]:
    """The correction numbered n is the nth."""
    remedy = 'Restore it from a backup, or give them up by emptying "corrections" in store.json'
    text = objects.read(manifest.corrections, "your corrections", remedy)
    if not text:
        return []
    log = msgspec.json.decode(text, type=_Log)
    if log.format != FORMAT:
        raise KgbuildError(
            f"{objects.folder.parent}: the corrections have format {log.format}, and this kgbuild "
            f"reads format {FORMAT}. Upgrade kgbuild."
        )
    return msgspec.json.decode(log.corrections, type=list[Record])


def write_log(objects: Objects, manifest: Manifest, records: list[Record]) -> None:
    """Nothing shows until the manifest is committed."""
    log = msgspec.json.encode({"format": FORMAT, "corrections": records})
    manifest.corrections = objects.keep(
        msgspec.json.format(log).decode() if records else "", ".json"
    )
    merges = [r.change for r in records if isinstance(r.change, Merge) and not r.is_undone]
    manifest.merges = objects.keep(msgspec.json.encode(merges).decode() if merges else "", ".json")
