import pytest

from kgbuild.spanqa import SpanQa
from kgbuild.spanqa.classifier import Classifier


@pytest.fixture(scope="session")
def relations():
    return SpanQa("span-qa").relations


@pytest.fixture(scope="session")
def loaded():
    return SpanQa("span-qa").classifier


@pytest.fixture
def classifier(loaded, monkeypatch):
    """The shipped model, which the API then need not load again."""

    def load(stem, relations):
        monkeypatch.setattr(loaded, "relations", relations)
        return loaded

    monkeypatch.setattr(Classifier, "load", load)
    return loaded
