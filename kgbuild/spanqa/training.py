"""Trains a classifier, and chooses on its dev split how it decides."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.language.keys import digest
from kgbuild.language.script import language_of
from kgbuild.markup import Link, Markup
from kgbuild.model.folder import files_of
from kgbuild.model.loop import Loop
from kgbuild.model.runtime import on_torch
from kgbuild.model.spans import SpanNetwork
from kgbuild.pipeline import SpanSettings
from kgbuild.progress import Report
from kgbuild.spanqa import lessons
from kgbuild.spanqa.classifier import Classifier
from kgbuild.spanqa.decision import Decision, calibrated, with_threshold
from kgbuild.spanqa.examples import split
from kgbuild.spanqa.relations import Relations
from kgbuild.spanqa.rows import MARKERS, role_markers
from kgbuild.spanqa.saved import Description
from kgbuild.spanqa.verdicts import task_of, weigh

log = logging.getLogger(__name__)

ROUND = 2000
"""The most visits between two checkpoints."""
MIN_TYPE = 10
"""The mentions that a type needs to get a marker."""
MIN_DEV = 100
"""The true relations that a dev split needs for a decision to be fitted to it."""
_SHAPE = ("encoder", "revision", "layers", "tuned_layers", "markers", "answer")


def _describe(
    settings: SpanSettings, relations: Relations, sentences: Sequence[Markup], parent: Path | None
) -> Description:
    """All that the parent knows, and then what the sentences add."""
    known = Description.load(parent) if parent else Description(settings, MARKERS)
    shape = {key: getattr(known.settings, key) for key in _SHAPE}
    if bool(known.settings.encoder_rate) != bool(settings.encoder_rate):
        shape["encoder_rate"] = known.settings.encoder_rate
    markers = dict(known.markers)
    for name, relation in relations.items():
        markers |= role_markers(name, relation)
    types = Counter(m.label for s in sentences for m in s.mentions if m.label and settings.types)
    markers |= {f"type {label}": "" for label in sorted(types) if types[label] >= MIN_TYPE}
    shown = {link.label for sentence in sentences for link in sentence.links}
    return replace(
        known,
        settings=settings.changed(shape),
        markers=markers,
        taught=known.taught + [n for n in relations if n in shown and n not in known.taught],
        seen=sorted({*known.seen, *(digest(sentence.text) for sentence in sentences)}),
    )


def _learn(
    classifier: Classifier,
    network: SpanNetwork,
    sentences: Sequence[Markup],
    checkpoint: Path,
    report: Report,
) -> None:
    settings = classifier.settings

    @lru_cache(maxsize=1)
    def visits(epoch: int) -> list[lessons.Visit]:
        return lessons.visits(
            sentences, settings.variety, random.Random(f"{settings.seed} {epoch}")
        )

    def items(number: int) -> list[tuple[int, lessons.Visit]]:
        own = visits(number // rounds)[number % rounds :: rounds]
        return [(len(next(classifier.rows.first_pass(visit[0])).tokens), visit) for visit in own]

    def loss(batch: list[lessons.Visit]) -> Any:
        losses.append((value := lessons.loss(classifier, network, batch)).item())
        return value

    rounds, losses = ceil(len(visits(0)) / ROUND), list[float]()
    loop = Loop(network, checkpoint, settings.epochs * rounds, settings.batch_size, "round")
    for number in loop.run(items, loss, report):
        log.info("Round %d of %d: loss %.3f", number, loop.epochs, sum(losses) / len(losses))
        losses.clear()


def _decision(classifier: Classifier, language: str, dev: Sequence[Markup]) -> Decision:
    settings, decision = classifier.settings, classifier.decision(language)
    weighed = list(weigh(classifier, dev))

    def f1(decision: Decision) -> float:
        return task_of(weighed, decision).macro()

    if sum(len(sentence.links) for sentence in dev) >= MIN_DEV:
        taught = [(own.sentence, c) for own in weighed for c in own.candidates if c.is_taught]
        truths = [Link(*c.terms, c.name) in sentence.links for sentence, c in taught]
        if taught and not settings.strict and settings.answer != "cls":
            decision = calibrated([candidate.odds for _, candidate in taught], truths)
        decision = with_threshold(decision, f1)
    log.info("Dev macro-F1 on %d sentences (%s): %.3f", len(dev), language, f1(decision))
    return decision


def train(
    settings: SpanSettings,
    relations: Relations,
    examples: Sequence[Markup],
    parent: Path | None,
    stem: Path,
    report: Report,
) -> None:
    """Saves the last epoch. With no epochs, the model is the encoder as it came."""
    sentences, dev = (
        split(examples, settings.dev_share, settings.seed) if settings.epochs else ([], [])
    )
    if settings.epochs and not any(sentence.links for sentence in sentences):
        raise KgbuildError("The corpus has no relation to learn from. Label some examples.")
    description = _describe(settings, relations, sentences, parent)
    asked = [
        (name, r.roles, r.questions, relations.set_of[name].language)
        for name, r in relations.items()
    ]
    run = description.run = digest(repr((description.run, description.settings, asked, examples)))
    with suppress(KgbuildError):
        if Description.load(stem).run == run and files_of(stem)[1].exists():
            log.info("%s is already trained on this corpus, with these settings.", stem)
            return
    classifier = Classifier(description, relations)
    network = classifier.module(parent)
    checkpoint = stem.with_name(f"checkpoint-{run}.safetensors")
    if sentences:
        _learn(classifier, network, sentences, checkpoint, report)
    about, weights = files_of(stem)
    about.unlink(missing_ok=True)  # It would describe the weights of an earlier run.
    network.save(weights)
    network.take(weights)  # The decision is for the weights as they were rounded.
    network.hasten()
    classifier.network = on_torch(network)
    description.decisions = description.decisions | {
        language: _decision(
            classifier, language, [s for s in dev if language_of(s.text) == language]
        )
        for language in sorted({language_of(sentence.text) for sentence in dev})
    }
    with replacing(about) as file:
        file.write(msgspec.json.encode(description))
    checkpoint.unlink(missing_ok=True)
