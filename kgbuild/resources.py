"""Where `ontology/`, `pipelines/` and `queries/` are: inside an installed package, or beside it."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent

ONTOLOGY = _ROOT / "ontology"
PIPELINES = _ROOT / "pipelines"
QUERIES = _ROOT / "queries"
