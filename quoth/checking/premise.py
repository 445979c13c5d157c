"""Finds the few sentences of the evidence that a claim rests on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from quoth.checking.exact import language
from quoth.checking.tables import spelled_out, tables_in
from quoth.retrieval.models.embedder import load_embedder
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage, terms

# Not the user's choice of embedder, which need not be multilingual.
TRANSLATING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MOST_SENTENCES = 4
_PART = 2
_MOST_BYTES = 700
_MOST_NEAR_BYTES = 400
_MOST_CONTEXT_BYTES = 1_500
_MOST_EMBEDDED = 60
_CHANCE_LIKENESS = 0.15
_STRETCH = re.compile(r"\S.{0,600}?(?:$|[。!?](?=[a-z]))|\S.{0,600}\s|\S.{0,600}")
_REFERS_BACK = re.compile(
    r"^.{0,12}?(?:\b(?:its?|this|these|they|their|such|he|she|his|her)\b|[它这此其该他她])", re.I
)
_STOP = re.compile(r"[.!?:。]\W?$")
_LONGEST_HEADING = 100


@dataclass(frozen=True)
class SourceSentence:
    """One sentence of the evidence, or one row of a table."""

    text: str
    heading: str = ""
    """The nearest heading or lead-in above it."""
    is_heading: bool = False
    row: str = ""
    """The name of the row that it spells out."""

    @property
    def terms(self) -> frozenset[str]:
        return _terms_in(self.text)


@dataclass(frozen=True)
class Premise:
    closest: SourceSentence
    """The sentence that has most in common with the claim."""
    carriers: tuple[SourceSentence, ...]
    """That one, and each other that holds a part of the claim."""
    sequel: str
    """The sentence after the closest, if it refers back."""
    text: str
    """The sentences that add anything to the closest and, if they are short, their neighbours."""
    context: str
    """Those, and as much around them as a model can read."""
    likeness: float
    """From 0 to 1: the share of the claim's words in `text`, or its like across languages."""


def premise_for(claim: str, passages: Sequence[str], *, translated: bool) -> Premise:
    """Across languages, sentences are chosen by meaning, because few words are shared."""
    sentences = _without_other_rows(claim, [it for each in passages for it in sentences_in(each)])
    gains = _covering(claim, sentences)
    chosen = list(gains)
    likeness = coverage(claim, "\n".join(sentences[at].text for at in chosen))
    if translated:
        compared = _nearest(chosen, len(sentences))[:_MOST_EMBEDDED]
        texts = [claim, *(sentences[at].text for at in compared)]
        vectors = load_embedder(TRANSLATING_MODEL).embed(texts)
        alike = dict(zip(compared, (vectors[1:] @ vectors[0]).tolist(), strict=True))
        sharing = [at for at in chosen[:2] if gains[at]]
        chosen = sorted(compared, key=lambda at: -alike[at])[:2] + sharing
        likeness, gains = alike[chosen[0]] - _CHANCE_LIKENESS, {}
    # A heading shares many words with a claim, but seldom says what it does.
    stating = [at for at in chosen if not sentences[at].is_heading] or chosen
    closest = stating[0]
    carriers = [at for at in stating if at == closest or gains.get(at, 0) >= _PART]
    if closest > 0 and _REFERS_BACK.search(sentences[closest].text):
        chosen.append(closest - 1)
    sequel = "".join(each.text for each in sentences[closest + 1 : closest + 2])
    return Premise(
        sentences[closest],
        tuple(sentences[at] for at in dict.fromkeys(carriers)),
        sequel if _REFERS_BACK.search(sequel) else "",
        _prose(sentences, _context(sentences, chosen, _MOST_NEAR_BYTES)),
        _prose(sentences, _context(sentences, chosen, _MOST_CONTEXT_BYTES)),
        likeness,
    )


@lru_cache(maxsize=512)
def sentences_in(passage: str) -> tuple[SourceSentence, ...]:
    found: list[SourceSentence] = []
    heading, at = "", 0
    for table in (*tables_in(passage, language(passage)), None):
        lines = list(filter(str.strip, passage[at : table and table.start].split("\n")))
        for number, line in enumerate(lines):
            below = lines[number + 1] if number + 1 < len(lines) else "." if table else ""
            is_heading = _is_heading(line, below, is_first=not found)
            found += (SourceSentence(it, heading, is_heading) for it in _pieces(line.lstrip("# ")))
            heading = line.strip("#:* ") if is_heading or line.endswith(":") else heading
        if table:
            # With two columns, the first row may be a fact and no heads.
            found += [SourceSentence(": ".join(table.heads), heading)] * (len(table.heads) == 2)
            found += (SourceSentence(spelled_out(it), heading, row=it[0].row) for it in table.rows)
            at = table.end
    return tuple(found) or (SourceSentence(passage),)


def _is_heading(line: str, below: str, *, is_first: bool) -> bool:
    if line.startswith("#") or not below:
        return line.startswith("#")
    if is_first:
        return " › " in line or not _STOP.search(line)
    return len(line) <= _LONGEST_HEADING and not _STOP.search(line) and bool(_STOP.search(below))


def _pieces(line: str) -> Iterator[str]:
    for start, end in sentence_spans(line):
        yield from map(str.strip, _STRETCH.findall(line[start:end]))


@lru_cache(maxsize=4096)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _without_other_rows(claim: str, sentences: list[SourceSentence]) -> list[SourceSentence]:
    """If the claim names some rows, the others are left out, or their values would pass too."""
    named = {it.row for it in sentences if it.row and coverage(it.row, claim) == 1}
    return [it for it in sentences if not named or not it.row or it.row in named]


def _covering(claim: str, sentences: list[SourceSentence]) -> dict[int, int]:
    """Choose, one by one, the sentence that has most of the words still wanted. Count them."""
    wanted = set(terms(claim))
    chosen: dict[int, int] = {}
    missing, room = set(wanted), _MOST_BYTES

    def gain(at: int) -> tuple[int, int, int]:
        own = sentences[at].terms
        return _weight(missing & own), len(wanted & own), -len(own)

    while len(chosen) < _MOST_SENTENCES and room > 0:
        best = max(range(len(sentences)), key=gain)
        if chosen and not gain(best)[0]:
            break
        chosen[best] = gain(best)[0]
        missing -= sentences[best].terms
        room -= len(sentences[best].text.encode(errors="replace"))
    return chosen


def _weight(stems: set[str]) -> int:
    """A figure shows where a claim comes from better than a word does."""
    return sum(2 if stem[0].isdigit() else 1 for stem in stems)


def _context(sentences: list[SourceSentence], chosen: list[int], room: int) -> Iterator[int]:
    for at in _nearest(chosen, len(sentences)):
        room -= len(sentences[at].text.encode(errors="replace"))
        if room < 0 and at not in chosen:
            return
        yield at


def _nearest(chosen: list[int], count: int) -> list[int]:
    """Order the sentences by their distance from the chosen, or from the title in first place."""
    return sorted(range(count), key=lambda at: min(at + 1, *(abs(at - each) for each in chosen)))


def _prose(sentences: list[SourceSentence], chosen: Iterable[int]) -> str:
    """Headings and list items get the full stop that they lack."""
    texts = (sentences[at].text for at in sorted(set(chosen)))
    return " ".join(each if _STOP.search(each) else f"{each}." for each in texts)
