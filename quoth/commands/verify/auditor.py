"""Gives each sentence of a finished report its verdict, by the rules that a run applies."""

import re
from collections.abc import Iterator

from quoth.checking import Fault, Finding
from quoth.checking.finding import contradicted, unconfirmed
from quoth.checking.review.examiner import Examiner
from quoth.checking.review.gate import without_urls
from quoth.checking.review.known import Known
from quoth.checking.review.rules import ExactRules
from quoth.checking.spelling import shown
from quoth.commands.verify.cited import CitedSources, holds
from quoth.commands.verify.lookup import Lookup
from quoth.commands.verify.outcome import Verified
from quoth.document.claims import Claim, claims_of
from quoth.document.sentence import Sentence, Verdict
from quoth.publish.reader import Reading, Reference
from quoth.retrieval.ledger import Ledger
from quoth.text.terms import terms

PASSAGES_TRIED = (1, 3)
"""The best passage of a cited source is tried alone first: among several, a figure may stray."""
_NAMES_SOURCES = re.compile(
    r"source|ref|link|cit|url|doc|evidence|quelle|fuente|fonte|источник|来源|链接|出[处典]|출처",
    re.IGNORECASE,
)


class Auditor:
    def __init__(self, reading: Reading, cited: CitedSources):
        self._reading = reading
        self._cited = cited
        record = reading.record
        request = record.request if record else ""
        self.known = Known(
            Ledger(cited.evidence.values(), first=_first_free(cited)),
            request,
            record.calculations if record else (),
        )
        self._examiner = Examiner(self.known, recite=False)
        self._lookups: dict[str, Lookup] = {}
        self._recorded = {claim.statement for claim in claims_of(record.body if record else ())}

    def references(self, claim: Claim) -> tuple[Reference, ...]:
        """A row may cite once for all its cells."""
        row = claim.beside if claim.form in ("cell", "label") else ()
        of_row = (each for sentence in row for each in self._reading.references_of(sentence))
        return self._reading.references_of(claim.sentence) or tuple(dict.fromkeys(of_row))

    def is_settled(self, claim: Claim) -> bool:
        """Whether it needs no model: it is a quote, or it was traced to its words as it stands."""
        sentence = claim.sentence
        has_no_source = sentence.nature in ("transition", "missing", "removed")
        return self.is_unchanged(claim) and (
            sentence.judged or bool(sentence.grounds) or sentence.kind == "quote" or has_no_source
        )

    def audit(self, claim: Claim, judged: Finding | None = None) -> Verified:
        sentence = claim.sentence
        finding = next(self._faults(self._reading.references_of(sentence)), None)
        finding = finding or judged or self._finding(claim)
        is_marked = sentence.standing in ("unconfirmed", "judgement", "background")
        heads = f"{', '.join(claim.heads)}: " if claim.heads else ""
        return Verified(
            text=heads + sentence.text,
            sources=(*dict.fromkeys(each.url for each in self.references(claim) if each.url),),
            verdict=finding.verdict,
            reason=finding.reason,
            nature=sentence.nature,
            failed=finding.fault is not None and not (is_marked and finding.publishable),
            edited=self._reading.record is not None and sentence.edited,
        )

    def with_evidence(self, claim: Claim, passages: int = PASSAGES_TRIED[-1]) -> Sentence:
        """Return the claim's sentence, citing that many passages of each source that it names."""
        sentence = claim.sentence
        references = self.references(claim)
        if sentence.edited:
            references = self._nearest(claim, references, passages)
        cited = (name for it in references for name in self._ids(claim, it, passages))
        is_prose = sentence.edited and claim.form != "code"
        text = without_urls(sentence.text) if is_prose else sentence.text
        return sentence.changed(text=text, evidence=tuple(dict.fromkeys(cited)))

    def _nearest(
        self, claim: Claim, references: tuple[Reference, ...], count: int
    ) -> tuple[Reference, ...]:
        """Of the passages that one footnote stands for, keep those most like the claim."""
        wanted = set(terms(claim.statement))

        def distance(reference: Reference) -> int:
            item = self._cited.evidence.get(reference.id or "")
            return len(wanted.difference(terms(item.passage.with_heads()) if item else ()))

        kept: dict[tuple[str, str | None], list[Reference]] = {}
        for each in references:
            kept.setdefault((each.label, each.url), []).append(each)
        return tuple(it for own in kept.values() for it in sorted(own, key=distance)[:count])

    def is_unchanged(self, claim: Claim) -> bool:
        """A new lead-in or column head changes a sentence too."""
        return not claim.sentence.edited and claim.statement in self._recorded

    def _faults(self, references: tuple[Reference, ...]) -> Iterator[Finding]:
        """Yield what is wrong with the citations themselves."""
        for each in references:
            item, page = self._cited.evidence.get(each.id or ""), self._cited.page(each)
            source = item.passage if item else page
            if not (each.id or each.url):
                yield unconfirmed(Fault.CITATION, f"Its footnote {each.label} names no source.")
            elif each.id in self._cited.forged:
                reason = "The record was changed: the stored source does not give what it cites."
                yield contradicted(Fault.QUOTATION, reason)
            for quote in each.quotes if source else ():
                if source and not holds(source.text, quote):
                    reason = f"Its footnote quotes {shown(quote)}, which the source does not have."
                    yield contradicted(Fault.QUOTATION, reason)
        if references and not any(each.id or self._cited.page(each) for each in references):
            why = self._cited.unread.get(references[0].url or "", "")
            yield unconfirmed(Fault.CITATION, f"Its source could not be read. {why}")

    def _finding(self, claim: Claim) -> Finding:
        """The run's verdict stands while the sentence is unchanged, and no fault can be shown."""
        sentence = claim.sentence
        recorded = Finding(verdict=sentence.verdict or Verdict.UNCONFIRMED, reason=sentence.reason)
        if self.is_settled(claim) and sentence.kind != "quote":
            is_exempt = claim.form == "code" or not sentence.evidence
            return recorded if is_exempt else self._exact_fault(sentence) or recorded
        form = "label" if _names_a_source(claim) else claim.form
        findings = []
        for passages in PASSAGES_TRIED:
            cited = {"sentence": self.with_evidence(claim, passages), "form": form, "beside": ()}
            finding = self._examiner.examine(claim.model_copy(update=cited)).finding
            if finding.supported:
                return finding
            findings.append(finding)
        # Among several passages, a figure that the nearest one contradicts is only missing.
        finding = next((it for it in findings if it.verdict is Verdict.CONTRADICTED), finding)
        stands = self.is_unchanged(claim) and recorded.supported and finding.publishable
        return recorded if stands else finding

    def _exact_fault(self, sentence: Sentence) -> Finding | None:
        expressions = [each.rpartition(" = ")[0] for each in sentence.working]
        return ExactRules(sentence.text, self.known, sentence.evidence, expressions).fault()

    def _ids(self, claim: Claim, reference: Reference, count: int) -> list[str]:
        page = None if reference.id else self._cited.page(reference)
        if page is None:
            return [reference.id] if reference.id else []
        if page.source.id not in self._lookups:
            self._lookups[page.source.id] = Lookup(page)
        best = self._lookups[page.source.id].best(claim.statement, reference.quotes, count)
        return [self.known.ledger.add(passage).id for passage in best]


def _first_free(cited: CitedSources) -> int:
    return max((int(name[1:]) for name in cited.evidence if name[1:].isdecimal()), default=0) + 1


def _names_a_source(claim: Claim) -> bool:
    """Other tools give a row's source in a column of its own."""
    sentence, column = claim.sentence, "".join(claim.heads[1:])
    is_link = all(span.url for span in sentence.spans) and not any(map(str.isdigit, sentence.text))
    return claim.form == "cell" and is_link and (not column or bool(_NAMES_SOURCES.search(column)))
