"""A classifier's corpus: sentences whose mentions carry types, and whose links are relations."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kgbuild.corpus import SUFFIXES, read_corpus
from kgbuild.corpus.direct import to_direct
from kgbuild.errors import KgbuildError
from kgbuild.files import beside, read_text
from kgbuild.language.script import language_of
from kgbuild.markup import Markup, Mention
from kgbuild.pipeline import load_pipeline
from kgbuild.spanqa.files import read_labelled
from kgbuild.spanqa.relations import Relations


def apart(mentions: Sequence[Mention]) -> list[int]:
    """Those that do not overlap, in the order of the text: markers cannot nest."""
    kept: list[int] = []
    for index in sorted(range(len(mentions)), key=lambda i: (mentions[i].start, -mentions[i].end)):
        if not kept or mentions[kept[-1]].end <= mentions[index].start:
            kept.append(index)
    return kept


def _annotated(
    sentences: Iterable[Markup], relations: Relations, extractor: str
) -> Iterator[Markup]:
    """A relation word becomes a direct link, and a term's label its top class where it has one."""
    from kgbuild.ontology import load_ontology

    pipeline = load_pipeline(extractor)
    ontology = load_ontology(tuple((str(p), read_text(p)) for p in [pipeline.ontology] if p))
    for sentence in sentences:
        asked = relations.asked_in(language_of(sentence.text))
        names = {label.lower(): n for n in asked for label in (n, *relations[n].labels)}
        if any(link.label in ("domain", "range") for link in sentence.links):
            sentence = to_direct(sentence, pipeline.scheme.words)
        mentions = (
            replace(
                mention,
                label=ontology.kind(ontology.tagged.get(mention.label, "")) or mention.label,
            )
            for mention in sentence.mentions
        )
        links = (
            replace(link, label=names[link.label.lower()])
            for link in sentence.links
            if link.label.lower() in names and link.source != link.target
        )
        markup = Markup(sentence.text, tuple(mentions), tuple(dict.fromkeys(links)))
        if asked and len(kept := apart(markup.mentions)) > 1:
            yield markup.keeping(kept)


def _is_marked(path: Path) -> bool:
    if path.suffix.lower() == ".jsonl":
        return "</e1>" in read_text(path).replace("\\/", "/")
    return not (path.is_dir() or path.suffix.lower() in SUFFIXES or beside(path, ".ann").exists())


def read_examples(
    paths: Sequence[Path], relations: Relations, extractor: str, texts: Sequence[str] = ()
) -> list[Markup]:
    """From files of marked sentences, and corpora in the labels of the pipeline `extractor`."""
    examples: list[Markup] = []
    for path in paths:
        if _is_marked(path):
            examples += [marked.markup for marked in read_labelled(path, relations)]
            continue
        found = list(_annotated(read_corpus([path], texts), relations, extractor))
        if not any(sentence.links for sentence in found):
            raise KgbuildError(
                f"{path}: no link is one of the relations for its language. "
                "List the corpus's labels under `labels` in the relation set."
            )
        examples += found
    return examples


def split(examples: Sequence[Markup], share: float, seed: int) -> tuple[list[Markup], list[Markup]]:
    """A training and a dev part, with the same mix of labels. Each language is split by itself."""
    parts: tuple[list[Markup], list[Markup]] = [], []
    for language in sorted({language_of(example.text) for example in examples}):
        own = [example for example in examples if language_of(example.text) == language]
        random.Random(seed).shuffle(own)
        own.sort(key=lambda example: [(k.label, k.source < k.target) for k in example.links[:1]])
        for number, example in enumerate(own):
            parts[int((number + 1) * share) > int(number * share)].append(example)
    return parts
