"""Ontology-style annotation to the conventional style, whose links join terms directly."""

from collections.abc import Collection
from dataclasses import replace

from kgbuild.markup import Link, Markup


def to_direct(markup: Markup, words: Collection[str]) -> Markup:
    """Each relation word becomes links with its label, from its domain to its range."""
    is_term = [mention.label not in words for mention in markup.mentions]

    def arguments(index: int, side: str) -> list[int]:
        return [link.target for link in markup.links if (link.source, link.label) == (index, side)]

    def terms(indices: list[int]) -> list[int]:
        """A relation word that is another's argument stands for its own domain."""
        found = (j for i in indices for j in ([i] if is_term[i] else arguments(i, "domain")))
        return [index for index in found if is_term[index]]

    stated = [
        (link.label, [link.source], [link.target])
        for link in markup.links
        if is_term[link.source] or link.label not in ("domain", "range")
    ]
    stated += [
        (mention.label, arguments(index, "domain"), arguments(index, "range"))
        for index, mention in enumerate(markup.mentions)
        if not is_term[index]
    ]
    links = dict.fromkeys(
        Link(source, target, label)
        for label, sources, targets in stated
        for source in terms(sources)
        for target in terms(targets)
        if source != target
    )
    return replace(markup, links=tuple(links)).keeping(
        [i for i, kept in enumerate(is_term) if kept]
    )
