"""Trains the joint model. A run is seeded, and resumes from its last finished epoch."""

import hashlib
import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.language.keys import digest
from kgbuild.markup import Markup
from kgbuild.model import lexicon
from kgbuild.model.inputs import Batch, Window, pad, span_tensor, stack
from kgbuild.model.joint import JointModel
from kgbuild.model.lexicon import MAX_WIDTH, Span
from kgbuild.pipeline import Settings
from kgbuild.scores import score

log = logging.getLogger(__name__)

# Hiding some words and types makes the model read the context, as it must for unknown terms.
HIDDEN_PIECES = 0.08
HIDDEN_TYPES = 0.25
WARM_UP = 0.06


class Example(NamedTuple):
    inputs: Batch
    boundaries: Tensor
    spans: Tensor
    types: Tensor
    links: Tensor


def _labels(sentence: Markup, window: Window) -> dict[Span, str]:
    return {s: sentence.mentions[i].label for s, i in window.locate(sentence.mentions).items()}


def _example(model: JointModel, sentence: Markup, window: Window) -> Example:
    labels = _labels(sentence, window)
    # A sentence must not find its own answers in the lexicon: new text never does.
    own = lexicon.count([(window.words, labels)])
    others = {key: model.lexicon[key] - own[key] for key in own if key in model.lexicon}
    boundaries = torch.zeros(len(window.words), MAX_WIDTH)
    for first, last in labels:
        if last - first < MAX_WIDTH:
            boundaries[first, last - first] = 1
    place = {index: i for i, index in enumerate(window.locate(sentence.mentions).values())}
    links = torch.zeros(len(place), len(place), dtype=torch.long)
    for link in sentence.links:
        if link.source in place and link.target in place:
            source, target = place[link.source], place[link.target]
            links[source, target] = 1 + model.links.index(link.label)
            links[target, source] = links[source, target] + len(model.links)
    return Example(
        model.splitter.tensors(window, others),
        boundaries,
        span_tensor(list(labels)),
        torch.tensor([model.type_index[label] for label in labels.values()], dtype=torch.long),
        links[tuple(torch.triu_indices(len(place), len(place), 1))],
    )


def _hide(values: Tensor, share: float, blank: int) -> Tensor:
    return values.masked_fill(torch.rand(values.shape, device=values.device) < share, blank)


def _loss(model: JointModel, examples: Sequence[Example]) -> Tensor:
    network, device = model.network, model.device
    inputs = stack([example.inputs for example in examples], device)
    hidden = _hide(inputs.pieces, HIDDEN_PIECES, model.splitter.tokenizer.mask_token_id)
    words = network.words(inputs._replace(pieces=hidden))
    inside = inputs.known >= 0
    loss = binary_cross_entropy_with_logits(
        network.boundaries(words, inputs)[inside],
        pad([example.boundaries for example in examples], 0, device)[inside],
        reduction="sum",
    )
    spans = pad([example.spans for example in examples], -1, device)
    if (present := spans[..., 0] >= 0).any():
        types = pad([example.types for example in examples], 0, device)
        mentions = network.mentions(words, spans)
        loss += cross_entropy(network.typer(mentions[present]), types[present], reduction="sum")
        links = network.links(mentions, spans, _hide(types, HIDDEN_TYPES, len(model.types)))
        pairs = (present[:, :, None] & present[:, None]).triu(1)
        expected = torch.cat([example.links for example in examples]).to(device)
        loss += cross_entropy(links[pairs], expected, reduction="sum")
    return loss / len(examples)


def _batches(examples: list[Example], size: int, chance: random.Random) -> list[list[Example]]:
    """Batches of about equal length that differ from one epoch to the next."""
    ordered = sorted(examples, key=lambda e: len(e.inputs.pieces) * chance.uniform(0.9, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    chance.shuffle(batches)
    return batches


def _prepare(settings: Settings, sentences: list[Markup]) -> tuple[JointModel, list[Example]]:
    types = sorted({mention.label for sentence in sentences for mention in sentence.mentions})
    links = sorted({link.label for sentence in sentences for link in sentence.links})
    if not types or not links:
        raise KgbuildError("The corpus has no terms or no links to learn from. Label some of each.")
    model = JointModel(settings, types, links, {})
    model.seen = {digest(sentence.text) for sentence in sentences}
    windows = [(s, window) for s in sentences for window in model.splitter.windows(s.text)]
    model.lexicon = lexicon.only_tagged(lexicon.count((w.words, _labels(s, w)) for s, w in windows))
    return model, [_example(model, sentence, window) for sentence, window in windows]


class Checkpoint:
    """The state after an epoch. Its name ties it to one corpus and one set of settings."""

    def __init__(self, path: Path, model: JointModel, optimizer: torch.optim.Optimizer) -> None:
        self.path, self.weights, self.moments = path, model.trainable, optimizer.state

    def save(self, epoch: int, best: float) -> None:
        state = {"progress": torch.tensor([epoch, best], dtype=torch.float64)}
        for name, weight in self.weights.items():
            state[name] = weight.detach()
            state |= {f"{name}/{key}": value for key, value in self.moments[weight].items()}
        with replacing(self.path) as file:
            file.write(save(state))

    def restore(self) -> tuple[int, float]:
        """The number of epochs done, and the best dev score among them."""
        if not self.path.exists():
            return 0, -1.0
        state = load_file(self.path)
        epoch, best = state.pop("progress").tolist()
        for entry, value in state.items():
            name, _, key = entry.partition("/")
            weight = self.weights[name]
            if key:
                self.moments[weight][key] = value.to(weight.device, copy=True)
            else:
                weight.data.copy_(value)
        log.info("Resuming after epoch %d.", epoch)
        return int(epoch), best


def train(
    settings: Settings, sentences: Sequence[Markup], folder: Path, report: Callable[[float], None]
) -> None:
    """Leaves in `folder` the epoch that does best on a dev split, or without one the last."""
    shuffled = random.Random(settings.seed).sample(sentences, len(sentences))
    held = int(len(shuffled) * settings.dev_share)
    torch.manual_seed(settings.seed)
    model, examples = _prepare(settings, shuffled[held:])
    encoder = [w for name, w in model.trainable.items() if name.startswith("encoder.")]
    heads = [w for name, w in model.trainable.items() if not name.startswith("encoder.")]
    optimizer = torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)
    rates = settings.encoder_rate, settings.head_rate
    run = hashlib.sha256(repr((settings, sentences)).encode()).hexdigest()[:12]
    checkpoint = Checkpoint(folder / f"checkpoint-{run}.safetensors", model, optimizer)
    start, best = checkpoint.restore()
    for epoch in range(start, settings.epochs):
        chance = random.Random(f"{settings.seed} {epoch}")
        torch.manual_seed(chance.getrandbits(32))
        model.network.train()
        batches = _batches(examples, settings.batch_size, chance)
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / settings.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            optimizer.zero_grad()
            _loss(model, batch).backward()
            torch.nn.utils.clip_grad_norm_(encoder + heads, 5.0, foreach=True)
            optimizer.step()
            report(done)
        f1 = {name: task.overall.f1 for name, task in score(model, shuffled[:held]).items()}
        figures = "".join(f", dev {name} {value:.3f}" for name, value in f1.items() if held)
        log.info("Epoch %d of %d%s", epoch + 1, settings.epochs, figures)
        if sum(f1.values()) >= best:
            best = sum(f1.values())
            model.save(folder)
        checkpoint.save(epoch + 1, best)
    checkpoint.path.unlink(missing_ok=True)
