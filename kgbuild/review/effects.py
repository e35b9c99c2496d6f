"""Refuses an added or retyped item that would leave the graph as it is."""

from kgbuild.annotation import Annotation, Mark, Subclass
from kgbuild.errors import KgbuildError
from kgbuild.extract.relations import overlap
from kgbuild.review.judging import Judge
from kgbuild.review.values import Item


def _cause(judge: Judge, item: Item, is_subclass: bool) -> str:
    """Why a link makes no fact."""
    words = (i.span for i in judge.items if i.kind == "term" and i.label in judge.labelling.words)
    word = next((span.text for span in words if span in (item.span, item.target)), "")
    if not word:
        return "both ends are read as one term. Add each as a term of its own first."
    if is_subclass:
        return f"{word} is a relation word, and no term. Link two terms."
    return f"{word} is a relation word, which stands for its domain. Link that term."


def check_effect(
    judge: Judge, corrected: Annotation, number: int, item: Item, label: str
) -> Subclass | None:
    """Returns the subclass that the correction states, if any: the taxonomy may yet drop it."""
    facts = corrected.sentences[judge.position]
    if item.kind == "rule" and all(rule.correction != number for rule in facts.rules):
        raise KgbuildError(
            f"You have rejected {item.span.text} as a term, so it can be no rule's action. "
            "Undo that first."
        )
    if not item.target or any(relation.correction == number for relation in facts.relations):
        return None
    sub, parent = (Mark(end.start, end.end, "") for end in (item.span, item.target))
    is_subclass = judge.labelling.kind_of(label) == "subclass"
    for link in facts.subclasses if is_subclass else ():
        is_given = link.basis == "correction" and link.sub.label != link.super.label
        if is_given and overlap(link.sub, sub) and overlap(link.super, parent):
            return link
    cause = _cause(judge, item, is_subclass)
    raise KgbuildError(f"This link would add nothing to the graph: {cause}")
