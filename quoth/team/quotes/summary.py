"""The few sentences that a digest opens with: direct, general, and one for each side."""

import math
import re
from collections.abc import Mapping, Sequence

from quoth.retrieval.keywords import contained
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.queries import keywords, names
from quoth.retrieval.ranking import cosines
from quoth.retrieval.traits import traits
from quoth.team.quotes.excerpts import Excerpt, word_count

_SENTENCES = 3
_MOST_SIDES = 4
_CANDIDATES = 36
_WORDS = range(6, 46)
_MEANING = 5
_A_DETAIL = 0.5
_SAID = 2
_MUCH_WORSE = 2
"""Better a short summary than one with a sentence this far below its side's best."""

_EXPLAINS = re.compile(
    r"\b(?:(?:is|are) (?:an?|the|used|about)|provides?|allows?|lets|offers?|supports?|stores?|"
    r"means|called|known as|purpose|uses|can be|because|by default)\b|是一|用于|用来|提供|可以"
)
_SIDE_REMARK = re.compile(
    r"(?:If|When|Although|After|Before|Once|Unless|Even|As|Note that)\b|如果|注意"
)
_ASIDE = re.compile(r"[(（]|\bsee\b")
_IN_MID_ARGUMENT = re.compile(
    r"\b(?:this|these|also|however|following|example|consider|suppose|above|below|still)\b"
    r"|^\w+ly,|^(?:\S+ ){1,3}it\b|^(?:returns?|specif\w+|controls|sets|enables)\b"
    r"|上述|上面|以下|例如",
    re.IGNORECASE,
)


def summarise(
    sides: Sequence[tuple[str, Mapping[Excerpt, float]]], embedder: Embedder | None
) -> list[Excerpt]:
    """Choose from each side in turn. A side is a question, with what its excerpts are worth."""
    sides = [side for side in sides if side[1]][:_MOST_SIDES]
    chosen: list[Excerpt] = []
    for asked, worth in sides:
        scores = _scores(asked, worth, _CANDIDATES // len(sides), embedder)
        least = max(scores.values(), default=0) - _MUCH_WORSE
        for turn in range(min(_SENTENCES, _MOST_SIDES // len(sides), len(scores))):
            left = {each: score - _SAID * _said(each, chosen) for each, score in scores.items()}
            best = max(left, key=left.__getitem__)
            if not turn or left[best] > least:
                chosen.append(best)
            del scores[best]
    return chosen


def _scores(
    asked: str, worth: Mapping[Excerpt, float], count: int, embedder: Embedder | None
) -> dict[Excerpt, float]:
    fit = [each for each in worth if _can_open(each)]
    fit = fit or [each for each in worth if each.whole and each.kind == "sentence"]
    places = list(dict.fromkeys(each.evidence.id for each in worth))
    scores = {
        each: _plainness(each, asked)
        + math.log(worth[each] / (places.index(each.evidence.id) + 1)) / 2
        for each in fit
    }
    likeliest = sorted(fit, key=lambda each: -scores[each])[:count]
    texts = [each.text for each in likeliest]
    near = cosines(texts, asked, embedder).tolist() if embedder else [0.0] * len(texts)
    return {
        each: scores[each] + _MEANING * alike for each, alike in zip(likeliest, near, strict=True)
    }


def _can_open(excerpt: Excerpt) -> bool:
    """A sentence that needs its heading or its neighbour cannot stand at the top."""
    text = excerpt.text
    alone = excerpt.kind == "sentence" and excerpt.whole and not excerpt.after
    has_subject = not excerpt.term or contained(excerpt.term, text[:30]) >= 1 / 2
    fresh = not _IN_MID_ARGUMENT.search(text)
    return alone and has_subject and fresh and word_count(text) in _WORDS


def _plainness(excerpt: Excerpt, asked: str) -> float:
    """Favour a sentence that introduces the matter, in the asker's words, over a fine point."""
    text, passage = excerpt.text, excerpt.evidence.passage
    unasked = sum(contained(name, asked) < 1 for name in names(text))
    details = min(unasked, 3) + len(_ASIDE.findall(text)) + 2 * bool(_SIDE_REMARK.match(text))
    kind = traits(passage, 0)
    introduces = (
        any(block.start == excerpt.start for block in passage.blocks)
        + bool(_EXPLAINS.search(text))
        + (kind["under an overview"] or len(passage.headings) < 2)
        - kind["under a digression"]
        + 2 * _opens_with_side(text, asked)
    )
    return contained(" ".join(keywords(asked)), text) + _A_DETAIL * (introduces - details)


def _opens_with_side(text: str, asked: str) -> bool:
    """In a comparison, a question begins with its side's name and a colon."""
    side, colon, _ = asked.partition(": ")
    return bool(colon) and side.casefold() in " ".join(text.split()[:3]).casefold()


def _said(excerpt: Excerpt, chosen: Sequence[Excerpt]) -> float:
    return max((contained(excerpt.text, each.text) for each in chosen), default=0)
