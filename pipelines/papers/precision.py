"""Measures the relations that span-QA adds to a build, against a fold of OSR-RoR.

    python pipelines/papers/precision.py TEST_FILE MODEL

MODEL is a `papers` or `flair` model that was trained on the fold's training file. The shipped
classifier learned from fold 1's. A relation is right if the corpus has a link of its kind and
direction between mentions that overlap its terms.
"""

import sys
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from kgbuild.annotation import Relation, Term
from kgbuild.corpus import as_document
from kgbuild.extract.extractor import Extractor
from kgbuild.extract.unstated import METHOD, add_relations
from kgbuild.markup import Markup, Mention
from kgbuild.spanqa.relations import Relations


def is_right(relation: Relation, gold: Markup, offset: int, relations: Relations) -> bool:
    def touches(term: Term, mention: Mention) -> bool:
        return term.start - offset < mention.end and mention.start < term.end - offset

    return any(
        relations[link.label].property == relation.kind
        and touches(relation.domain[0], gold.mentions[link.source])
        and touches(relation.range[0], gold.mentions[link.target])
        for link in gold.links
    )


def main(test: Path, model: Path) -> None:
    extractor = Extractor("papers", model)
    stage = extractor.stage
    gold = [s for s in stage.examples([test]) if not extractor.model.has_seen(s.text)]
    document = as_document(gold, test.name)
    [whole] = extractor.annotate_all([document], lambda share: None)
    bare = replace(whole, sentences=tuple(replace(f, relations=()) for f in whole.sentences))
    print(f"{len(gold)} sentences, {sum(len(s.links) for s in gold)} links of these kinds\n")
    print("| Relations | Count | Right | Precision |\n|---|---|---|---|")
    for name, start in {"All that span-QA is sure of": bare, "New to the graph": whole}.items():
        found = add_relations(stage, document, start, extractor.ontology, lambda share: None)
        marks = Counter(
            is_right(relation, sentence, facts.start, stage.relations)
            for sentence, facts in zip(gold, found.sentences, strict=True)
            for relation in facts.relations
            if relation.method == METHOD
        )
        count = marks.total()
        print(f"| {name} | {count} | {marks[True]} | {marks[True] / (count or 1):.2f} |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
