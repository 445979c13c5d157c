"""The verdicts that a later check gave, which the record keeps for as long as they apply."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from quoth.document.blocks import revised, sentences_of
from quoth.document.claims import Claim, claims_of
from quoth.document.page import notice
from quoth.document.sentence import Sentence, Verdict
from quoth.publish.reader import Reading, read_report
from quoth.publish.record import VERDICTS, amend_record, raw_record
from quoth.records import Record, digest


class Recheck(Record):
    verdict: Verdict
    reason: str = ""
    failed: bool = False
    judged: bool = False


class Rechecks:
    """Each goes by a sentence's words, its place and the versions of the sources that it cites."""

    def __init__(self, path: Path, reading: Reading):
        self.path = path
        self._reading = reading
        evidence = reading.record.evidence if reading.record else ()
        self._versions = {item.id: item.passage.source.id for item in evidence}
        self._is_private = any(item.passage.source.private for item in evidence)
        stored = raw_record(path).get(VERDICTS, {}) if reading.record else {}
        self._kept = {key: Recheck.model_validate(each) for key, each in stored.items()}

    def of(self, claim: Claim) -> Recheck | None:
        return self._kept.get(self._key(claim)) if self._kept else None

    def differ_from(self, found: Mapping[Claim, Recheck | None]) -> bool:
        return bool(self._reading.record) and any(self.of(it) != new for it, new in found.items())

    def keep(self, found: Mapping[Claim, Recheck | None]) -> None:
        """None lets the run's own verdict stand again. The caller holds the report's lock."""
        new = {self._key(claim): each and each.model_dump() for claim, each in found.items()}
        kept = raw_record(self.path).get(VERDICTS, {}) | new
        amend_record(self.path, **{VERDICTS: {key: each for key, each in kept.items() if each}})

    def applied(self) -> Reading:
        document = self._reading.document
        claims = claims_of(document.blocks)
        blocks = revised(document.blocks, lambda _: [self._with_verdict(next(claims))])
        words = document.words
        was_edited = blocks[:1] == (notice(words.edited, words.edited_notice, words),)
        if was_edited and all(each.standing != "unchecked" for each in sentences_of(blocks)):
            blocks = (notice(words.edited, words.rechecked_notice, words), *blocks[1:])
        return replace(self._reading, document=replace(document, blocks=blocks))

    def _with_verdict(self, claim: Claim) -> Sentence:
        sentence, words = claim.sentence, self._reading.document.words
        if claim.form == "heading" or not (found := self.of(claim)):
            return sentence
        # The judge's reason may quote any passage that it saw.
        reason = "" if found.judged and self._is_private else found.reason
        new = sentence.changed(verdict=found.verdict, reason=reason)
        is_wrong = found.verdict is Verdict.CONTRADICTED
        mark = getattr(words, str(new.standing)) if new.needs_mark else ""
        return new.changed(mark=words.contradicted if is_wrong else mark)

    def _key(self, claim: Claim) -> str:
        references = self._reading.references_of(claim.sentence)
        cited = {self._versions.get(each.id or "") or each.url or "" for each in references}
        return digest(claim.statement, *sorted(cited))


def as_checked(path: Path) -> Reading:
    """Read the report as its reader should see it, with the verdicts of any later check."""
    reading = read_report(path)
    return Rechecks(path, reading).applied() if reading.record else reading


def counts(path: Path) -> dict[str, int]:
    """Return how the report's sentences stand now."""
    said = [claim.sentence for claim in as_checked(path).claims if claim.sentence.asserts]
    wrong = sum(each.verdict is Verdict.CONTRADICTED for each in said)
    standings = Counter(each.standing for each in said)
    doubted = standings["unconfirmed"] + standings["background"] + standings["unchecked"]
    return {
        "supported": standings["supported"],
        "unconfirmed": doubted - wrong,
        "contradicted": wrong,
    }
