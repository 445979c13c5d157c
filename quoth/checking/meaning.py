"""Weighs whether the evidence means what a claim says, once the exact rules have passed it."""

from dataclasses import dataclass
from functools import cached_property

from quoth.checking import wording
from quoth.checking.entailment import Inference, infer
from quoth.checking.exact import is_translated, language
from quoth.checking.finding import (
    CONFLICT,
    SEEMING_CONFLICT,
    Fault,
    Finding,
    contradicted,
    supported,
    unconfirmed,
)
from quoth.checking.names import names_in
from quoth.checking.numbers import numbers_in
from quoth.checking.premise import Premise, coverage, premise_for, premise_in_translation
from quoth.checking.quotations import says_verbatim
from quoth.checking.relations import reversal
from quoth.checking.rivals import opposites_of, rivals_of
from quoth.checking.spelling import shown
from quoth.checking.tables import cell_finding, with_rows_spelled_out
from quoth.checking.tokens import stems_of
from quoth.checking.vocabulary import OPENER

# These were chosen on the tuning rows of the claims benchmark, and on no others.
_ENTAILED = 0.9
_ENTAILED_IN_CONTEXT = 0.95
_LIKELY = 0.6
_NO_DOUBT = 0.05
_NOT_RULED_OUT = 0.04
_OPPOSED = 0.5
_PLAINLY_OPPOSED = 0.9
_RELATED = 0.25
_SAME_POINT = 0.4
_MOSTLY_THERE = 0.4
_NEARLY_ALL = 0.8
_ONE_SENTENCE = 0.9
_FEWEST_SPECIFICS = 1
_GOOD_FIT = 2.0


def weigh(claim: str, passages: list[str]) -> Finding:
    if finding := cell_finding(claim, passages):
        return finding
    translated = is_translated(claim, passages)
    passages = [with_rows_spelled_out(passage, claim) for passage in passages]
    premise = (premise_in_translation if translated else premise_for)(claim, passages)
    if says_verbatim(premise.closest, claim):
        return supported("These are the source's own words.")
    return _Case(claim, "\n".join(passages), premise, translated).finding()


@dataclass
class _Case:
    claim: str
    evidence: str
    premise: Premise
    translated: bool

    def finding(self) -> Finding:
        says = f"The source says {shown(self.premise.closest)}"
        doubt = wording.wording_fault(self.claim, self.premise) or reversal(
            self.claim, self.premise
        )
        if self._is_contradicted(doubted=bool(doubt)):
            reason = f"{doubt or CONFLICT} {says}"
            return contradicted(Fault.CONTRADICTION, reason)
        grounds = None if doubt else self._grounds()
        if doubt := doubt or (grounds and self._better_fit(grounds)):
            return unconfirmed(Fault.WORDING, f"{doubt} {says}")
        if grounds:
            return supported(says)
        if not self.premise.is_related(_RELATED):
            return unconfirmed(Fault.UNRELATED, "The source is about something else.")
        if self._close.contradiction >= _PLAINLY_OPPOSED:
            return unconfirmed(Fault.WORDING, f"{SEEMING_CONFLICT} {says}")
        return unconfirmed(Fault.UNSETTLED, f"Not all of it was found in the source. {says}")

    def _infer(self, premise: str, claim: str | None = None) -> Inference:
        english = language(self.claim) == "en" and not self.translated
        return infer(premise, claim or self.claim, english=english)

    @cached_property
    def _close(self) -> Inference:
        return self._infer(self.premise.text)

    @cached_property
    def _wide(self) -> Inference:
        """A second look, with the context. It costs more, and is more easily satisfied."""
        return self._infer(self.premise.context)

    @cached_property
    def _share(self) -> float:
        return coverage(self.claim, self.evidence)

    def _is_contradicted(self, *, doubted: bool) -> bool:
        # The model also cries contradiction at texts that are merely about different things.
        if not self.premise.is_related(_SAME_POINT) or self._close.contradiction < _PLAINLY_OPPOSED:
            return False
        return doubted or self._wide.contradiction >= _OPPOSED

    def _grounds(self) -> str | None:
        """Return the text from which the claim follows, if there is one."""
        if self._close.entailment >= _ENTAILED:
            return self.premise.text
        if self._close.contradiction >= _PLAINLY_OPPOSED:
            return None
        if self._wide.entailment >= _ENTAILED_IN_CONTEXT:
            return self.premise.context
        return self.premise.context if self._is_plausible() else None

    def _is_plausible(self) -> bool:
        """Where the model is unsure, the words decide."""
        # The context holds other facts, which the model may take for a conflict.
        most = _PLAINLY_OPPOSED if self._share >= _NEARLY_ALL else _OPPOSED
        if self._close.contradiction >= _OPPOSED or self._wide.contradiction >= most:
            return False
        if wording.is_sweeping(self.claim, self.premise) or not self.premise.is_related(_RELATED):
            return False
        best = max(self._close, self._wide)
        leaning = best.entailment >= _LIKELY and best.contradiction < _NO_DOUBT
        return leaning or (best.entailment >= _NOT_RULED_OUT and self._is_assembled())

    def _better_fit(self, grounds: str) -> str | None:
        if self.translated and self._infer(self.premise.closest).contradiction >= _PLAINLY_OPPOSED:
            return SEEMING_CONFLICT
        own = self._infer(grounds).log_odds
        twins = opposites_of(self.claim) if self.translated else rivals_of(self.claim, self.premise)
        for rival in twins:
            if self._infer(grounds, rival.text).log_odds > max(_GOOD_FIT, own + rival.lead):
                return rival.doubt
        return None

    def _is_assembled(self) -> bool:
        """Whether it gathers specifics from several sentences, which the model follows poorly."""
        numbers = numbers_in(self.claim, language(self.claim))
        specifics = len({*names_in(numbers.undated)}) + len(numbers.figures) + len(numbers.dates)
        return (
            specifics >= _FEWEST_SPECIFICS
            and self._share >= _MOSTLY_THERE
            and coverage(self.claim, self.premise.closest) < min(self._share, _ONE_SENTENCE)
            and not wording.adds_force(self.claim, self.premise)
            and self._knows_subject()
        )

    def _knows_subject(self) -> bool:
        """A capital says nothing of the first word, so the rule for names has not looked at it."""
        first = self.claim.split()[0].rstrip(",")
        return bool(OPENER.fullmatch(first)) or {*stems_of(first)} <= {*stems_of(self.evidence)}
