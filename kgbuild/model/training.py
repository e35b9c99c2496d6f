"""Trains one part of a model."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import torch
from msgspec.structs import replace

from kgbuild.language.keys import digest
from kgbuild.markup import Markup
from kgbuild.model import examples, weights
from kgbuild.model.description import Description
from kgbuild.model.direct import Direct
from kgbuild.model.folder import files_of
from kgbuild.model.loop import Loop
from kgbuild.model.part import Part
from kgbuild.model.team import Member, Team
from kgbuild.model.windows import windows
from kgbuild.pipeline import Settings
from kgbuild.scores import score

log = logging.getLogger(__name__)

MIN_WIDTH = 8
ALPHABET = 3000
READING_EPOCHS = 4
"""A character language model's passes over its text."""
Report = Callable[[float], None]


def _start(settings: Settings, parent: Path | None, texts: Sequence[str]) -> Description:
    """What a part knows before its corpus: nothing, or all that its parent does."""
    if parent:
        known = Description.load(parent)
        shape = {
            key: getattr(known.settings, key) for key in ("kind", "encoder", "revision", "layers")
        }
        if not known.settings.encoder_rate:
            shape["encoder_rate"] = 0
        return replace(known, settings=settings.changed(shape))
    alphabet = "".join(c for c, _ in Counter(" ".join(texts)).most_common(ALPHABET))
    return Description(settings, [], [], MIN_WIDTH, {}, [], "", alphabet)


def _learn_to_read(part: Part, texts: Sequence[str], checkpoint: Path, report: Report) -> None:
    lines = [" ".join(word.text for word in w.words) for text in texts for w in windows(text)]
    loop = Loop(part, checkpoint, READING_EPOCHS, 16)
    for epoch in loop.run(lambda _: [(len(line), line) for line in lines], part.words.loss, report):
        log.info("Language model: epoch %d of %d", epoch, READING_EPOCHS)


def _dev_score(part: Part, dev: Sequence[Markup], heading: str) -> float:
    tasks = score(Team([Member(part.description, Direct(part))]), dev)
    f1 = {name: task.overall.f1 for name, task in tasks.items() if task.overall.predicted}
    log.info("%s%s", heading, "".join(f", dev {name} {value:.3f}" for name, value in f1.items()))
    return sum(f1.values())


def train(
    settings: Settings,
    sentences: Sequence[Markup],
    texts: Sequence[str],
    parent: Path | None,
    stem: Path,
    report: Report,
) -> None:
    """Saves the epoch that does best on a dev split, or without one the last.

    `texts` are unlabelled, for a character language model. `parent` is a part to continue from.
    """
    shuffled = random.Random(settings.seed).sample(sentences, len(sentences))
    held = int(len(shuffled) * settings.dev_share)
    dev, lessons = shuffled[:held], shuffled[held:]
    reads = settings.kind == "flair-characters" and not parent
    texts = [*texts, *(sentence.text for sentence in lessons)] if reads else []
    start = _start(settings, parent, texts)
    run = start.run = digest(repr((start.run, start.settings, sentences, texts)))
    with suppress(OSError, ValueError):
        if Description.load(stem).run == run and all(map(Path.exists, files_of(stem))):
            log.info("%s is already trained on this corpus, with these settings.", stem)
            return
    torch.manual_seed(settings.seed)
    part = Part(examples.describe(start, lessons))
    base = {name: weight.detach().to("cpu", copy=True) for name, weight in part.pretrained.items()}
    if parent:
        part.take(parent)
    reading, labelling = (stem.with_name(f"checkpoint-{run}-{n}.safetensors") for n in (1, 2))
    if reads:
        _learn_to_read(part, texts, reading, lambda share: report(share / 2))
    items = [(len(w.words), examples.example(part, s, w)) for s in lessons for w in windows(s.text)]
    loop = Loop(part, labelling, settings.epochs, settings.batch_size)
    progress = (lambda share: report((1 + share) / 2)) if reads else report
    for epoch in loop.run(lambda _: items, partial(examples.loss, part), progress):
        figure = _dev_score(part, dev, f"{stem.name}: epoch {epoch} of {settings.epochs}")
        if (f1 := torch.tensor(figure)) >= loop.kept.get("dev", 0):
            loop.kept = weights.pack(part.trainable, base) | {"dev": f1}
    part.save({name: weight for name, weight in loop.kept.items() if name != "dev"}, stem)
    reading.unlink(missing_ok=True)
    labelling.unlink(missing_ok=True)
