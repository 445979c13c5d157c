"""Weighs whether the evidence means what a claim says, once the exact rules have passed it."""

import math
from collections.abc import Iterator
from functools import cached_property

from quoth.checking import wording
from quoth.checking.dates import Date
from quoth.checking.entailment import Inference, infer
from quoth.checking.exact import is_translated, language, numbers_of
from quoth.checking.figures import Figure
from quoth.checking.finding import Fault, Finding, contradicted, supported, unconfirmed
from quoth.checking.framing import framing_doubt
from quoth.checking.premise import SourceSentence, premise_for
from quoth.checking.quotations import says_verbatim
from quoth.checking.respelling import figure_doubts, respelled
from quoth.checking.spelling import shown
from quoth.checking.tables import cells_under
from quoth.text.terms import coverage

WEIGHTS = {"constant": -1.83, "entailed": 0.65, "multilingual": 1.5, "page": 1.01, "cut": -1.33}
"""From `python -m benchmarks.claims.fit`. A claim follows if its weighted signals exceed zero."""
# In log odds.
_BEYOND_DOUBT = 4.5
_CLEAR = 2.0
# A probability, and shares of a text's words.
_OPPOSED = 0.97
_RELATED = 0.25
_HALF = 0.5
_NEARLY_ALL = 0.75
_PARAGRAPH_CHARACTERS = 500
_MOST_RIVALS = 2


