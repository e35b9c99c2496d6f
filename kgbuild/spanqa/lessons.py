"""One step of training: the first pass, and a few questions chosen by what it gets wrong."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kgbuild.language.words import split_words
from kgbuild.markup import Markup, Mention
from kgbuild.model.arrays import Array
from kgbuild.model.spans import SpanNetwork, answer_loss, label_loss
from kgbuild.spanqa.classifier import Classifier, shares_of
from kgbuild.spanqa.rows import Pair

VISITS = 4
"""An epoch visits a sentence once for each of its relations, but at most so often."""
REVERSED, ANY = 0.15, 0.2
"""The shares of wrong questions that turn a true relation round, and that are drawn evenly."""
HIDDEN_TYPES = 0.3
GUIDANCE = 0.5
"""The weight of labelling the pair in a question too, which teaches more than a yes or no."""
Visit = tuple[Markup, int]
"""A sentence, and the seed of its questions."""


def _varied(sentence: Markup, chance: random.Random) -> Markup:
    """Many terms become two, as `classify` gets them, and two become many, as a build has them."""
    mentions = sentence.mentions
    if len(mentions) > 2:
        pairs = [(link.source, link.target) for link in sentence.links]
        pairs.append(tuple(chance.sample(range(len(mentions)), 2)))  # type: ignore[arg-type]
        return sentence.keeping(sorted(chance.choice(pairs)))
    others = [
        Mention(word.start, word.end, "")
        for word in split_words(sentence.text)
        if word.pos.startswith("名詞") and len(word.text.encode()) > 3
        if all(word.end < term.start - 1 or term.end + 1 < word.start for term in mentions)
    ]
    added = chance.sample(others, min(len(others), chance.randint(1, 4)))
    return replace(sentence, mentions=(*mentions, *added)).in_order()


def visits(sentences: Sequence[Markup], variety: float, chance: random.Random) -> list[Visit]:
    """One epoch's, shuffled."""
    found = []
    for sentence in sentences:
        for _ in range(min(max(len(sentence.links), 1), VISITS)):
            seen = _varied(sentence, chance) if chance.random() < variety else sentence
            if chance.random() < HIDDEN_TYPES:
                seen = replace(seen, mentions=tuple(replace(m, label="") for m in seen.mentions))
            found.append((seen, chance.getrandbits(32)))
    chance.shuffle(found)
    return found


def _truths(classifier: Classifier, sentence: Markup, pairs: Sequence[Pair]) -> Array:
    """pair × label. Several relations of one pair share its weight."""
    wanted = np.zeros((len(pairs), 1 + 2 * len(classifier.taught)))
    for link in sentence.links:
        terms = link.source, link.target
        if (pair := (min(terms), max(terms))) in pairs:
            wanted[pairs.index(pair), classifier.label(link.label, terms)] = 1
    wanted[:, 0] = ~wanted.any(1)
    return wanted / wanted.sum(1, keepdims=True)


def _questions(
    classifier: Classifier, truths: Array, shares: Array, chance: random.Random
) -> Iterator[tuple[int, int, int]]:
    """Each one's pair, label and side. No question is asked twice."""
    true, wrong = (truths > 0)[:, 1:], ((truths == 0) & (shares > 0))[:, 1:]
    turned = true.reshape(len(true), -1, 2)[..., ::-1].reshape(true.shape) & wrong
    # A lone pair's runners-up need a lift. Among many pairs it would drown the hard ones.
    likely = wrong * shares[:, 1:] ** (0.5 if len(true) == 1 else 1)
    mix = ((1 - REVERSED - ANY, likely), (REVERSED, turned), (ANY, wrong))
    hard = sum(share * weights / max(weights.sum(), 1e-300) for share, weights in mix)
    settings = classifier.settings
    for weights, count in ((true, settings.positives), (hard, settings.negatives)):
        left = np.repeat(weights, 2).astype(float)
        for _ in range(min(int(count + chance.random()), int(np.count_nonzero(left)))):
            [choice] = chance.choices(range(len(left)), left.tolist())
            left[choice] = 0
            pair, label = divmod(choice // 2, true.shape[1])
            yield pair, label + 1, choice % 2


def loss(classifier: Classifier, network: SpanNetwork, batch: list[Visit]) -> Any:
    rows, settings = classifier.rows, classifier.settings
    passes = [list(rows.first_pass(sentence)) for sentence, _ in batch]
    _, scores = network.run(rows.batch([row for own in passes for row in own]))
    guesses, done = scores.detach().cpu().numpy(), 0
    wanted, possible, questions, answers, hints, hinted = [], [], [], [], [], []
    for (sentence, seed), own in zip(batch, passes, strict=True):
        pairs = [pair for row in own for pair in row.pairs]
        truths, labels = _truths(classifier, sentence, pairs), classifier.possible(sentence)
        shares = shares_of(guesses[done : (done := done + len(pairs))], labels)
        wanted.append(truths / len(pairs) ** 0.5)
        possible += [labels] * len(pairs)
        for pair, label, side in _questions(classifier, truths, shares, random.Random(seed)):
            name = classifier.description.taught[(label - 1) // 2]
            terms = pairs[pair] if label % 2 else pairs[pair][::-1]
            row = rows.question(sentence, name, classifier.relations[name], terms, side)
            questions.append(row)
            answers.append(row.spans[terms[1 - side]] if truths[pair, label] else (0, 0))
            hints.append(truths[pair] * GUIDANCE)
            hinted.append(labels)
    total = label_loss(scores, np.concatenate(wanted), np.array(possible))
    if questions and settings.answer != "cls":
        spans, scores = network.run(rows.batch(questions))
        total = (
            total
            + answer_loss(spans, answers)
            + label_loss(scores, np.array(hints), np.array(hinted))
        )
    return total / len(batch)
