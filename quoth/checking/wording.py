"""Finds a claim that is more certain than its source, or that turns its yes into a no."""

import re
from collections.abc import Iterator
from itertools import chain

from quoth.checking.premise import Premise
from quoth.checking.quotations import signs_in
from quoth.checking.spelling import shown
from quoth.checking.tokens import stems_of
from quoth.checking.vocabulary import (
    CAUSE,
    DENIAL,
    DOUBT,
    EMPHATIC,
    HEDGE,
    NEGATION,
    QUALIFIED,
    RANKING,
    SWEEPING,
    UNIVERSAL,
)

_CLAUSE_END = re.compile(
    r"[,;:()。]|\. |\b(?:but|because|since|so|while|whereas|and|which|if|aber|und|weil)\b"
)
_CHANGE = re.compile(r"(\b(?:by|to|um|auf)|[了到]) ?(\d+(?:[.,]\d+)?)(?= ?(?:%|per|Prozent))")
_OTHER_CHANGE = {"by": "to", "to": "by", "um": "auf", "auf": "um", "了": "到", "到": "了"}
_CONDITION = re.compile(r"(?:(?:If|Unless|Wenn|Falls) |如果|若|除非)[^,]+(?=,)")
_REACH = 2
_RESTATED = 0.5


def wording_fault(claim: str, premise: Premise) -> str | None:
    """Return how the claim's force differs from the source's, if it plainly does."""
    rules = (_overstatements, _negations, _signs, _changes, _conditions)
    return next(chain.from_iterable(rule(claim, premise) for rule in rules), None)


def is_sweeping(claim: str, premise: Premise) -> bool:
    """Whether the claim says "all" or "always" where the source says nothing of the kind."""
    return bool(SWEEPING.search(claim)) and not UNIVERSAL.search(premise.text)


def adds_force(claim: str, premise: Premise) -> bool:
    """Whether it negates, compares, explains or generalises in a word that the source lacks."""
    kinds = (NEGATION, SWEEPING, RANKING, CAUSE)
    forceful = (each for kind in kinds for each in kind.findall(claim))
    return any(word.lower() not in premise.context.lower() for word in forceful)


def _overstatements(claim: str, premise: Premise) -> Iterator[str]:
    ours = set(stems_of(claim))
    for word in SWEEPING.finditer(claim):
        if not _is_echoed(word, premise):
            scope = set(_scope(word, 2 * _REACH))
            hedges = (each for text in premise.sentences for each in HEDGE.finditer(text))
            for hedge in hedges:
                near = scope & set(_scope(hedge, 2 * _REACH))
                like = EMPHATIC if EMPHATIC.fullmatch(word.group()) else UNIVERSAL
                unopposed = hedge.string == premise.closest and not like.search(hedge.string)
                if (near or unopposed) and hedge.group().lower() not in claim.lower():
                    yield f"It says {shown(word[0])} where the source has {shown(hedge[0])}."
    if not HEDGE.search(claim) and not QUALIFIED.search(claim) and not NEGATION.search(claim):
        for doubt in DOUBT.finditer(premise.closest):
            if (doubted := _scope(doubt)) and ours.issuperset(doubted):
                yield f"It leaves out the source's {shown(doubt.group())}."


def _is_echoed(word: re.Match[str], premise: Premise) -> bool:
    """Whether the source is as sweeping about the same thing."""
    scope = set(_scope(word, 2 * _REACH))
    universals = (each for text in premise.sentences for each in UNIVERSAL.finditer(text))
    return any(
        (each.group().lower() == word.group().lower() or scope & set(_scope(each)))
        and not each.string[: each.start()].endswith(("almost ", "nearly ", "not ", "几乎"))
        for each in universals
    )


def _negations(claim: str, premise: Premise) -> Iterator[str]:
    for negation in NEGATION.finditer(claim):
        scope = _scope(negation)
        clauses = [each for each in _CLAUSE_END.split(premise.closest) if _has(each, scope)]
        unopposed = premise.is_related(_RESTATED) and not _denies_more(premise.text, claim)
        if unopposed or (clauses and not _denies_more(premise.closest, claim)):
            yield f"It adds {shown(negation.group())}, which the source does not have."
    for negation in NEGATION.finditer(premise.closest):
        scope = _scope(negation)
        elsewhere = premise.text.replace(_clause_from(negation), "")
        if (
            _has(claim, scope)
            and not _denies_more(claim, premise.closest)
            and not _has(elsewhere, scope)
        ):
            yield f"It leaves out the source's {shown(negation.group())}."


def _signs(claim: str, premise: Premise) -> Iterator[str]:
    """The entailment model cannot tell < from >."""
    theirs = signs_in(premise.text)
    for sign in signs_in(claim) if signs_in(premise.closest) else ():
        if sign not in theirs:
            yield f"It has {shown(sign)} where the source has {shown(theirs[0])}."


def _changes(claim: str, premise: Premise) -> Iterator[str]:
    """To fall by 4% is not to fall to 4%."""
    theirs = _CHANGE.findall(premise.text)
    for word, number in _CHANGE.findall(claim):
        other = _OTHER_CHANGE[word]
        if (other, number) in theirs and (word, number) not in theirs:
            yield f"It says {shown(f'{word} {number}')} where the source has {shown(other)}."


def _conditions(claim: str, premise: Premise) -> Iterator[str]:
    """Yield a fault if the claim states as a fact what the source says under a condition."""
    condition = _CONDITION.match(premise.closest)
    if condition and not HEDGE.search(claim) and not QUALIFIED.search(claim):
        ours, rest = set(stems_of(claim)), set(stems_of(premise.closest[condition.end() :]))
        if ours <= rest:
            yield f"It leaves out the source's {shown(condition.group())}."


def _denies_more(text: str, other: str) -> bool:
    """A denial that both texts have cannot make up for a negation that only one has."""
    ours, theirs = ([word.lower() for word in DENIAL.findall(each)] for each in (text, other))
    return any(word not in theirs or NEGATION.match(word) for word in ours)


def without_negation(claim: str) -> Iterator[tuple[str, str]]:
    """Yield each negating word, and the claim without it."""
    for word in NEGATION.finditer(claim):
        kept = {"cannot": "can", "without": "with"}.get(word.group().lower(), "")
        yield word.group(), f"{claim[: word.start()]}{kept}{claim[word.end() :]}"


def _has(text: str, scope: list[str]) -> bool:
    return bool(scope) and set(stems_of(text)).issuperset(scope)


def _clause_from(word: re.Match[str]) -> str:
    return _CLAUSE_END.split(word.string[word.end() :], maxsplit=1)[0]


def _scope(word: re.Match[str], reach: int = _REACH) -> list[str]:
    """Return the first words that `word` governs."""
    return stems_of(_clause_from(word))[:reach]