class Comparison:
    """A claim beside the sentences that it rests on. All texts must be `plain`."""

    def __init__(self, claim: str, passages: list[str]):
        self._written, self._passages = claim, passages
        self._translated = is_translated(claim, passages)
        self._english = language(claim) == "en" and not self._translated
        self._claim = claim if self._translated else respelled(claim, passages)
        self._premise = premise_for(self._claim, passages, translated=self._translated)
        self._closest = self._premise.closest.text

    def finding(self) -> Finding:
        premise, says = self._premise, f"The source says {shown(self._closest)}"
        if found := self._looked_up():
            return found
        if says_verbatim(self._closest, self._written):
            doubt = framing_doubt(self._claim, premise.closest, premise.sequel)
            own = supported("These are the source's own words.")
            return unconfirmed(Fault.WORDING, doubt) if doubt else own
        if self._is_opposed():
            return contradicted(Fault.CONTRADICTION, f"It conflicts with the source. {says}")
        if self._entailed > 0 and (doubt := next(self.doubts(), None)):
            return unconfirmed(Fault.WORDING, f"{doubt} {says}")
        if self._entailed > 0 and sum(WEIGHTS[it] * n for it, n in self.signals().items()) > 0:
            return supported(says)
        if self._cut:
            return unconfirmed(Fault.WORDING, f"It leaves out {shown(self._cut)}. {says}")
        if premise.likeness < _RELATED:
            return unconfirmed(Fault.UNRELATED, "The source is about something else.")
        return unconfirmed(Fault.UNSETTLED, f"Not all of it was found in the source. {says}")

    def signals(self) -> dict[str, float]:
        """The model is less sure on a long page. A cut matters most in a near copy."""
        copied = coverage(self._claim, self._closest)
        paragraphs = sum(map(len, self._passages)) / _PARAGRAPH_CHARACTERS
        return {
            "constant": 1,
            "entailed": self._entailed,
            "multilingual": not self._english,
            "page": math.log(1 + min(paragraphs, 4)) * self._english,
            "cut": bool(self._cut) * copied,
        }

    def doubts(self) -> Iterator[str]:
        """Yield what the claim has lost or changed, even if it seems to follow."""
        claim, premise = self._claim, self._premise
        yield from figure_doubts(self._written, self._passages)
        yield from wording.added_force(claim, self._closest, premise.context)
        for sentence in self._carriers:
            sequel = premise.sequel if sentence == premise.closest else ""
            yield from filter(None, [framing_doubt(claim, sentence, sequel)])
            losses = wording.lost_limits(claim, sentence.text)
            yield from (loss for loss in losses if self._says_less_than(sentence))
        if not wording.NEGATION.search(premise.text) and (no := wording.NEGATION.search(claim)):
            twin = f"{claim[: no.start()]}{'can' * (no[0] == 'cannot')}{claim[no.end() :]}"
            if self._infer(premise.text, twin).log_odds > max(_CLEAR, self._close.log_odds):
                yield f"The source seems to say this without {shown(no[0])}."

    def conflict(self, stated: Figure | Date) -> Finding | None:
        """Show a conflict, if the source says the same but for another figure or date."""
        claim, source = self._written, numbers_of(self._closest)
        like: list[Figure | Date] = [*source.dates]
        if isinstance(stated, Figure):
            like = [each for each in source.figures if _is_alternative(each, stated)]
        rivals = (source.text[each.start : each.end].strip() for each in like)
        for rival in [each for each in rivals if each not in claim.split()][:_MOST_RIVALS]:
            twin = f"{claim[: stated.start]}{rival}{claim[stated.end :]}"
            if says_verbatim(self._closest, twin) or (
                self._english
                and self._infer(self._premise.text, claim).contradiction > _OPPOSED
                and self._infer(self._premise.text, twin).log_odds > _BEYOND_DOUBT
            ):
                ours = shown(claim[stated.start : stated.end])
                return contradicted(Fault.NUMBER, f"The source has {shown(rival)}, not {ours}.")
        return None

    def _looked_up(self) -> Finding | None:
        """Settle "Row: Column: value" by looking it up, if the source has just that one cell."""
        row, column, value = [*self._written.split(": ", 2), "", ""][:3]
        passages = self._passages if value else []
        found = [it for each in passages for it in cells_under(row, column, each, language(each))]
        if len(found) != 1:
            return None
        cell, table = found[0]
        says = f"The source's table has {shown(cell.meant)} there."
        if says_verbatim(cell.written, value) or says_verbatim(cell.meant, value):
            return supported(says)
        # Another value may be the same in other words, unless the table itself tells the two apart.
        is_other = any(says_verbatim(form, value) for each in table.cells for form in each[2:])
        return contradicted(Fault.CONTRADICTION, says) if is_other else None

    def _is_opposed(self) -> bool:
        """A model also cries contradiction at texts that are merely about different things.

        The multilingual one does so even at translations and paraphrases, so it is never believed.
        """
        claim, closest = self._claim, self._closest
        return (
            self._english
            and coverage(claim, closest) >= _NEARLY_ALL
            and coverage(closest, claim) >= _HALF
            and self._close.contradiction >= _OPPOSED
            and self._infer(claim, closest).contradiction >= _OPPOSED
        )

    def _says_less_than(self, sentence: SourceSentence) -> bool:
        """Nothing is lost if the sentence follows from the claim in its turn."""
        return not sentence.row and self._infer(self._claim, sentence.text).log_odds < 0

    def _infer(self, premise: str, claim: str) -> Inference:
        return infer(premise, claim, english=self._english)

    @cached_property
    def _close(self) -> Inference:
        return self._infer(self._premise.text, self._claim)

    @cached_property
    def _entailed(self) -> float:
        """In log odds. Unless the first look leaves no doubt, a second takes in the context."""
        close = self._close
        if close.log_odds >= _BEYOND_DOUBT or close.contradiction >= _OPPOSED:
            return close.log_odds
        return max(close.log_odds, self._infer(self._premise.context, self._claim).log_odds)

    @cached_property
    def _carriers(self) -> list[SourceSentence]:
        """The sentences of which the claim is largely made, or which it largely restates."""
        return [
            each
            for each in self._premise.carriers
            if self._translated
            or max(coverage(self._claim, each.text), coverage(each.text, self._claim)) >= _HALF
        ]

    @cached_property
    def _cut(self) -> str | None:
        carriers = self._carriers if self._entailed > 0 else []
        cuts = ((each, cut) for each in carriers for cut in wording.cuts(self._claim, each.text))
        return next((cut for sentence, cut in cuts if self._says_less_than(sentence)), None)


def _is_alternative(other: Figure, stated: Figure) -> bool:
    """A round or spelled figure may have been worked out, and so conflicts with none."""
    measures = {each.unit and each.unit.measure for each in (other, stated)}
    is_alike = other.is_year == stated.is_year and other.spelled == stated.spelled
    return len(measures) == 1 and is_alike and not stated.rounded
