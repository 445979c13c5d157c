"""Reviews a draft: check on the device, ask the judge, repair once, and then quote or drop."""

import asyncio
from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from quoth.checking import Fault
from quoth.concurrency import together
from quoth.document.report import Calculation, Line, Part, Removed, Sentence
from quoth.events import Drafted
from quoth.records import Record, digest
from quoth.retrieval.ledger import Ledger
from quoth.team.review import asking
from quoth.team.review.claims import Checked, Claim, claims_of
from quoth.team.review.examiner import Examiner
from quoth.team.review.headings import clean_heading
from quoth.team.review.links import without_asides
from quoth.team.review.preview import Preview
from quoth.team.review.settling import GAP, Settlement
from quoth.team.review.signposts import without_orphans
from quoth.team.roles import Team


class Reviewed(Record):
    parts: tuple[Part, ...]
    removed: tuple[Removed, ...]


class Reviewer:
    def __init__(
        self,
        team: Team,
        ledger: Ledger,
        calculations: Sequence[Calculation],
        topic: str,
        assignment: str,
    ):
        self._team = team
        self._ledger = ledger
        self._topic = topic
        self._assignment = assignment
        self._examiner = Examiner(ledger, calculations, topic)
        self._preview = Preview(
            self._examiner, lambda text: team.emit(Drafted(assignment=assignment, text=text))
        )

    def preview(self, text_so_far: str) -> None:
        """Start checking the finished sentences of a draft that is still streaming."""
        self._preview.offer(text_so_far)

    async def review(self, parts: Sequence[Part], repair: bool = True) -> Reviewed:
        """Return what may be published, each sentence with its verdict, and what may not."""
        await self._preview.finish()
        parts = [part.revised(_tidied) for part in parts]
        outcomes, removed = await self.settle(list(claims_of(parts)), repair)
        settled = iter(outcomes)
        revised = [part.revised(lambda _: next(settled)) for part in parts]
        kept = await asyncio.to_thread(list, self._framed(without_orphans(revised)))
        return Reviewed(parts=tuple(kept), removed=tuple(removed))

    async def settle(
        self, claims: list[Claim], repair: bool = True
    ) -> tuple[list[list[Sentence]], list[Removed]]:
        """Return what takes each claim's place, and what was removed."""
        examined = await self._examined(claims)
        # The judge has the open cases and the editor the faulty ones, so neither need wait.
        async with together() as start:
            judging = start(self._judged(examined))
            repairs = await self._repairs(examined) if repair else {}
        cases = judging.result()
        settlement = Settlement(self._ledger)
        outcomes = [settlement.settle(case, repairs.get(case, ())) for case in cases]
        return outcomes, settlement.removed

    async def sound(self, parts: Sequence[Part]) -> tuple[Part, ...]:
        """Return the parts without the sentences that the device faults. No chat model is asked."""
        parts = [part.revised(_tidied) for part in parts]
        cases = await asyncio.to_thread(list, map(self._examiner.examine, claims_of(parts)))
        kept = (
            [it.sentence] if it.finding.fault in (None, Fault.UNSETTLED) else [] for it in cases
        )
        revised = [part.revised(lambda _: next(kept)) for part in parts]
        return tuple(part for part in revised if any(part.lines))

    def heading(self, text: str) -> str:
        """Return a title, heading or gap without links or unsourced figures."""
        related = self._examiner.passages(self._examiner.related(text))
        return clean_heading(text, [self._topic, *related])

    async def _examined(self, claims: list[Claim]) -> list[Checked]:
        """Journalled, so that a resumed run asks the model exactly what it asked before."""

        async def examine() -> list[Checked]:
            return await asyncio.to_thread(list, map(self._examiner.examine, claims))

        draft = digest(*(claim.model_dump_json() for claim in claims))
        given: JsonValue = {
            "sentences": len(claims),
            "draft": draft,
            "evidence": self._cited(claims),
        }
        return await self._team.step(
            "checker", self._assignment, "check", given, list[Checked], examine
        )

    def _cited(self, claims: list[Claim]) -> str:
        ids = [cited for claim in claims for cited in claim.sentence.evidence]
        return digest(*self._examiner.passages(ids))

    async def _judged(self, cases: list[Checked]) -> list[Checked]:
        """Only open cases reach the judge, so it can never overrule a rule."""
        unsettled = _batch([case for case in cases if case.is_open])
        if not unsettled or not self._team.has_model("checker"):
            return cases
        findings = await asking.judge(self._team, self._assignment, unsettled, self._ledger)
        judged = {
            case: finding
            for case, finding in zip(unsettled, findings, strict=True)
            if finding.supported or case.finding.publishable
        }
        return [
            case.model_copy(update={"finding": judged.get(case, case.finding)}) for case in cases
        ]

    async def _repairs(self, cases: list[Checked]) -> dict[Checked, list[Checked]]:
        faulty = _batch([case for case in cases if _is_repairable(case)])
        if not faulty or not self._team.has_model("editor"):
            return {}
        offers = await asking.repair(self._team, self._assignment, faulty, self._ledger)
        claims = [
            case.claim.model_copy(update={"sentence": tidied})
            for case, sentences in zip(faulty, offers, strict=True)
            for sentence in sentences
            for tidied in _tidied(sentence)
        ]
        checked = iter(await self._examined(claims) if claims else ())
        return {
            case: [next(checked) for _ in each] for case, each in zip(faulty, offers, strict=True)
        }

    def _framed(self, parts: list[Part]) -> Iterator[Part]:
        """Clean headings and columns, and leave out what has lost all its sentences."""
        heading = ""
        for part in parts:
            heading = self.heading(part.heading) or heading
            lines = _filled_cells(part) if part.kind == "table" else part.lines
            if lines:
                columns = tuple(map(self.heading, part.columns))
                yield Part(kind=part.kind, lines=lines, heading=heading, columns=columns)
                heading = ""


def _tidied(sentence: Sentence) -> list[Sentence]:
    text = sentence.text if sentence.kind == "quote" else without_asides(sentence.text)
    return [sentence.model_copy(update={"text": text})]


def _batch(cases: list[Checked]) -> list[Checked]:
    return list(dict.fromkeys(cases))[: asking.MAX_CASES]


def _is_repairable(case: Checked) -> bool:
    written = case.claim.sentence.kind == "claim" and case.claim.form in ("prose", "cell")
    return written and bool(case.evidence) and case.finding.fault not in (None, Fault.UNSETTLED)


def _filled_cells(table: Part) -> tuple[tuple[Sentence, ...], ...]:
    """A row says nothing once its label, or all that followed its label, is gone."""
    rows = ([_without_gaps(cell) or cell[:1] for cell in row] for row in table.rows)
    kept = (row for row in rows if row[0] and (len(row) == 1 or any(map(_without_gaps, row[1:]))))
    return tuple(cell for row in kept for cell in row)


def _without_gaps(cell: Line) -> Line:
    return tuple(sentence for sentence in cell if sentence != GAP)
