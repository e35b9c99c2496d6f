"""Makes the table of docs/accuracy.md that redoes Table 7 of Suzuki et al. (2020).

    python pipelines/answerer/paper.py STORE QUESTIONS CONVENTIONAL_MODEL

STORE holds the 教則, with its section on expressways, and the statutes. CONVENTIONAL_MODEL is an
extractor trained on Normal-RoR.
Each row's reader starts from the base encoder, and reads a question with its likeliest sentence.
"""

import random
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

import kgbuild
from kgbuild.answer.answerer import Answerer
from kgbuild.answer.claims import checked, claims_of
from kgbuild.answer.lessons import read_lessons
from kgbuild.answer.passages import Outline
from kgbuild.answer.questions import read_questions
from kgbuild.extract.extractor import Extractor
from kgbuild.markup import Side
from kgbuild.model.inputs import DEVICE, pad_numbers, tensor
from kgbuild.model.loop import Loop
from kgbuild.model.reader import Example, Reader
from kgbuild.model.reading import Scores
from kgbuild.pipeline import load_pipeline
from kgbuild.progress import quiet
from kgbuild.store.documents import stored_documents

PAIRS = 800
HIDDEN = 0.15
"""The share of pieces that pre-training hides."""


def fit(reader: Reader, items: Sequence[tuple[int, Any]], loss: Callable[..., Tensor]) -> None:
    with TemporaryDirectory() as folder:
        loop = Loop(reader, Path(folder, "checkpoint"), 1, batch_size=8)
        list(loop.run(lambda _: items, loss, lambda _: None))


def pretrain(reader: Reader, sentences: list[str]) -> None:
    """As a masked language model, which chooses among the pieces of this text."""
    vocabulary = reader.vocabulary
    rows = [vocabulary.encode(sentence).ids for sentence in sentences]
    pieces = np.unique(np.concatenate(rows))
    table = nn.functional.normalize(tensor(vocabulary.vectors(pieces)))
    reader.guess = nn.Linear(table.size(1), table.size(1), device=DEVICE)

    def loss(batch: list[list[int]]) -> Tensor:
        ids = pad_numbers(batch, -1)
        hidden = (torch.rand(ids.shape, device=DEVICE) < HIDDEN) & (ids >= 0)
        shown = ids.masked_fill(hidden, vocabulary.special["mask"]).clamp(min=0)
        vectors = tensor(vocabulary.vectors(shown.cpu().numpy())).to(reader.network.dtype)
        states = reader.network.base_model(inputs_embeds=vectors, attention_mask=(ids >= 0).long())
        logits = reader.guess(states.last_hidden_state[hidden].float()) @ table.T
        wanted = torch.searchsorted(tensor(pieces), ids[hidden])
        return nn.functional.cross_entropy(logits, wanted, reduction="sum") / max(len(wanted), 1)

    fit(reader, [(len(row), row) for row in rows], loss)
    del reader.guess


def with_terms(rows: list[tuple[str, str, bool]], model: Path | None) -> list[Example]:
    texts = list(dict.fromkeys(text for row in rows for text in row[:2]))
    sides = {
        found.text: Side(found.text, frozenset(found.text[m.start : m.end] for m in found.mentions))
        for found in Extractor("traffic", model).model.predict(texts)
    }
    return [Example(sides[rule], sides[text], True, answer) for rule, text, answer in rows]


def trial(examples: list[Example], rule_text: list[str]) -> str:
    """The accuracy of [CLS] and of the term vectors. The questions follow the training pairs."""
    reader = Reader(load_pipeline("answerer").parts["reader"])
    if rule_text:
        pretrain(reader, rule_text)
    pairs = [examples[start : start + 2] for start in range(0, 2 * PAIRS, 2)]

    def loss(batch: list[list[Example]]) -> Tensor:
        """The paper's two heads count alike, and the entailment head is not used."""
        scores = reader.read([example for pair in batch for example in pair])[:, 2:]
        wanted = scores.new_tensor([[1, 1], [0, 0]] * len(batch))
        return nn.functional.binary_cross_entropy_with_logits(scores, wanted)

    fit(reader, [(reader.length(pair), pair) for pair in pairs], loss)
    reader.eval()
    is_halved = reader.network.dtype == torch.bfloat16
    with torch.no_grad(), torch.autocast(DEVICE.type, torch.bfloat16, enabled=is_halved):
        marked = [(Scores(*reader.read([e])[0].tolist()), e.answer) for e in examples[2 * PAIRS :]]
    right = [[(s.cls > 0) == answer, (s.term_vector > 0) == answer] for s, answer in marked]
    return " | ".join(f"{100 * share:.1f}" for share in np.mean(right, 0))


def main(store: Path, file: Path, conventional: Path) -> None:
    outlines = [Outline(d.name, d.annotation) for d in stored_documents(store)]
    lessons = read_lessons([Path(__file__).parent / "statements/japanese.jsonl"], [outlines])
    taken = random.Random(0).sample([n for n in lessons if len(n.positions) == 1], PAIRS)
    rows = [
        (lesson.passage.key, text, answer)
        for lesson in taken
        for text, answer in ((lesson.true, True), (lesson.false, False))
    ]
    answerer = Answerer(store, kgbuild.Graph(store).query, "answerer", None, quiet)
    library, questions = answerer.library, [q for q in read_questions(file) if q.answer is not None]
    claims = claims_of([checked(q.statement) for q in questions], answerer.models.extractor)
    for question, claim in zip(questions, claims, strict=True):
        [(passage, _), *_] = library.search(claim, library.retriever.embed([claim.text])[0])
        rows.append((passage.key, claim.text, bool(question.answer)))

    handbook = [text for o in outlines if o.document.endswith("kyosoku.md") for text in o.texts]
    ours, theirs = with_terms(rows, None), with_terms(rows, conventional)
    print("| Terms | Pre-trained on the 教則 | [CLS] | Term vectors |\n|---|---|---|---|")
    print(f"| Ontology-style | No | {trial(ours, [])} |", flush=True)
    print(f"| Ontology-style | Yes | {trial(ours, handbook)} |", flush=True)
    print(f"| Conventional | No | {trial(theirs, [])} |")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
