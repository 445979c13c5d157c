"""Faithful sentences about real passages, each with a twin that has one planted error.

The passages belong to others, so the files only say where they are:

    @ PAGE :: FIRST WORDS :: LAST WORDS     a passage of the test web, or of DATA/pages
    @ CORPUS :: ID                          a paragraph of XQuAD or CMRC
    KIND | A sentence with the {right>wrong} words.

The twin of a `citation` sentence is the same sentence, set against the most similar other passage.
"""

import gzip
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.testbed import page_index
from quoth.records.documents import Snapshot
from quoth.retrieval.passages import cut
from quoth.sources.extract.html import parse_html
from quoth.text.language import language_of
from quoth.text.terms import coverage

_CHOICE = re.compile(r"\{([^{}>]*)>([^{}]*)\}")
_index = cache(page_index)


class Row(NamedTuple):
    claim: str
    passages: list[str]
    supported: bool
    kind: str = ""

    @property
    def languages(self) -> str:
        ours, theirs = language_of(self.claim), language_of(self.passages[0])
        return ours if ours == theirs else "across"


def planted_rows(name: str, data: Path) -> Iterator[Row]:
    blocks = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").split("\n\n")[1:]
    groups = [block.splitlines() for block in blocks]
    evidence = [[_passage(line, data) for line in lines if line[0] == "@"] for lines in groups]
    for lines, passages in zip(groups, evidence, strict=True):
        for kind, sentence in (line.split(" | ") for line in lines if line[0] != "@"):
            right, wrong = _CHOICE.sub(r"\1", sentence), _CHOICE.sub(r"\2", sentence)
            others = (each for each in evidence if each is not passages)
            similar = max(others, key=lambda each: coverage(right, "\n".join(each)))
            yield Row(right, passages, True, kind)
            yield Row(wrong, similar if kind == "citation" else passages, False, kind)


@cache
def table(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def _passage(line: str, data: Path) -> str:
    where, *marks = line.removeprefix("@ ").split(" :: ")
    if len(marks) == 1:
        row = next(row for row in table(data / f"corpus-{where}.jsonl.gz") if row["id"] == marks[0])
        return row["text"]
    page = _page(where, data)
    text = page.text.replace("\xa0", " ")
    start = text.index(marks[0])
    end = text.index(marks[1], start) + len(marks[1])
    place = next(passage.place for passage in cut(page) if passage.end > start)
    return f"{place}\n{text[start:end]}"


@cache
def _page(name: str, data: Path) -> Snapshot:
    url = f"http://localhost/{name}.html"
    if name.startswith("pages/"):
        html = gzip.decompress((data / f"{name}.html.gz").read_bytes())
    else:
        html = _index().files[f"/{name}.html"].read_bytes()
    return parse_html(html, url).snapshot(url, name, {})
