"""What is published in a sentence's place once checking and repair are over."""

from collections.abc import Iterator, Sequence

from quoth.checking.finding import Fault, unconfirmed
from quoth.checking.review.checked import Checked, checked
from quoth.checking.review.known import Known
from quoth.document.claims import is_lead_in
from quoth.document.report import Removed
from quoth.document.sentence import REMOVED_CELL, Sentence, Verdict
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage

_SAME_POINT = 0.5
"""The share of a failed claim's words that a source's sentence needs, to stand in for it."""
_ORPHANED = unconfirmed(Fault.CITATION, "Its lead-in was removed, and alone it could mislead.")
_STOPS = (".", "!", "?", "。", "！", "？")


class Settlement:
    """`apology` is said once, where a part of the answer is lost."""

    def __init__(self, known: Known, apology: str = ""):
        self._known = known
        self._apology = [apology] if apology else []
        self._quoted: set[str] = set()
        self._lost: set[str] = set()
        self.removed: list[Removed] = []

    def settle(self, case: Checked, repair: Sequence[Checked] | None) -> list[Sentence]:
        """Prefer a repair, then a doubt with its mark, then the source's own words.

        An empty repair is the editor's word that the report is better without the sentence.
        """
        if self._lost.intersection(case.claim.under) and not repair:
            case, repair = checked(case.claim, _ORPHANED), None
        if repair and all(map(_may_stand, repair)):
            self._remove(case, "repaired")
            return [each.sentence for each in repair]
        if _may_stand(case) and (repair is None or repair or self._apology):
            return [case.sentence]
        quotes = [] if repair == [] and not self._apology else self._quote(case)
        self._remove(case, "quoted" if quotes else "dropped")
        self._lost |= {case.sentence.text} if is_lead_in(case.sentence.text) else set()
        return quotes or self._gap(case)

    def _remove(self, case: Checked, outcome: str) -> None:
        text, evidence = case.claim.statement, case.sentence.evidence
        fields = {"text": text, "evidence": evidence, "reason": case.finding.reason}
        self.removed.append(Removed.model_validate({**fields, "outcome": outcome}))

    def _gap(self, case: Checked) -> list[Sentence]:
        if case.claim.form in ("cell", "label"):
            return [REMOVED_CELL]
        if self._apology and case.claim.form != "heading":
            return [Sentence(text=self._apology.pop(), nature="missing", verdict=Verdict.SUPPORTED)]
        return []

    def _quote(self, case: Checked) -> list[Sentence]:
        claim = case.claim
        if claim.sentence.kind != "claim" or claim.form != "prose" or claim.lead_in:
            return []
        shares = {quote: coverage(claim.statement, quote.text) for quote in self._candidates(case)}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < _SAME_POINT or best.text in self._quoted:
            return []
        self._quoted.add(best.text)
        return [best]

    def _candidates(self, case: Checked) -> Iterator[Sentence]:
        for item in self._known.evidence(case.sentence.evidence):
            text = item.passage.text
            for words in (text[start:end] for start, end in sentence_spans(text)):
                if words.endswith(_STOPS):
                    yield Sentence(
                        text=words,
                        evidence=(item.id,),
                        kind="quote",
                        verdict=Verdict.SUPPORTED,
                        reason="These are the source's own words.",
                    )


def _may_stand(case: Checked) -> bool:
    """A heading has no way to show a doubt."""
    return case.passed or (case.finding.publishable and case.claim.form != "heading")
