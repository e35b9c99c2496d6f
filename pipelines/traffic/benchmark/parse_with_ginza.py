"""Prints the seconds that GiNZA takes to parse a JSON list of sentences, once it is loaded."""

import json
import sys
from pathlib import Path

import spacy
from timing import timed

LONGEST = 12_000
"""Sudachi refuses more than 49,149 bytes."""

if __name__ == "__main__":
    sentences = json.loads(Path(sys.argv[1]).read_bytes())
    texts = [s[start : start + LONGEST] for s in sentences for start in range(0, len(s), LONGEST)]
    nlp = spacy.load("ja_ginza")
    nlp("車は止まる。")
    parsed = nlp.pipe(texts, batch_size=64, n_process=int(sys.argv[2]))
    print(timed(lambda: sum(map(len, parsed))))
