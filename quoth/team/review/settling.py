"""What is published in a sentence's place once checking and repair are over."""

from collections.abc import Iterator, Sequence

from quoth.checking.finding import Fault, unconfirmed
from quoth.checking.premise import coverage, statements_in
from quoth.document.report import Removed, Sentence, Verdict
from quoth.retrieval.ledger import Ledger
from quoth.team.review.claims import Checked
from quoth.team.review.links import without_addresses
from quoth.team.review.signposts import is_lead_in

_SAME_POINT = 0.5
"""The share of a failed claim's words that a source's sentence needs, to stand in for it."""
GAP = Sentence(text="…", reason="What was written here failed its check, and was removed.")
"""Stands in a table's cell, where a blank would read as "none"."""
_ORPHANED = unconfirmed(Fault.CITATION, "Its lead-in was removed, and alone it says the opposite.")
_STOPS = (".", "!", "?", "。", "！", "？")


class Settlement:
    def __init__(self, ledger: Ledger):
        self._ledger = ledger
        self._quoted: set[str] = set()
        self._lost: set[str] = set()
        self.removed: list[Removed] = []

    def settle(self, case: Checked, repairs: Sequence[Checked]) -> list[Sentence]:
        """Prefer a repair, then the sentence itself with its mark, then the source's words."""
        if case.claim.lead_in in self._lost:
            case, repairs = case.model_copy(update={"finding": _ORPHANED}), ()
        sound = [each.sentence for each in repairs if each.finding.supported]
        if case.finding.publishable and not sound:
            return [case.sentence]
        quotes = [] if sound else self._quote(case)
        if is_lead_in(case.claim.sentence.text):
            self._lost.add(case.claim.sentence.text)
        self.removed.append(
            Removed(
                text=without_addresses(case.claim.statement, "(address removed)"),
                evidence=case.evidence,
                reason=case.finding.reason,
                outcome="repaired" if sound else "quoted" if quotes else "dropped",
            )
        )
        return sound or quotes or ([GAP] if case.claim.form == "cell" and case.claim.frame else [])

    def _quote(self, case: Checked) -> list[Sentence]:
        claim = case.claim
        if claim.sentence.kind != "claim" or claim.form not in ("prose", "cell") or claim.lead_in:
            return []
        shares = {quote: coverage(claim.statement, quote.text) for quote in self._candidates(case)}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < _SAME_POINT or best.text in self._quoted:
            return []
        self._quoted.add(best.text)
        return [best]

    def _candidates(self, case: Checked) -> Iterator[Sentence]:
        for item in filter(None, map(self._ledger.get, case.evidence)):
            for statement in statements_in(item.passage.text):
                if statement.text.endswith(_STOPS):
                    yield Sentence(
                        text=statement.text,
                        evidence=(item.id,),
                        kind="quote",
                        verdict=Verdict.SUPPORTED,
                        reason="These are the source's own words.",
                    )
