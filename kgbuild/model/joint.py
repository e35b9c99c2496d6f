"""The joint model: loading, saving and prediction."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.language.keys import digest
from kgbuild.markup import Link, Markup, Mention
from kgbuild.model import weights
from kgbuild.model.encoder import load_encoder
from kgbuild.model.inputs import Batch, Splitter, Window, pad, span_tensor, stack
from kgbuild.model.lexicon import UNTAGGED, Lexicon, Span
from kgbuild.model.network import Network
from kgbuild.pipeline import Settings

FORMAT = 1
FROZEN = ("embeddings.", "encoder.layer.0.")
"""What stays as in the base encoder, and so takes no room in a saved model."""
BATCH_PIECES = 1024
THRESHOLD = 0.5
LEXICON_WEIGHT = 1.5
LEXICON_FLOOR = 0.05
_TRUST = {0: 0.45, 1: 0.8}
"""Scales a type's odds by how often training gave these words that type. The first is the share
that was right on a dev split; the second allows for labels that the corpus used once, loosely."""


@dataclass
class _Result:
    text: str
    mentions: list[Mention]
    links: list[Link]

    def in_order(self) -> Markup:
        """Restores the order of the text, which a long sentence's windows lose in batching."""
        order = sorted(range(len(self.mentions)), key=lambda index: self.mentions[index].start)
        place = {index: position for position, index in enumerate(order)}
        links = (replace(k, source=place[k.source], target=place[k.target]) for k in self.links)
        return Markup(self.text, tuple(self.mentions[index] for index in order), tuple(links))


_Part = tuple[_Result, Window]


