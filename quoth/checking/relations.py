"""Finds a claim that has the source's relation, but with its two sides exchanged."""

import re
from collections.abc import Iterator
from itertools import chain

from quoth.checking.premise import Premise
from quoth.checking.spelling import shown
from quoth.checking.tokens import stems_of

_ASYMMETRIC = re.compile(
    r"\b(?:(?:(?:more|less) )?\w+ than|instead of|precedence over|priority over|overrid\w+"
    r"|replac(?:es?|ed(?! by| with))|supersed(?:es?|ed(?! by))|depends? on|before|after)\b"
    r"|超过|[高低大小多少早晚优]于|不如|[代接]替|[替取]代|击败|战胜|收购|依赖于",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;。]|\. |\b(?:but|because|while|whereas)\b")
_ASIDE = re.compile(r" ?\([^()]*\)(?= than)")
_REACH = 4


def reversal(claim: str, premise: Premise) -> str | None:
    return next(chain.from_iterable(_reversals(claim, each) for each in premise.sentences), None)


def _reversals(claim: str, source: str) -> Iterator[str]:
    claim, source = (_ASIDE.sub("", text) for text in (claim, source))
    for ours in _ASYMMETRIC.finditer(claim):
        alike = [each for each in _ASYMMETRIC.finditer(source) if _name(each) == _name(ours)]
        if alike and all(_is_reversed(ours, theirs) for theirs in alike):
            yield f"The source has the two sides of {shown(ours.group())} the other way round."


def _name(relation: re.Match[str]) -> list[str]:
    return stems_of(relation.group())


def _is_reversed(ours: re.Match[str], theirs: re.Match[str]) -> bool:
    """What follows the relation in the source precedes it in the claim, and the other way too."""
    our_left, our_right = _sides(ours)
    their_left, their_right = _sides(theirs)
    crossed = len(their_right & our_left - our_right) + len(our_right & their_left - their_right)
    kept = len(their_right & our_right - our_left - their_left)
    timed = ours.group().lower() in ("before", "after")
    both = their_right & our_left and (our_right & their_left or not timed)
    return bool(both) and crossed > 1 and not kept


def _sides(relation: re.Match[str]) -> tuple[set[str], set[str]]:
    before, after = relation.string[: relation.start()], relation.string[relation.end() :]
    reach = _REACH if relation.group().isascii() else 2 * _REACH
    return set(stems_of(before)), set(stems_of(_CLAUSE_END.split(after)[0])[:reach])
