"""Where `ontology/`, `pipelines/` and `queries/` are: inside an installed package, or beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

ONTOLOGY = _ROOT / "ontology"
PIPELINES = _ROOT / "pipelines"
QUERIES = _ROOT / "queries"
