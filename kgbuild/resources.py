"""Where `ontology/`, `pipelines/` and `queries/` are: inside an installed package, or beside it."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent

ONTOLOGY = _ROOT / "ontology"
PIPELINES = _ROOT / "pipelines"
QUERIES = _ROOT / "queries"


@cache
def code() -> str:
    """A digest of this kgbuild, to tell what it has derived from what another has."""
    files = sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".toml"))
    data = b"".join(map(Path.read_bytes, [*files, ONTOLOGY / "core.ttl"]))
    return hashlib.sha256(data).hexdigest()[:12]
