"""Checks a finished report again: ours, ours with the user's edits, or another tool's."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.checking import Finding, warm
from quoth.checking.review.exam import require_judge
from quoth.checking.review.gate import unnumbered
from quoth.checking.review.reviewer import Reviewer
from quoth.checking.review.roles import Roles
from quoth.commands.verify.auditor import Auditor
from quoth.commands.verify.cited import load_cited
from quoth.commands.verify.keeping import around, keep_verdicts
from quoth.commands.verify.outcome import Verification
from quoth.document.blocks import Blocks, Heading, leaves_of, revised
from quoth.document.claims import Claim, claims_of
from quoth.document.page import Document
from quoth.document.sentence import Sentence, text_of
from quoth.errors import QuothError
from quoth.events import Emit, Progress, as_notices, from_threads
from quoth.library import Library
from quoth.publish.compose import compose
from quoth.publish.reader import Reading, read_report
from quoth.publish.verdicts import Rechecks
from quoth.records.documents import Skipped

if TYPE_CHECKING:
    from quoth.team.web import OpenWeb


async def verify(
    path: Path,
    library: Library,
    open_web: "OpenWeb",
    emit: Emit,
    *,
    live: bool,
    judge: Roles | None = None,
    only_edits: bool = False,
) -> Verification:
    """`only_edits` checks just the user's sentences that have had no verdict yet."""
    reading = await asyncio.to_thread(read_report, path)
    if not reading.references:
        raise QuothError(
            f"{path} cites no source, so nothing in it can be checked. "
            "Citations may be links, footnotes, or numbers with a list of references."
        )
    sources = await load_cited(reading, library, open_web, emit, live=live)
    auditor, sentences = Auditor(reading, sources), []
    # Only our own reports promise that every sentence has a source.
    uncited = [it for it in reading.claims if not (reading.record or auditor.references(it))]
    claims = _without_changes([it for it in reading.claims if it not in uncited], reading)
    rechecks = await asyncio.to_thread(Rechecks, path, reading)
    if only_edits:
        claims = [it for it in claims if not (auditor.is_unchanged(it) or rechecks.of(it))]
    body = around(claims, reading.body) if only_edits else reading.body
    judged = await _judged(body, auditor, judge) if judge and claims else {}
    if not (judge or all(map(auditor.is_settled, claims))):
        await asyncio.to_thread(warm, reading.document.language, as_notices(from_threads(emit)))
    for done, claim in enumerate(claims, start=1):
        sentences.append(await asyncio.to_thread(auditor.audit, claim, judged.get(claim)))
        emit(Progress(text="Sentences checked", done=done, total=len(claims)))
    audits = dict(zip(claims, sentences, strict=True))
    kept = await asyncio.to_thread(keep_verdicts, audits, judged, rechecks, library)
    sentences = [kept[claim] for claim in claims]
    for heading in _new_headings(reading):
        audited = await asyncio.to_thread(auditor.audit, heading)
        sentences += [audited] if audited.failed else []
    return Verification(
        report=path,
        sentences=tuple(sentences),
        uncited=tuple(it.sentence.text for it in uncited),
        gone=(*dict.fromkeys(gone for each in reading.references for gone in sources.gone(each)),),
        unread=tuple(Skipped(url=url, reason=why) for url, why in sorted(sources.unread.items())),
        alerts=tuple(sources.alerts),
        unstored=(*dict.fromkeys(sources.unstored),),
    )


async def _judged(body: Blocks, auditor: Auditor, judge: Roles) -> dict[Claim, Finding]:
    await require_judge(judge)
    claims = list(claims_of(body))
    sentences = iter(await asyncio.to_thread(list, map(auditor.with_evidence, claims)))
    blocks = revised(body, lambda _: [next(sentences)])
    cases = await Reviewer(judge, auditor.known, "verify").cases(blocks)
    return {claim: case.finding for claim, case in zip(claims, cases, strict=True)}


def _without_changes(claims: list[Claim], reading: Reading) -> list[Claim]:
    """An updated report opens with its changes. They stand again below, with their context."""
    for change in reading.record.changes if reading.record else ():
        same = [it for it in claims if change.after and it.sentence.text == change.after.text]
        if len(same) > 1:
            claims.remove(same[0])
    return claims


def _new_headings(reading: Reading) -> Iterator[Claim]:
    """Like a judgement, a heading asserts nothing, but may bring no figure of its own."""
    known = _headings(compose(reading.record)) if reading.record else None
    for heading in _headings(reading.document):
        if known is not None and heading not in known:
            yield Claim(sentence=Sentence(text=unnumbered(heading), kind="judgement", edited=True))


def _headings(document: Document) -> list[str]:
    blocks = (each for each in leaves_of(document.blocks) if isinstance(each, Heading))
    return [document.title, *(text_of(each.line) for each in blocks)]
