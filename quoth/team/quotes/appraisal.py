"""What each excerpt of a question's evidence is worth to a reader."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from quoth.records.documents import Evidence
from quoth.retrieval.keywords import KeywordIndex, Scores, bag, scaled
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.passages import size
from quoth.retrieval.pool import Signs
from quoth.retrieval.queries import spellings
from quoth.retrieval.ranking import cosines, gist
from quoth.retrieval.traits import cues
from quoth.team.quotes.excerpts import Excerpt, excerpts, word_count

# What each sign adds to an excerpt's log odds: a regression on topics with known facts, rounded.
_ODDS = {
    "matches": 1.4,
    "central": 2.1,
    "cues": 0.2,
    "opens a block": 0.4,
    "has a figure": 0.5,
    "has a code word": 0.2,
    "length": 0.5,
    "passage is long": -0.2,
    "passage ranks low": -0.8,
    "passage means it": 3.4,
    "source gives much": 0.3,
}
_LEVELLING = 5
_VOCABULARY = 150
_FIGURE = re.compile(r"(?<![\w.-])\d\d+\b(?![.-]\d)")
_CODE_WORD = re.compile(r"\w_\w|--\w|\w\(\)|[a-z][A-Z]|[a-z]\.[a-z]{2}")


def appraise(
    share: Sequence[Evidence], asked: str, embedder: Embedder | None
) -> dict[Excerpt, float]:
    """Return the worth of each excerpt of the evidence, which is best first. It adds up to 1."""
    found = [each for item in share for each in excerpts(item)]
    if not found:
        return {}
    signs = _signs(found, share, asked, embedder)
    chances = np.exp(sum(_ODDS[name] * values for name, values in signs.items()))
    return dict(zip(found, (chances / chances.sum()).tolist(), strict=True))


def _signs(
    found: Sequence[Excerpt], share: Sequence[Evidence], asked: str, embedder: Embedder | None
) -> Signs:
    places = {item.id: place for place, item in enumerate(share)}
    place = np.array([places[each.evidence.id] for each in found])
    index = KeywordIndex([bag(f"{each.term} {each.text}") for each in found])
    titles = {term for item in share for term in bag(item.passage.source.title)}
    weights = {t: index.rarity(t) for forms in spellings(asked, titles) for t in sorted(forms)}
    sources = Counter(item.passage.source.id for item in share)
    forms = [_form(each) for each in found]
    signs = {name: np.array([form[name] for form in forms], dtype=float) for name in forms[0]} | {
        "passage ranks low": np.log(place + _LEVELLING),
        "matches": scaled(index.scores(weights)),
        "central": _centrality(share, index),
        "source gives much": np.log([sources[each.evidence.passage.source.id] for each in found]),
    }
    if embedder:
        gists = [gist(item.passage) for item in share]
        signs["passage means it"] = cosines(gists, asked, embedder)[place]
    return signs


def _centrality(share: Sequence[Evidence], index: KeywordIndex) -> Scores:
    """Score by the terms that many passages use, which are the subject's own vocabulary."""
    used = Counter(term for item in share for term in bag(item.passage.text))
    common = used.most_common(_VOCABULARY)
    return scaled(
        index.scores({term: np.log(count) * index.rarity(term) for term, count in common})
    )


def _form(excerpt: Excerpt) -> dict[str, float]:
    passage = excerpt.evidence.passage
    opens = not passage.blocks or any(block.start == excerpt.start for block in passage.blocks)
    return {
        "cues": cues(excerpt.text),
        "opens a block": opens,
        "has a figure": bool(_FIGURE.search(excerpt.text)),
        "has a code word": bool(_CODE_WORD.search(excerpt.text)),
        "length": np.log(word_count(excerpt.text) + 1),
        "passage is long": np.log(size(passage.text)),
    }
