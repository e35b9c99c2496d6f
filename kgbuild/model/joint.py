"""The joint model: loading, saving and prediction."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.markup import Link, Markup, Mention
from kgbuild.model import weights
from kgbuild.model.inputs import Splitter, Window, pad, span_tensor, stack
from kgbuild.model.lexicon import UNTAGGED, Lexicon, Span
from kgbuild.model.network import Network
from kgbuild.pipeline import Settings

FORMAT = 1
BATCH_PIECES = 1024
MENTION_THRESHOLD = 0.35
LINK_THRESHOLD = 0.35
LEXICON_WEIGHT = 1.0
LEXICON_FLOOR = 0.05


def _load_encoder(settings: Settings) -> tuple[Any, Any]:
    def load(**options: Any) -> tuple[Any, Any]:
        options |= {"revision": settings.revision}
        tokenizer = AutoTokenizer.from_pretrained(settings.encoder, **options)
        # Dropout inside attention would rule out torch's fused kernel.
        options |= {"use_safetensors": True, "attention_probs_dropout_prob": 0.0}
        return tokenizer, AutoModel.from_pretrained(settings.encoder, **options)

    try:
        return load()
    except (OSError, ValueError) as error:
        raise KgbuildError(f"Cannot load the encoder {settings.encoder}.") from error


class JointModel:
    """Tags terms and relation words, and links them, in one encoder pass."""

    def __init__(
        self, settings: Settings, types: list[str], links: list[str], lexicon: Lexicon
    ) -> None:
        self.settings, self.types, self.links, self.lexicon = settings, types, links, lexicon
        self.type_index = {label: index for index, label in enumerate(types)}
        tokenizer, encoder = _load_encoder(settings)
        encoder.pooler = None
        encoder.get_input_embeddings().requires_grad_(False)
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
        }
        with replacing(folder / "model.safetensors") as file:
            file.write(save(weights.pack(self.trainable, self._base)))
        with replacing(folder / "model.json") as file:
            file.write(json.dumps(description, ensure_ascii=False).encode())

    def predict(self, texts: Sequence[str]) -> list[Markup]:
        """Finds the mentions and links of each sentence."""
        return self._run([Markup(text) for text in texts], given=False)

    def link(self, sentences: Sequence[Markup]) -> list[Markup]:
        """Finds the links between mentions that are given."""
        return self._run(sentences, given=True)

    @torch.inference_mode()
    def _run(self, sentences: Sequence[Markup], given: bool) -> list[Markup]:
        self.network.eval()
        mentions = [list(sentence.mentions) for sentence in sentences]
        links: list[list[Link]] = [[] for _ in sentences]
        windows = [(n, w) for n, s in enumerate(sentences) for w in self.splitter.windows(s.text)]
        for batch in _by_length(windows):
            inputs = stack([self.splitter.tensors(w, self.lexicon) for _, w in batch], self.device)
            words = self.network.words(inputs)
            if given:
                found = [window.locate(mentions[n]) for n, window in batch]
                spans = [list(row) for row in found]
            else:
                odds = self.network.boundaries(words, inputs).sigmoid() * (inputs.known >= 0)
                spans = [_best_spans(row) for row in odds.cpu()]
            if not any(spans):
                continue
            padded = pad([span_tensor(row) for row in spans], -1, self.device)
            vectors = self.network.mentions(words, padded)
            if not given:
                logits = self.network.typer(vectors).cpu()
                found = []
                for (n, window), row, scores in zip(batch, spans, logits, strict=True):
                    found.append({span: len(mentions[n]) + i for i, span in enumerate(row)})
                    mentions[n] += self._typed(window, row, scores)
            types = [
                [self.type_index.get(mentions[n][i].label, len(self.types)) for i in row.values()]
                for (n, _), row in zip(batch, found, strict=True)
            ]
            kinds = pad([torch.tensor(row, dtype=torch.long) for row in types], 0, self.device)
            odds = self.network.links(vectors, padded, kinds).softmax(-1).cpu()
            for (n, _), row, pairs in zip(batch, found, odds, strict=True):
                links[n] += self._best_links(list(row.values()), pairs)
        return [_in_order(s.text, *rest) for s, *rest in zip(sentences, mentions, links, strict=True)]

    def _typed(self, window: Window, spans: list[Span], logits: Tensor) -> Iterator[Mention]:
        for (first, last), scores in zip(spans, logits, strict=False):
            words = window.words[first : last + 1]
            for label, count in self.lexicon.get("".join(w.normal for w in words), {}).items():
                if label != UNTAGGED:
                    scores[self.type_index[label]] += LEXICON_WEIGHT * math.log1p(count / LEXICON_FLOOR)
            confidence, best = scores.softmax(0).max(0)
            yield Mention(words[0].start, words[-1].end, self.types[best], round(confidence.item(), 3))

    def _best_links(self, mentions: list[int], odds: Tensor) -> Iterator[Link]:
        confidences, choices = odds[: len(mentions), : len(mentions), 1:].max(-1)
        for i, j in (confidences.triu(1) > LINK_THRESHOLD).nonzero().tolist():
            backward, label = divmod(int(choices[i, j]), len(self.links))
            source, target = (j, i) if backward else (i, j)
            confidence = round(confidences[i, j].item(), 3)
            yield Link(mentions[source], mentions[target], self.links[label], confidence)


def _by_length(windows: list[tuple[int, Window]]) -> Iterator[list[tuple[int, Window]]]:
    """Batches of like length, which waste little on padding."""
    windows = sorted(windows, key=lambda item: -item[1].size)
    start = 0
    while start < len(windows):
        end = start + BATCH_PIECES // (windows[start][1].size + 2)
        yield windows[start:end]
        start = end


def _best_spans(odds: Tensor) -> list[Span]:
    """The likeliest spans that do not overlap, in the order of the text."""
    likely = odds > MENTION_THRESHOLD
    taken: set[int] = set()
    spans = []
    for first, width in likely.nonzero()[odds[likely].argsort(descending=True)].tolist():
        if taken.isdisjoint(covered := range(first, first + width + 1)):
            taken.update(covered)
            spans.append((first, first + width))
    return sorted(spans)


def _in_order(text: str, mentions: list[Mention], links: list[Link]) -> Markup:
    """Restores the order of the text, which a long sentence's windows lose in batching."""
    order = sorted(range(len(mentions)), key=lambda index: mentions[index].start)
    place = {index: position for position, index in enumerate(order)}
    moved = (replace(link, source=place[link.source], target=place[link.target]) for link in links)
    return Markup(text, tuple(mentions[index] for index in order), tuple(moved))
