"""Reviews a draft a few paragraphs at a time, so that little is left to do when it ends."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Self

from quoth.checking.finding import Fault, unconfirmed
from quoth.checking.review.checked import Checked, checked
from quoth.checking.review.exam import has_judge
from quoth.checking.review.examiner import Examiner
from quoth.checking.review.gate import without_asides
from quoth.checking.review.judge import Judge
from quoth.checking.review.known import Known
from quoth.checking.review.repair import repairs
from quoth.checking.review.roles import Roles
from quoth.checking.review.settling import Settlement
from quoth.concurrency import all_of, cancel
from quoth.document.blocks import Block, Blocks, Heading, Paragraph, all_text, revised, sentences_of
from quoth.document.claims import Claim, claims_of, is_lead_in
from quoth.document.reader.drafts import parse_draft
from quoth.document.report import Removed
from quoth.document.sentence import Line, text_of

_BATCH_BYTES = 900
"""Each call to the judge pays again for its instructions, so short paragraphs go together."""
_MOST_BACKGROUND = 5
_TOO_MUCH_BACKGROUND = unconfirmed(Fault.CITATION, "Too much was written with no source.")


class Reviewed(NamedTuple):
    blocks: Blocks
    removed: tuple[Removed, ...]


class _Batch(NamedTuple):
    blocks: Blocks
    before: str = ""
    """The heading and the sentence above it, to which its first words may refer."""
    background: int = 0
    """How many sentences without a source came earlier."""
    opens: bool = False
    """Whether it stands before the first section, and so may hold the answer."""


async def review(
    roles: Roles, known: Known, assignment: str, blocks: Sequence[Block], *, repair: bool
) -> Reviewed:
    """Review a text that is already whole."""
    async with Reviewer(roles, known, assignment, repair=repair) as reviewer:
        return await reviewer.review(blocks)


class Reviewer:
    """`apology` marks the text as an answer, and is said if a part of its opening is lost."""

    def __init__(
        self,
        roles: Roles,
        known: Known,
        assignment: str,
        *,
        repair: bool = True,
        apology: str = "",
        on_passed: Callable[[Blocks], None] = lambda blocks: None,
    ):
        self._roles = roles
        self._known = known
        self._assignment = assignment
        self._repair = repair and roles.has_model("editor")
        self._apology = apology
        self._on_passed = on_passed
        self._begun: dict[_Batch, asyncio.Task[Reviewed]] = {}
        self._breaks = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await cancel(self._begun.values())

    def offer(self, text_so_far: str) -> None:
        """Start on the finished paragraphs of a draft that is still streaming."""
        breaks = text_so_far[:-4].count("\n\n")
        if breaks != self._breaks:
            self._breaks = breaks
            batches = list(_batches(parse_draft(text_so_far)[:-1], whole=False))
            self._begin(batches)

    async def review(self, blocks: Sequence[Block]) -> Reviewed:
        """Return what may be published, each sentence with its verdict, and what may not."""
        done = [await task for task in self._begin(list(_batches(blocks, whole=True)))]
        kept = tuple(block for each in done for block in each.blocks)
        return Reviewed(kept, tuple(removed for each in done for removed in each.removed))

    async def cases(self, blocks: Sequence[Block]) -> list[Checked]:
        """Return how each claim fares as it stands, with nothing repaired or removed."""
        checks = (self._check(batch.blocks, batch) for batch in _batches(blocks, whole=True))
        return [case for cases in await all_of(checks) for case in cases]

    def _begin(self, batches: Sequence[_Batch]) -> list[asyncio.Task[Reviewed]]:
        tasks: list[asyncio.Task[Reviewed]] = []
        for batch in batches:
            if batch not in self._begun:
                self._begun[batch] = asyncio.create_task(self._in_turn(batch, tasks[-1:]))
            tasks.append(self._begun[batch])
        return tasks

    async def _in_turn(self, batch: _Batch, earlier: list[asyncio.Task[Reviewed]]) -> Reviewed:
        reviewed = await self._review(batch)
        await asyncio.gather(*earlier)
        self._on_passed(reviewed.blocks)
        return reviewed

    async def _review(self, batch: _Batch) -> Reviewed:
        blocks = revised(batch.blocks, without_asides)
        cases = await self._check(blocks, batch)
        offers: dict[int, Line] = {}
        if self._repair and any(not it.passed and it.sentence.kind != "quote" for it in cases):
            offers = await repairs(self._roles, self._known, self._assignment, blocks, cases)
        mended = await self._check_repairs(blocks, batch, cases, offers)
        settlement = Settlement(self._known, self._apology if batch.opens else "")
        settled = iter([settlement.settle(*each) for each in zip(*mended, strict=True)])
        return Reviewed(revised(blocks, lambda _: next(settled)), tuple(settlement.removed))

    async def _check_repairs(
        self, blocks: Blocks, batch: _Batch, cases: list[Checked], offers: dict[int, Line]
    ) -> tuple[list[Checked], list[list[Checked] | None]]:
        """Return each case and its repair. A new lead-in or head can change a sound sentence."""
        if not any(offers.values()):
            return cases, [[] if at in offers else None for at in range(len(cases))]
        lines = [offers.get(at) or (case.claim.sentence,) for at, case in enumerate(cases)]
        lines_left = iter(lines)
        again = iter(await self._check(revised(blocks, lambda _: next(lines_left)), batch))
        rechecked = [list(islice(again, len(line))) for line in lines]
        kept = [
            new[0] if at not in offers and _is_moved(old.claim, new[0].claim) else old
            for at, (old, new) in enumerate(zip(cases, rechecked, strict=True))
        ]
        return kept, [
            (new if offers[at] else []) if at in offers else None
            for at, new in enumerate(rechecked)
        ]

    async def _check(self, blocks: Blocks, batch: _Batch) -> list[Checked]:
        """The judge decides meaning. Without one, only what the device is sure of passes."""
        cases = None
        is_written = any(each.kind != "quote" for each in sentences_of(blocks))
        if is_written and await has_judge(self._roles):
            cases = await Judge(self._roles, self._known, self._assignment).judge(
                blocks, batch.before
            )
        if cases is None:
            claims = list(claims_of(blocks))
            cases = await asyncio.to_thread(Examiner(self._known).examine_all, claims)
        unsourced = [case for case in cases if case.sentence.nature == "background"]
        excess = unsourced[max(0, _MOST_BACKGROUND - batch.background) :]
        return [checked(it.claim, _TOO_MUCH_BACKGROUND) if it in excess else it for it in cases]


def _is_moved(old: Claim, new: Claim) -> bool:
    return old.statement != new.statement


def _batches(blocks: Sequence[Block], *, whole: bool) -> Iterator[_Batch]:
    """The opening goes alone, since a reader is waiting for it. The rest depends on no timing."""
    start, heading, above, background = 0, "", "", 0
    for end, block in enumerate(blocks, start=1):
        own = tuple(blocks[start:end])
        size = sum(len(each.text.encode(errors="replace")) for each in all_text(own))
        is_open = isinstance(block, Heading) or (
            isinstance(block, Paragraph) and is_lead_in(text_of(block.line))
        )
        if (whole and end == len(blocks)) or (not is_open and (not start or size >= _BATCH_BYTES)):
            is_section = isinstance(own[0], Heading)
            before = "" if is_section else f"{heading}\n{above}".strip()
            yield _Batch(own, before, background, opens=not (start and (heading or is_section)))
            headings = (f"## {text_of(it.line)}" for it in reversed(own) if isinstance(it, Heading))
            heading = next(headings, heading)
            above = text_of(block.line[-1:]) if isinstance(block, Paragraph) else ""
            background += sum(each.nature == "background" for each in all_text(own))
            start = end
