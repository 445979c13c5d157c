"""Saying no: pages that merely share words with the topic are not an answer.

An answer is near the topic in meaning, and has the topic's words together in one passage. Either
sign can make up for the other. Nothing makes up for the absence of the very thing asked about.
"""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest

import numpy as np

from quoth.handoffs import Findings
from quoth.records.documents import Passage
from quoth.retrieval.keywords import bag
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.queries import (
    clauses,
    is_identifier,
    is_open_ended,
    keywords,
    names,
    spellings,
)
from quoth.retrieval.ranking import cosines, gist
from quoth.text.language import language_of

_ENOUGH = 0.95
"""Of likeness and togetherness added up. Each runs from 0 to 1."""
_A_HINT = 0.1
_FOR_OWN_FILES = 0.2
"""The user chose them, which is a sign in itself."""
_USUAL_LIKENESS = 0.55
_COMPARED = 12
_MOST_WORDS_TOGETHER = 7
_FEW_KEYWORDS = 5

_ASKS = re.compile(
    r"^\W*(?:wh|how|is\b|are\b|do\b|does|can\b|should|explain)|什么|怎|如何|吗", re.I
)
_OWN = r"\b(?:my|our|named|called) (?:\S+ ){0,2}%s|我们?的 ?%s"
_OWN_KIND = r"(?:table|column|field|file|folder|branch|script|class|variable|user|表|字段)"


def unanswered(topic: str, findings: Sequence[Findings], embedder: Embedder | None) -> bool:
    """Say whether nothing that was found answers the topic."""
    in_turn = chain.from_iterable(zip_longest(*(found.passages for found in findings)))
    return not answers(topic, list(filter(None, in_turn)), embedder)


def answers(
    question: str, passages: Sequence[Passage], embedder: Embedder | None, *, leeway: float = 0
) -> bool:
    """Say whether the passages, which are best first, speak to the question."""
    if not passages or _asks_about_what_is_missing(question, passages):
        return False
    if is_open_ended(question):
        return True
    best = passages[:_COMPARED]
    leeway += _FOR_OWN_FILES * any(passage.source.private for passage in best)
    return _support(question, passages, best, embedder) >= _ENOUGH - leeway


def _asks_about_what_is_missing(question: str, passages: Sequence[Passage]) -> bool:
    """Say whether the question is about an option, function or setting that no passage names."""
    asked = [name for name in _identifiers(question) if not _is_the_users(name, question)]
    return bool(asked) and not any(_mentions(passages, name) for name in asked)


def unmentioned(question: str, passages: Sequence[Passage]) -> list[str]:
    """Return the question's names that no passage has, which a reader should be told."""
    return [
        name
        for name in names(question)
        if not _is_the_users(name, question) and not _mentions(passages, name)
    ]


def _togetherness(question: str, passages: Sequence[Passage]) -> float:
    """Return the largest share of the question's words that one passage has."""
    held = [_terms(passage) for passage in passages]
    asked = spellings(question, set[str]().union(*held), compounds=False)
    most = max((sum(bool(forms & own) for forms in asked) for own in held), default=0)
    return min(most / min(len(asked) or 1, _MOST_WORDS_TOGETHER), 1)


def _likeness(question: str, passages: Sequence[Passage], embedder: Embedder | None) -> float:
    """Return how near the nearest few passages are to the question in meaning."""
    if embedder is None:
        return _USUAL_LIKENESS
    nearest = np.sort(cosines(list(map(gist, passages)), question, embedder))[::-1][:3]
    return float(nearest[0] + nearest.mean()) / 2


def _support(
    topic: str, passages: Sequence[Passage], best: Sequence[Passage], embedder: Embedder | None
) -> float:
    near, together = _likeness(topic, best, embedder), _togetherness(topic, passages)
    sample = " ".join(passage.text[:200] for passage in best)
    if {language_of(topic), language_of(sample)} == {"en"}:
        known = set[str]().union(*map(_terms, passages))
        strange = any(not forms & known for forms in spellings(topic, known, compounds=False))
    else:
        # Only English has its small talk and its endings taken off, so words undercount here.
        together, strange = max(near, together), bool(unmentioned(topic, passages))
    return near + together + _A_HINT * (_is_their_subject(topic, best) - strange)


def _is_their_subject(topic: str, best: Sequence[Passage]) -> bool:
    """Say whether the topic's name, or else any word of it, is in most titles or addresses."""
    titles = [bag(f"{each.source.title} {each.source.url}").keys() for each in best]
    asked = spellings(" ".join(names(topic)) or topic, set[str]().union(*titles))
    return 2 * sum(any(forms & title for forms in asked) for title in titles) > len(best)


def _identifiers(question: str) -> list[str]:
    short = len(keywords(question)) <= _FEW_KEYWORDS
    asking = (clause for clause in clauses(question) if short or _ASKS.search(clause))
    return [word for clause in asking for word in keywords(clause) if is_identifier(word)]


def _is_the_users(name: str, question: str) -> bool:
    """No source will mention "my orders_2024 table"."""
    quoted = f"[`'\"]?{re.escape(name)}[`'\"]?"
    pattern = rf"{_OWN % (quoted, quoted)}|{_OWN_KIND} {quoted}|{quoted} ?{_OWN_KIND}"
    return bool(re.search(pattern, question, re.IGNORECASE))


def _mentions(passages: Sequence[Passage], name: str) -> bool:
    """A manual writes `join` under the title `os.path`, and `--[no-]verify` for two options."""
    bare = re.sub(r"^--(?:no-)?|=.*", "", name.casefold())
    pieces = [re.sub(r"(?<=\w\w)s$", "", piece) for piece in bare.split(".")]
    return any(all(piece in text for piece in pieces) for text in map(_written, passages))


def _written(passage: Passage) -> str:
    source = passage.source
    return " ".join((source.url, source.title, *passage.headings, passage.text)).casefold()


def _terms(passage: Passage) -> set[str]:
    return bag(passage.text).keys() | bag(passage.place).keys()
