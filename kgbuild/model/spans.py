"""The span-QA network. It takes and gives tensors; `kgbuild.spanqa` makes and reads them."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu
from transformers import AutoConfig, AutoModelForQuestionAnswering

from kgbuild.files import replacing
from kgbuild.model.arrays import Array
from kgbuild.model.attention import speed_up
from kgbuild.model.encoder import OPTIONS, freeze, loading
from kgbuild.model.inputs import DEVICE, FAST_TYPE, tensor
from kgbuild.model.tuned import Tuned
from kgbuild.model.weights import Weights, pack, unpack
from kgbuild.pipeline import SpanSettings

PAIR_SIZE = 256
GAPS = 8
IMPOSSIBLE = -1e4


class SpanNetwork(Tuned):
    def __init__(self, settings: SpanSettings, markers: Sequence[list[int]], labels: int) -> None:
        """Each marker vector starts as the mean of some pieces' embeddings."""
        super().__init__(settings)
        torch.manual_seed(settings.seed)
        with loading(settings) as (folder, changes):
            config = AutoConfig.from_pretrained(folder, **changes)
            config.hidden_dropout_prob = settings.dropout
            config.num_labels = 2  # A start and an end, whatever the checkpoint classified.
            whole = AutoModelForQuestionAnswering.from_pretrained(folder, config=config, **OPTIONS)
        speed_up(whole)
        self.encoder, size = whole.base_model, config.hidden_size
        freeze(self.encoder, settings)
        layers = next(m for m in self.encoder.modules() if isinstance(m, nn.ModuleList))
        layers[: -(settings.tuned_layers or len(layers))].requires_grad_(False)
        self.has_segments = getattr(config, "type_vocab_size", 0) > 1
        self.has_spans = settings.answer == "span"
        words = self.encoder.get_input_embeddings().weight
        starts = torch.stack([words[pieces].sum(0) / max(len(pieces), 1) for pieces in markers])
        self.markers = nn.Embedding.from_pretrained(starts, freeze=False, padding_idx=0)
        # One linear layer over a span's start, mean and end is the sum of three scores of tokens.
        # A question-answering checkpoint brings the first and the last.
        self.edges, self.inside = whole.qa_outputs, nn.Linear(size, 1, bias=False)
        nn.init.zeros_(self.inside.weight)
        self.earlier, self.later = nn.Linear(size, PAIR_SIZE), nn.Linear(size, PAIR_SIZE)
        self.gaps = nn.Embedding.from_pretrained(torch.zeros(GAPS, PAIR_SIZE), freeze=False)
        self.labels = nn.Linear(2 * PAIR_SIZE, labels)
        self.to(DEVICE)
        self.base = {name: w.detach().to("cpu", copy=True) for name, w in self.pretrained.items()}

    @property
    def pretrained(self) -> Weights:
        return {name: w for name, w in self.trainable.items() if name.startswith("encoder.")}

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(save(pack(self.trainable, self.base)))

    def take(self, path: Path) -> None:
        """Markers and labels that are new since then come last, and stay as they are."""
        saved = unpack(load_file(path), self.base)
        for name, weight in self.trainable.items():
            weight.data[: len(saved[name])] = saved[name]

    def hasten(self) -> None:
        """Gives up training and exporting, for speed on torch."""
        self.encoder.to(FAST_TYPE)

    def score(
        self, vectors: Tensor, markers: Tensor, segments: Tensor, bounds: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The scores of answers (row × first × last; 0, 0 is none) and labels (pair × label).

        markers: row × position × 3. bounds: row × (sentence's start, length).
        pairs: pair × (row, first and last token of each term, how many terms apart).
        """
        place = torch.arange(vectors.size(1), device=vectors.device)
        states = self.encoder(
            inputs_embeds=(vectors + self.markers(markers).sum(2)).to(self.encoder.dtype),
            attention_mask=(place < bounds[:, 1:]).long(),
            **({"token_type_ids": segments} if self.has_segments else {}),
        ).last_hidden_state.float()
        with torch.autocast(DEVICE.type, enabled=False):
            return self._answers(states, place, bounds), self._labels(states, pairs)

    def _answers(self, states: Tensor, place: Tensor, bounds: Tensor) -> Tensor:
        starts, ends = self.edges(states).unbind(2)
        scores = starts[:, :, None] + ends[:, None]
        possible = (place >= bounds[:, :1]) & (place < bounds[:, 1:] - 1) | (place == 0)
        possible = possible[:, :, None] & possible[:, None]
        if self.has_spans:  # Otherwise the best start and the best end are chosen apart.
            inside, width = self.inside(states)[..., 0], place - place[:, None] + 1
            sums = inside.cumsum(1)
            scores = scores + (sums[:, None] - (sums - inside)[:, :, None]) / width.clamp(min=1)
            possible = possible & (width > 0) & ((place[:, None] > 0) | (place == 0))
        return scores.masked_fill(~possible, IMPOSSIBLE)

    def _labels(self, states: Tensor, pairs: Tensor) -> Tensor:
        sums = nn.functional.pad(states.cumsum(1), (0, 0, 1, 0))
        row, first, last = pairs[:, :1], pairs[:, 1:5:2], pairs[:, 2:5:2] + 1
        means = (sums[row, last] - sums[row, first]) / (last - first)[..., None]
        earlier, later = self.earlier(means[:, 0]), self.later(means[:, 1])
        gap = self.gaps(pairs[:, 5].clamp(max=GAPS) - 1)
        return self.labels(torch.cat([gelu(earlier + later + gap), earlier * later], 1))

    def run(self, batch: dict[str, Array]) -> tuple[Tensor, Tensor]:
        return self.score(**{name: tensor(array) for name, array in batch.items()})

    def examples(self, rows: int, length: int) -> dict[str, dict[str, Tensor]]:
        inputs = {
            "vectors": torch.randn(rows, length, self.markers.embedding_dim) / 10,
            "markers": torch.randint(3, (rows, length, 3)),
            "segments": torch.zeros(rows, length, dtype=torch.long),
            "bounds": torch.tensor([(2, length - row) for row in range(rows)]),
            "pairs": torch.tensor([(row, 1, 2, 3, 3 + row, 1 + row) for row in range(rows)]),
        }
        return {"score": inputs}


def label_loss(scores: Tensor, wanted: Array, possible: Array) -> Tensor:
    """`wanted` gives each pair's right labels their weights."""
    scores = scores.masked_fill(~tensor(possible), IMPOSSIBLE)
    return -(scores.log_softmax(1) * tensor(wanted).float()).sum()


def answer_loss(scores: Tensor, wanted: Sequence[tuple[int, int]]) -> Tensor:
    places = torch.tensor([first * scores.size(1) + last for first, last in wanted], device=DEVICE)
    return cross_entropy(scores.flatten(1), places, reduction="sum")
