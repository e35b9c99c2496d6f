import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import kgbuild
from kgbuild.extract.extractor import Extractor
from kgbuild.model.team import Team
from kgbuild.read import parse
from kgbuild.resources import PIPELINES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def extractor():
    return Extractor("traffic", None)


@pytest.fixture(scope="session")
def model(extractor):
    return extractor.model


@pytest.fixture(scope="session")
def build(model):
    """`kgbuild.build`, with the real model loaded once for all tests."""

    def build(*arguments, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Team, "load", lambda parts: model)
            return kgbuild.build(*arguments, **options)

    return build


@pytest.fixture
def graph_of(build, tmp_path):
    """The graph of one Markdown text."""

    def graph_of(text):
        (tmp_path / "rules.md").write_bytes(text.encode())
        return build(tmp_path / "rules.md", tmp_path / "kg")

    return graph_of


@pytest.fixture(scope="session")
def facts_of(extractor):
    """The facts of each sentence of a Markdown text."""
    return lambda text: extractor.annotate(parse(text, "rules.md"), lambda share: None).sentences


@pytest.fixture(scope="session")
def sample(build, tmp_path_factory):
    return build(PIPELINES / "traffic/sample/handbook.md", tmp_path_factory.mktemp("sample") / "kg")


@pytest.fixture
def command(tmp_path):
    """Runs the command line in the test's folder."""

    def command(*arguments, **options):
        line = [sys.executable, "-m", "kgbuild", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)

    return command


@pytest.fixture(scope="session")
def shared():
    """Outside data and tools, where they lie beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("no ../shared folder")
    return SHARED
