import pytest

from kgbuild.read import parse
from kgbuild.resources import PIPELINES


@pytest.fixture(scope="session")
def sentences():
    """Some of each sample handbook's."""
    books = sorted((PIPELINES / "traffic/sample").glob("*.md"))
    documents = (parse(book.read_text("utf-8"), book.name) for book in books)
    return [sentence.text.plain for document in documents for sentence in document.sentences[:25]]
