"""Gives each sentence of a finished report its verdict, by the rules that a run applies."""

from collections.abc import Iterator

from quoth.checking import Fault, Finding
from quoth.checking.finding import contradicted, unconfirmed
from quoth.checking.spelling import shown
from quoth.commands.verify.cited import CitedSources, holds
from quoth.commands.verify.lookup import Lookup
from quoth.commands.verify.outcome import Verified
from quoth.document.report import Report, Sentence, Verdict
from quoth.publish.reader import Claim, Reference
from quoth.retrieval.ledger import Ledger
from quoth.team.review import claims, signposts
from quoth.team.review.asking import JUDGED
from quoth.team.review.examiner import Examiner
from quoth.team.review.links import without_urls
from quoth.team.review.settling import GAP

_PASSAGES_TRIED = (1, 3)
"""The best passage of a linked page is tried alone first: among several, a figure may stray."""


class Auditor:
    def __init__(self, record: Report | None, shelf: CitedSources):
        self._record = record
        self._shelf = shelf
        self._ledger = Ledger(shelf.evidence.values(), prefix="P")
        worked, topic = (record.calculations, record.topic) if record else ((), "")
        self._everything = (*shelf.evidence, *(each.id for each in worked))
        self._examiner = Examiner(self._ledger, worked, topic, recite=False)
        self._lookups: dict[str, Lookup] = {}
        self._lead_ins: dict[Sentence, set[str]] = {}
        for parts in (record.summary, *(it.parts for it in record.sections)) if record else ():
            for drafted in claims.claims_of(parts):
                self._lead_ins.setdefault(drafted.sentence, set()).add(drafted.lead_in)

    def audit(self, claim: Claim) -> Verified:
        references = claim.references or claim.row
        finding = next(self._faults(claim.references), None) or self._finding(claim, references)
        is_marked = claim.standing in ("unconfirmed", "judgement")
        return Verified(
            text=f"{claim.context}: {claim.text}" if claim.context else claim.text,
            sources=(*dict.fromkeys(each.url for each in references if each.url),),
            verdict=finding.verdict,
            reason=finding.reason,
            failed=not (finding.supported or (is_marked and finding.publishable)),
            edited=self._record is not None and claim.sentence is None,
        )

    def _faults(self, references: tuple[Reference, ...]) -> Iterator[Finding]:
        """Yield what is wrong with the citations themselves."""
        for each in references:
            item, page = self._shelf.evidence.get(each.id or ""), self._shelf.page(each)
            source = item.passage if item else page
            if not (each.id or each.url):
                yield unconfirmed(Fault.CITATION, f"Its footnote {each.label} names no source.")
            elif each.id in self._shelf.forged:
                reason = "The record was changed: the stored source lacks the passage it cites."
                yield contradicted(Fault.QUOTATION, reason)
            for quote in each.quotes if source else ():
                if source and not holds(source.text, quote):
                    reason = f"Its footnote quotes {shown(quote)}, which the source does not have."
                    yield contradicted(Fault.QUOTATION, reason)
        if references and not any(each.id or self._shelf.page(each) for each in references):
            why = self._shelf.unread.get(references[0].url or "", "")
            yield unconfirmed(Fault.CITATION, f"Its source could not be read. {why}")

    def _finding(self, claim: Claim, references: tuple[Reference, ...]) -> Finding:
        if claim.sentence == GAP:
            return Finding(verdict=GAP.verdict, reason=GAP.reason)
        if claim.sentence and claim.sentence.reason == signposts.SIGNPOST.reason:
            return signposts.SIGNPOST
        for count in _PASSAGES_TRIED:
            cited = [id for each in references for id in self._ids(claim, each, count)]
            case = self._examiner.examine(self._as_drafted(claim, cited))
            if case.finding.supported:
                return case.finding
        judged = JUDGED[Verdict.SUPPORTED]
        was_judged = claim.sentence and claim.sentence.reason == judged.reason
        # The judge read it under the lead-in that it had then.
        lead_ins = self._lead_ins.get(claim.sentence, {""}) if claim.sentence else ()
        stands = was_judged and case.is_open and case.claim.lead_in in lead_ins
        return judged if stands else case.finding

    def _ids(self, claim: Claim, reference: Reference, count: int) -> list[str]:
        page = None if reference.id else self._shelf.page(reference)
        if page is None:
            return [reference.id] if reference.id else []
        if page.source.id not in self._lookups:
            self._lookups[page.source.id] = Lookup(page)
        statement = f"{claim.context} {claim.text}"
        best = self._lookups[page.source.id].best(statement, reference.quotes, count)
        return [self._ledger.add(passage).id for passage in best]

    def _as_drafted(self, claim: Claim, cited: list[str]) -> claims.Claim:
        is_judgement = claim.standing == "judgement"
        sentence = claim.sentence or Sentence(
            text=claim.text.strip("`") if claim.form == "code" else without_urls(claim.text),
            kind="judgement" if is_judgement else "claim",
        )
        return claims.Claim(
            sentence=sentence.model_copy(update={"evidence": (*dict.fromkeys(cited),)}),
            form=claim.form,
            frame=": ".join(claim.heads),
            lead_in=claim.above if signposts.governs(claim.above, claim.text) else "",
            nearby=self._everything if is_judgement or claim.form == "label" else (),
        )
