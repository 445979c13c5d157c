"""Finds the few sentences of the evidence that a claim rests on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from quoth.checking.tokens import pattern
from quoth.retrieval.models.embedder import load_embedder
from quoth.text.sentences import sentence_spans
from quoth.text.terms import terms

# Not the user's choice of embedder, which need not be multilingual.
TRANSLATING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MOST_SENTENCES = 4
_MOST_BYTES = 700
_MOST_CONTEXT_BYTES = 1_500
_MOST_EMBEDDED = 60
_CHANCE_LIKENESS = 0.15
_PARAPHRASED = 0.4
"""Below this share of a claim's words, words no longer show which sentences matter."""
_STRETCH = re.compile(r"\S.{0,600}?(?:$|[。!?](?=[a-z]))|\S.{0,600}\s|\S.{0,600}")
_REFERS_BACK = pattern("it its this these they their such he she his her", "[它这此其该他她]")
_OPENING = 16
_STOP = re.compile(r"[.!?:。]\W?$")


@dataclass(frozen=True)
class Statement:
    """One sentence of the evidence."""

    text: str
    terms: frozenset[str]
    is_title: bool


@dataclass(frozen=True)
class Premise:
    closest: str
    """The sentence that has most in common with the claim."""
    sentences: tuple[str, ...]
    """That one, and those that add most to it, in their own order."""
    context: str
    """Those, and as much around them as a model can read."""
    likeness: float
    """From 0 to 1: the share of the claim's words in `sentences`, or its like across languages."""

    @property
    def text(self) -> str:
        return _prose(self.sentences)

    def is_related(self, least: float) -> bool:
        return self.likeness >= least


@lru_cache(maxsize=512)
def statements_in(passage: str) -> tuple[Statement, ...]:
    first, _, rest = passage.partition("\n")
    title_end = len(first) if rest.strip() and not _STOP.search(first) else 0
    return tuple(
        Statement(piece.strip(), frozenset(terms(piece)), end <= title_end)
        for start, end in sentence_spans(passage)
        for piece in _STRETCH.findall(passage[start:end])
    )


def coverage(claim: str, text: str) -> float:
    """Return the share of the claim's words that `text` has."""
    wanted = set(terms(claim))
    return len(wanted & _terms_in(text)) / max(1, len(wanted))


def premise_for(claim: str, passages: Sequence[str]) -> Premise:
    statements = [each for passage in passages for each in statements_in(passage)]
    chosen = _covering(claim, statements)
    likeness = coverage(claim, "\n".join(statements[at].text for at in chosen))
    return _premise(statements, chosen, likeness)


def premise_in_translation(claim: str, passages: Sequence[str]) -> Premise:
    """Choose by meaning, because two languages share few words."""
    statements = [each for passage in passages for each in statements_in(passage)]
    sharing = _covering(claim, statements)
    compared = _nearest(sharing, len(statements))[:_MOST_EMBEDDED]
    vectors = load_embedder(TRANSLATING_MODEL).embed(
        [claim, *(statements[i].text for i in compared)]
    )
    likeness = dict(zip(compared, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    chosen = sorted(compared, key=lambda at: -likeness[at])[:2]
    chosen += [at for at in sharing[:2] if coverage(claim, statements[at].text)]
    return _premise(statements, chosen, likeness[chosen[0]] - _CHANCE_LIKENESS)


def excerpt_for(claims: Sequence[str], passage: str) -> str:
    """Return the passage without the sentences that bear on none of the claims."""
    statements = list(statements_in(passage))
    if any(coverage(claim, passage) < _PARAPHRASED for claim in claims):
        return " ".join(each.text for each in statements)
    chosen = [at for claim in claims for at in _covering(claim, statements)]
    kept = {*chosen, *(at - 1 for at in chosen if _refers_back(statements[at]))}
    shown = (each.text if at in kept else "…" for at, each in enumerate(statements))
    return " ".join(text for text, _ in groupby(shown))


@lru_cache(maxsize=1024)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _premise(statements: list[Statement], chosen: list[int], likeness: float) -> Premise:
    # A title shares many words with a claim, but seldom says what it does.
    closest = next((at for at in chosen if not statements[at].is_title), chosen[0])
    if closest > 0 and _refers_back(statements[closest]):
        chosen = [*chosen, closest - 1]
    context, room = [], _MOST_CONTEXT_BYTES
    for at in _nearest(chosen, len(statements)):
        room -= len(statements[at].text.encode(errors="replace"))
        if room < 0 and at not in chosen:
            break
        context.append(at)
    sentences = tuple(statements[at].text for at in sorted(set(chosen)))
    around = _prose([statements[at].text for at in sorted(context)])
    return Premise(statements[closest].text, sentences, around, likeness)


def _nearest(chosen: list[int], count: int) -> list[int]:
    """Order the sentences by their distance from the chosen, or from the title in first place."""
    return sorted(range(count), key=lambda at: min(at + 1, *(abs(at - each) for each in chosen)))


def _covering(claim: str, statements: list[Statement]) -> list[int]:
    """Choose, one by one, the sentence that has most of the words still wanted."""
    wanted = set(terms(claim))
    chosen: list[int] = []
    missing, room = set(wanted), _MOST_BYTES

    def gain(at: int) -> tuple[int, int, int]:
        own = statements[at].terms
        return len(missing & own), len(wanted & own), -len(own)

    while len(chosen) < _MOST_SENTENCES and room > 0:
        best = max(range(len(statements)), key=gain)
        if chosen and not gain(best)[0]:
            break
        chosen.append(best)
        missing -= statements[best].terms
        room -= len(statements[best].text.encode(errors="replace"))
    return chosen


def _refers_back(statement: Statement) -> bool:
    return bool(_REFERS_BACK.search(statement.text[:_OPENING]))


def _prose(sentences: Sequence[str]) -> str:
    """Headings and list items get the full stop that they lack."""
    return " ".join(each if _STOP.search(each) else f"{each}." for each in sentences)
