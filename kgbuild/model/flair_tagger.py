"""The first paper's tagger: Flair's embeddings and its SequenceTagger.

It tags boundaries only, since a CRF over BIOES tags for hundreds of types is far too slow.
"""

import logging

import torch
from flair.data import Dictionary, Sentence, Token, get_spans_from_bio
from flair.embeddings import (
    FlairEmbeddings,
    StackedEmbeddings,
    TokenEmbeddings,
    TransformerWordEmbeddings,
)
from flair.models import LanguageModel, SequenceTagger
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from kgbuild.model import encoder
from kgbuild.model.inputs import DEVICE, Batch, pad, pad_numbers
from kgbuild.model.windows import WORD_LENGTH
from kgbuild.pipeline import Settings

logging.getLogger("flair").setLevel(logging.ERROR)  # It logs to standard output.


def _dictionary(items: list[str], unknown: bool) -> Dictionary:
    dictionary = Dictionary(add_unk=unknown)
    for item in items:
        dictionary.add_item(item)
    return dictionary


class FlairWords(nn.Module):
    """window × word × size. Flair's offsets are not ours, so words go by position."""

    def __init__(self, embeddings: TokenEmbeddings) -> None:
        super().__init__()
        self.embeddings = embeddings
        self.size = embeddings.embedding_length

    def forward(self, batch: Batch) -> Tensor:
        sentences = [
            Sentence([Token(word.text[:WORD_LENGTH]) for word in window.words])
            for window in batch.windows
        ]
        self.embeddings.embed(sentences)
        rows = (torch.stack([token.embedding for token in sentence]) for sentence in sentences)
        return pad(rows, 0).float()


class TransformerWords(FlairWords):
    def __init__(self, settings: Settings) -> None:
        with encoder.loading(settings) as (folder, changes):
            embeddings = TransformerWordEmbeddings(
                folder,
                subtoken_pooling="mean",
                allow_long_sentences=False,
                use_context_separator=False,
                transformers_config_kwargs=changes,
                transformers_model_kwargs=encoder.OPTIONS,
                transformers_tokenizer_kwargs={"model_max_length": 512},
            )
        encoder.freeze(embeddings.model, settings)
        super().__init__(embeddings)


class CharacterWords(FlairWords):
    """Contextual string embeddings: a character language model in each direction."""

    def __init__(self, alphabet: str) -> None:
        self.alphabet = _dictionary([*alphabet, "\n"], unknown=True)
        self.models = [LanguageModel(self.alphabet, forward, 384, 1) for forward in (True, False)]
        both = [FlairEmbeddings(model, with_whitespace=False) for model in self.models]
        super().__init__(StackedEmbeddings([*both]))

    def loss(self, lines: list[str]) -> Tensor:
        """Of predicting each next character, in lines with a space between words."""
        total = torch.zeros((), device=DEVICE)
        for model in self.models:
            model.train()
            ordered = (line if model.is_forward_lm else line[::-1] for line in lines)
            rows = pad_numbers(
                (self.alphabet.get_idx_for_items([*f"\n{t}"]) for t in ordered), -1
            ).T
            logits, *_ = model(rows[:-1].clamp(min=0), model.init_hidden(len(lines)))
            total += cross_entropy(logits.flatten(0, 1), rows[1:].flatten(), ignore_index=-1)
        return total


class CrfFinder(nn.Module):
    """Finds mentions with a BiLSTM-CRF."""

    def __init__(self, words: FlairWords) -> None:
        super().__init__()
        self.tags = _dictionary(["O", "S-", "B-", "I-", "E-"], unknown=False)
        self.tagger = SequenceTagger(
            words.embeddings, self.tags, "mention", hidden_size=192, locked_dropout=0.3
        )

    def _scores(self, words: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        with torch.autocast(DEVICE.type, enabled=False):
            return self.tagger(words, batch.present.sum(1).cpu())

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        """window × first word × width: 1 where this span is a mention."""
        found = torch.zeros_like(batch.known, dtype=torch.float)
        rows, _ = self.tagger.viterbi_decoder.decode(self._scores(words, batch), False, [])
        for spans, row in zip(found, rows, strict=True):
            for indices, *_ in get_spans_from_bio([tag for tag, _ in row]):
                if len(indices) <= spans.size(1):
                    spans[indices[0], len(indices) - 1] = 1
        return found

    def loss(self, words: Tensor, batch: Batch, expected: Tensor) -> Tensor:
        tags = []
        for window, spans in zip(batch.windows, expected, strict=True):
            row = ["O"] * len(window.words)
            for first, more in spans.nonzero().tolist():
                if row[first] == "O":
                    inner = ["I-"] * (more - 1)
                    row[first : first + more + 1] = ["B-", *inner, "E-"] if more else ["S-"]
            tags += self.tags.get_idx_for_items(row)
        return self.tagger.loss_function(self._scores(words, batch), torch.tensor(tags))