class JointModel:
    """Tags terms and relation words, and links them, in one encoder pass."""

    def __init__(
        self, settings: Settings, types: list[str], links: list[str], lexicon: Lexicon
    ) -> None:
        self.settings, self.types, self.links, self.lexicon = settings, types, links, lexicon
        self.seen: set[str] = set()
        """A digest of each training sentence, so that a score on one of them can say so."""
        self.type_index = {label: index for index, label in enumerate(types)}
        tokenizer, encoder = load_encoder(settings)
        encoder.pooler = None
        for name, weight in encoder.named_parameters():
            weight.requires_grad_(not name.startswith(FROZEN))
        self.splitter = Splitter(tokenizer)
        self.network = Network(encoder, encoder.config.hidden_size, len(types), len(links))
        self._base = {n: w.detach().clone() for n, w in self.trainable.items() if "encoder." in n}
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network.to(self.device)

    @property
    def trainable(self) -> dict[str, Tensor]:
        return {name: w for name, w in self.network.named_parameters() if w.requires_grad}

    @classmethod
    def load(cls, folder: Path) -> "JointModel":
        try:
            saved = json.loads((folder / "model.json").read_bytes())
            if saved["format"] != FORMAT:
                raise KgbuildError(
                    f"{folder}: the model has format {saved['format']}, and this kgbuild reads "
                    f"format {FORMAT}. Upgrade kgbuild."
                )
            lexicon = {key: Counter(labels) for key, labels in saved["lexicon"].items()}
            model = cls(Settings(**saved["settings"]), saved["types"], saved["links"], lexicon)
            model.seen = set(saved.get("seen", ()))
            trained = weights.unpack(load_file(folder / "model.safetensors"), model._base)
            model.network.load_state_dict(model.network.state_dict() | trained)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise KgbuildError(
                f"{folder}: not a usable model ({error}). Give a folder made by `kgbuild train`."
            ) from error
        return model

    def save(self, folder: Path) -> None:
        description = {
            "format": FORMAT,
            "settings": msgspec.to_builtins(self.settings),
            "types": self.types,
            "links": self.links,
            "lexicon": self.lexicon,
            "seen": sorted(self.seen),
        }
        with replacing(folder / "model.safetensors") as file:
            file.write(save(weights.pack(self.trainable, self._base)))
        with replacing(folder / "model.json") as file:
            file.write(json.dumps(description, ensure_ascii=False).encode())

    def has_seen(self, text: str) -> bool:
        return digest(text) in self.seen

    def predict(self, texts: Sequence[str]) -> list[Markup]:
        """Finds the mentions and links of each sentence."""
        return self._run([Markup(text) for text in texts], given=False)

    def link(self, sentences: Sequence[Markup]) -> list[Markup]:
        """Finds the links between mentions that are given."""
        return self._run(sentences, given=True)

    @torch.inference_mode()
    def _run(self, sentences: Sequence[Markup], given: bool) -> list[Markup]:
        self.network.eval()
        results = [_Result(sentence.text, list(sentence.mentions), []) for sentence in sentences]
        parts = [(result, w) for result in results for w in self.splitter.windows(result.text)]
        for batch in _by_length(parts):
            inputs = stack([self.splitter.tensors(w, self.lexicon) for _, w in batch], self.device)
            words = self.network.words(inputs)
            if given:
                found = [window.locate(result.mentions) for result, window in batch]
            else:
                found = self._tag(batch, inputs, words)
            if any(found):
                self._link(batch, found, words)
        return [result.in_order() for result in results]

    def _spans(self, rows: Iterable[Iterable[Span]]) -> Tensor:
        return pad([span_tensor(list(row)) for row in rows], -1, self.device)

    def _tag(self, batch: list[_Part], inputs: Batch, words: Tensor) -> list[dict[Span, int]]:
        """Adds each window's mentions to its result. Returns their spans and positions there."""
        odds = self.network.boundaries(words, inputs).sigmoid() * (inputs.known >= 0)
        spans = [_best_spans(row) for row in odds.cpu()]
        logits = self.network.typer(self.network.mentions(words, self._spans(spans))).cpu()
        found = []
        for (result, window), row, scores in zip(batch, spans, logits, strict=True):
            found.append({span: index for index, span in enumerate(row, len(result.mentions))})
            result.mentions += self._typed(window, row, scores)
        return found

    def _link(self, batch: list[_Part], found: list[dict[Span, int]], words: Tensor) -> None:
        types = [
            [self.type_index.get(result.mentions[i].label, len(self.types)) for i in row.values()]
            for (result, _), row in zip(batch, found, strict=True)
        ]
        kinds = pad([torch.tensor(row, dtype=torch.long) for row in types], 0, self.device)
        spans = self._spans(found)
        odds = self.network.links(self.network.mentions(words, spans), spans, kinds).softmax(-1)
        for (result, _), row, pairs in zip(batch, found, odds.cpu(), strict=True):
            result.links += self._best_links(list(row.values()), pairs)

    def _typed(self, window: Window, spans: list[Span], logits: Tensor) -> Iterator[Mention]:
        for (first, last), scores in zip(spans, logits, strict=False):
            words = window.words[first : last + 1]
            seen = self.lexicon.get("".join(word.normal for word in words), Counter())
            for label, count in seen.items():
                if label != UNTAGGED:
                    scores[self.type_index[label]] += LEXICON_WEIGHT * math.log1p(
                        count / LEXICON_FLOOR
                    )
            odds, best = scores.softmax(0).max(0)
            confidence = odds.item() * _TRUST.get(seen[self.types[best]], 1)
            yield Mention(words[0].start, words[-1].end, self.types[best], round(confidence, 3))

    def _best_links(self, mentions: list[int], odds: Tensor) -> Iterator[Link]:
        confidences, choices = odds[: len(mentions), : len(mentions), 1:].max(-1)
        for i, j in (confidences.triu(1) > THRESHOLD).nonzero().tolist():
            backward, label = divmod(int(choices[i, j]), len(self.links))
            source, target = (j, i) if backward else (i, j)
            confidence = round(confidences[i, j].item(), 3)
            yield Link(mentions[source], mentions[target], self.links[label], confidence)


def _by_length(windows: list[_Part]) -> Iterator[list[_Part]]:
    """Batches of like length, which waste little on padding."""
    windows = sorted(windows, key=lambda item: -item[1].size)
    start = 0
    while start < len(windows):
        end = start + BATCH_PIECES // (windows[start][1].size + 2)
        yield windows[start:end]
        start = end


def _best_spans(odds: Tensor) -> list[Span]:
    """The likeliest spans that do not overlap, in the order of the text."""
    likely = odds > THRESHOLD
    taken: set[int] = set()
    spans = []
    for first, width in likely.nonzero()[odds[likely].argsort(descending=True)].tolist():
        if taken.isdisjoint(covered := range(first, first + width + 1)):
            taken.update(covered)
            spans.append((first, first + width))
    return sorted(spans)
