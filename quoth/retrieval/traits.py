"""Signs that a passage is worth reporting, whatever was asked."""

import math
import re

from quoth.records.documents import Passage
from quoth.retrieval.passages import size

# Readers most need a thing's defaults, its rules, its dangers and its exceptions.
_CUES = (
    re.compile(r"\bdefault|默认"),
    re.compile(r"\b(?:must|should|need|requir|recommend|prefer)|必须|应[该当]|建议|推荐|需要"),
    re.compile(
        r"\b(?:warning|caution|note|important|careful|risk|danger|fail|avoid|prevent)"
        r"|警告|注意|小心|风险"
    ),
    re.compile(r"\b(?:cannot|never|not|only|unless|however|instead|unlike)\b|不能|不要|只"),
)
_PITFALLS = re.compile(
    r"caveat|limit|restrict|pitfall|warning|security|notes|best practice|tips|consider|advantage"
    r"|caution|限制|注意|风险",
    re.IGNORECASE,
)
_OVERVIEW = re.compile(r"description|overview|introduction|summary|basics|概述|简介", re.IGNORECASE)
_DIGRESSION = re.compile(r"example|recipe|internal|implementation|see also|示例", re.IGNORECASE)
_CHANGE_LOG = re.compile(r"\breleases?\b|what.s new|change ?log|\bchanges\b", re.IGNORECASE)


def cues(text: str) -> int:
    """Count the kinds of word in the text that mark a point worth reporting."""
    lowered = text.lower()
    return sum(bool(cue.search(lowered)) for cue in _CUES)


def traits(passage: Passage, place: int) -> dict[str, float]:
    """Describe the passage that stands at `place` on its page."""
    near = " ".join(passage.headings[-2:])
    listed = sum(block.end - block.start for block in passage.blocks if block.kind == "item")
    return {
        "cues": cues(passage.text),
        "far down": math.log(place + 1),
        "length": math.log(size(passage.text)),
        "a list": listed / len(passage.text),
        "under pitfalls": bool(_PITFALLS.search(near)),
        "under an overview": bool(_OVERVIEW.search("".join(passage.headings[-1:]))),
        "under a digression": bool(_DIGRESSION.search(near)),
    }


def is_change_log(text: str) -> bool:
    """Release notes touch on every subject and explain none."""
    return bool(_CHANGE_LOG.search(text))
