"""An answer to one question in the sources' own words, with what it takes to understand them."""

from collections.abc import Sequence

from quoth.document.blocks import Blocks
from quoth.records.documents import Evidence
from quoth.retrieval.keywords import contained
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.queries import keywords
from quoth.retrieval.ranking import cosines
from quoth.retrieval.relevance import relevance
from quoth.team.quotes.excerpts import Excerpt, excerpts
from quoth.team.quotes.layout import parts_of

_CANDIDATES = 30
_ANSWERS = 3
_LIKENESS = 6
_MUCH_WORSE = 2


def reply(question: str, evidence: Sequence[Evidence], embedder: Embedder | None) -> Blocks:
    """Quote the few stretches that answer best, the best first."""
    found = [stretch for item in evidence for stretch in _stretches(item)]
    stretches = list({each[-1].text: each for each in reversed(found)}.values())[::-1]
    asked = " ".join(keywords(question)) or question
    stretches.sort(key=lambda each: -contained(asked, _in_place(each)))
    stretches = stretches[:_CANDIDATES]
    scores = _scores(question, asked, stretches, embedder)
    ranked = sorted(zip(scores, stretches, strict=True), key=lambda pair: -pair[0])
    chosen = [each for score, each in ranked[:_ANSWERS] if score > ranked[0][0] - _MUCH_WORSE]
    links = {(link.evidence.id, link.start): link for stretch in chosen for link in stretch}
    order = list(dict.fromkeys(name for name, _ in links))
    places = sorted(links, key=lambda place: (order.index(place[0]), place[1]))
    return tuple(parts_of([links[place] for place in places]))


def _stretches(item: Evidence) -> list[list[Excerpt]]:
    """A sentence from a definition comes with the term, and the sentence that says what that is."""
    found = [each for each in excerpts(item) if each.kind != "code"]

    def opening(excerpt: Excerpt) -> list[Excerpt]:
        start = item.passage.text.rfind(excerpt.term, 0, excerpt.start)
        if not excerpt.term or start < 0:
            return []
        term = Excerpt(item, start, start + len(excerpt.term), "sentence", excerpt.block)
        return [term, next(each for each in found if each.term == excerpt.term)]

    return [list(dict.fromkeys((*opening(each), *each.chain))) for each in found if each.whole]


def _scores(
    question: str, asked: str, stretches: Sequence[Sequence[Excerpt]], embedder: Embedder | None
) -> list[float]:
    texts = [" ".join(link.text for link in stretch) for stretch in stretches]
    near = cosines(texts, question, embedder).tolist() if embedder else [0.0] * len(texts)
    direct = relevance(question, texts) or [
        _LIKENESS * contained(asked, _in_place(stretch)) for stretch in stretches
    ]
    return [score + _LIKENESS * alike for score, alike in zip(direct, near, strict=True)]


def _in_place(stretch: Sequence[Excerpt]) -> str:
    return " ".join((stretch[0].evidence.passage.place, *(link.text for link in stretch)))
