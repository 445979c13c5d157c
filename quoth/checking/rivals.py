"""Proposes what a claim may have meant to say, by mending it with the source's own words.

An entailment model tends to accept any sentence that is made of the source's words. But given the
claim and its mended twin, it can tell which of the two fits better.
"""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from quoth.checking.alignment import in_order, neighbours, places_of, shared_phrases
from quoth.checking.exact import language
from quoth.checking.names import names_in
from quoth.checking.numbers import numbers_in, same_figure
from quoth.checking.premise import Premise
from quoth.checking.quotations import CODE
from quoth.checking.spelling import shown
from quoth.checking.tokens import tokens_of
from quoth.checking.wording import without_negation
from quoth.text.sentences import Bounds
from quoth.text.terms import CJK

_OPPOSITES = """
    more/less more/fewer most/least higher/lower highest/lowest larger/smaller largest/smallest
    faster/slower longer/shorter older/newer older/younger earlier/later before/after first/last
    above/below maximum/minimum increase/decrease increase/reduce enable/disable include/exclude
    inner/outer inside/outside same/different north/south east/west left/right import/export
    win/lose won/lost true/false
    mehr/weniger höher/niedriger größer/kleiner schneller/langsamer länger/kürzer älter/jünger
    früher/später vor/nach steigt/sinkt stieg/sank
    增加/减少 高/低 大/小 多/少 快/慢 长/短 新/旧 早/晚 前/后 上/下 内/外 升/降 东/西 南/北 男/女
    启用/禁用 开启/关闭 相同/不同 并行/串行
"""
_PAIRS = [pair.split("/")[::way] for way in (1, -1) for pair in _OPPOSITES.split()]
# Across these, the order of two things does not matter, or they are parts of one name.
_JOINT = re.compile(
    r"(?:'s)?[\s,`/.()-]*(?:and|or|de|和|与|或者?|以?及)?[\s`]*(?:the |an? )?(?:[A-Z]\w+ )*"
)
_MOST_TOKENS = 80
_MOST_NAMES = 10
_MOST_OPPOSITES = 2
_CLEAR_LEAD = 1.0
_NO_LEAD = -0.2


class Rival(NamedTuple):
    gain: int
    """How many more of its words stand as they do in the source."""
    text: str
    doubt: str
    lead: float = _CLEAR_LEAD
    """By how much, in log odds, the model must prefer it to the claim."""


def rivals_of(claim: str, premise: Premise) -> Iterator[Rival]:
    """Yield the likeliest twin of each kind, if it follows the source more closely."""
    if len(tokens_of(claim)) > _MOST_TOKENS:
        return
    for kind in (_exchanged_names, _opposites, _other_figures, _other_names, _exchanged_phrases):
        best = max(kind(claim, premise), default=None)
        if best and best.gain > 0:
            yield best


def opposites_of(claim: str) -> Iterator[Rival]:
    """Across languages no words can be compared, so the claim is set against its own opposites."""
    twins = (
        Rival(1, _replaced(claim, place, theirs), f"The source seems to say {shown(theirs)}.")
        for ours, theirs in _PAIRS
        for place in places_of(ours, claim)[-1:]
    )
    return islice(twins, _MOST_OPPOSITES)


def _exchanged_names(claim: str, premise: Premise) -> Iterator[Rival]:
    """If the model takes two names in either order, only the source's order can be trusted."""
    named = sorted(place for name in _names(claim) for place in places_of(name, claim)[:1])
    for one, other in combinations(named[:_MOST_NAMES], 2):
        first, second = (places_of(claim[slice(*at)], premise.closest)[:1] for at in (one, other))
        if second and first > second and one[1] <= other[0]:
            for twin in _exchanged(claim, one, other, premise):
                yield twin._replace(gain=max(1, twin.gain), lead=_NO_LEAD)


def _exchanged_phrases(claim: str, premise: Premise) -> Iterator[Rival]:
    for one, other in combinations(shared_phrases(claim, premise.closest), 2):
        yield from _exchanged(claim, one, other, premise)


def _exchanged(claim: str, one: Bounds, other: Bounds, premise: Premise) -> Iterator[Rival]:
    first, between, second = claim[slice(*one)], claim[one[1] : other[0]], claim[slice(*other)]
    if not _JOINT.fullmatch(between):
        text = f"{claim[: one[0]]}{second}{between}{first}{claim[other[1] :]}"
        gain = in_order(text, premise.closest) - in_order(claim, premise.closest) - 1
        doubt = f"The source seems to have {shown(first)} and {shown(second)} the other way round."
        yield Rival(gain, text, doubt)


def _other_figures(claim: str, premise: Premise) -> Iterator[Rival]:
    """A figure may be in the source, but belong to something else there."""
    ours, theirs = (numbers_in(text, language(text)).figures for text in (claim, premise.context))
    for figure in ours:
        own = [each for each in theirs if same_figure(figure, each)]
        others = [each for each in theirs if each.unit == figure.unit and each not in own]
        places = [[(each.start, each.end) for each in group] for group in (own, others)]
        yield from _displaced(claim, (figure.start, figure.end), premise.context, *places)


def _other_names(claim: str, premise: Premise) -> Iterator[Rival]:
    source = premise.context
    unused = [name for name in _names(source) if not places_of(name, claim)]
    for name in _names(claim):
        alike = [each for each in unused if each.istitle() == name.istitle()]
        others = [span for other in alike for span in places_of(other, source)]
        for place in places_of(name, claim)[:1]:
            yield from _displaced(claim, place, source, places_of(name, source), others)


def _displaced(
    claim: str, place: Bounds, source: str, own: list[Bounds], others: list[Bounds]
) -> Iterator[Rival]:
    around = neighbours(claim, place)
    fit = max((len(around & neighbours(source, span)) for span in own), default=len(around))
    for span in others:
        ours, theirs = claim[slice(*place)], source[slice(*span)]
        doubt = f"The source seems to say this of {shown(theirs)}, not {shown(ours)}."
        gain = len(around & neighbours(source, span)) - fit - 1
        yield Rival(gain, _replaced(claim, place, theirs), doubt)


def _opposites(claim: str, premise: Premise) -> Iterator[Rival]:
    source = premise.closest
    for word, text in without_negation(claim) if not any(without_negation(source)) else ():
        yield Rival(1, text, f"The source seems to say this without {shown(word)}.")
    for ours, theirs in _PAIRS:
        places = places_of(ours, claim)
        if places and places_of(theirs, source) and not places_of(ours, source):
            doubt = f"It says {shown(ours)} where the source has {shown(theirs)}."
            yield Rival(1, _replaced(claim, places[0], theirs), doubt)


def _replaced(claim: str, place: Bounds, words: str) -> str:
    return f"{claim[: place[0]]}{words}{claim[place[1] :]}"


def _names(text: str) -> set[str]:
    """In Chinese, any Latin word names something."""
    if CJK.search(text):
        return set(re.findall(r"[A-Za-z][\w.-]*\w", text, re.ASCII))
    return {*names_in(f"and {text}", capitals=language(text) != "de"), *CODE.findall(text)}
