import pytest

from kgbuild.read import parse
from kgbuild.read.sources import find_sources


@pytest.fixture
def load(tmp_path):
    """The document that a file with this name and content gives."""

    def load(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        [source], _ = find_sources([tmp_path / name])
        return parse(source.text(), name)

    return load


@pytest.fixture
def outline(load):
    """Each sentence as "marker text < its lead-in"."""

    def outline(name, content):
        sentences = load(name, content).sentences
        blocks = {s.block: f" < {s.text.plain}" for s in sentences}
        return [f"{s.marker} {s.text.plain}{blocks.get(s.parent, '')}".strip() for s in sentences]

    return outline
