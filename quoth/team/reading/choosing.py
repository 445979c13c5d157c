"""Which search results are worth reading, by their titles, addresses and snippets."""

from collections.abc import Mapping
from itertools import islice
from urllib.parse import unquote

from quoth.retrieval.relevance import relevance
from quoth.sources.search.engine import SearchResult
from quoth.text.terms import words

_JUDGED = 15
_NAME_CHARACTERS, _SNIPPET_CHARACTERS = 160, 240
# These are in the judge's log odds. A snippet is a poor sample of its page, so a result is left
# only if it is far behind another, and the engine's order counts too.
_A_PLACE = 0.5
_OFF_THE_SUBJECT = -3.0
_FAR_BEHIND = 8.0
_NAME_FAR_BEHIND = 4.0


def worth_reading(query: str, results: Mapping[int, SearchResult]) -> list[SearchResult]:
    """Return the results that may be on the subject, best first. Each is given by its place."""
    judged = dict(islice(results.items(), _JUDGED))
    told = {place: each for place, each in judged.items() if tells_of_itself(query, each)}
    scores = _scores(query, {at: f"{_name(each)}\n{_snippet(each)}" for at, each in told.items()})
    far = {place for place in _behind(scores, _FAR_BEHIND) if scores[place] < _OFF_THE_SUBJECT}
    if documents := {place for place in told if is_document(told[place])} - far - {0}:
        # A long document takes seconds to read, and has a fitting snippet for almost any query.
        names = _scores(query, {place: _name(each) for place, each in told.items()})
        far |= documents & _behind(names, _NAME_FAR_BEHIND)
    kept = [place for place in judged if place == 0 or place not in far]
    kept.sort(key=lambda place: (place > 0, -scores.get(place, -_A_PLACE * place)))
    return [results[place] for place in kept]


def tells_of_itself(query: str, result: SearchResult) -> bool:
    """A result that only repeats the query would win every comparison, and deserves none."""
    return bool(set(words(f"{_title(result)} {_snippet(result)}")) - set(words(query)))


def is_document(result: SearchResult) -> bool:
    return result.url.partition("?")[0].lower().endswith((".pdf", ".docx"))


def _scores(query: str, texts: dict[int, str]) -> dict[int, float]:
    judged = zip(texts, relevance(query, list(texts.values())) or (), strict=False)
    return {place: score - _A_PLACE * place for place, score in judged}


def _behind(scores: dict[int, float], margin: float) -> set[int]:
    return {place for place, score in scores.items() if score < max(scores.values()) - margin}


def _title(result: SearchResult) -> str:
    return result.paper.title if result.paper else result.title


def _snippet(result: SearchResult) -> str:
    return (result.snippet or result.abstract)[:_SNIPPET_CHARACTERS]


def _name(result: SearchResult) -> str:
    """Return the title, with whatever words the address's path adds to it."""
    title = _title(result)[:_NAME_CHARACTERS].replace("_", " ")
    path = unquote(result.url.partition("?")[0].split("/", 3)[-1])[-_NAME_CHARACTERS:]
    known = {*words(title), "html"}
    return " ".join([title, *(w for w in words(path.replace("_", " ")) if w not in known)])
