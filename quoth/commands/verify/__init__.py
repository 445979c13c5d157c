"""Checks a finished report again: ours, ours with the user's edits, or another tool's."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.checking import warm
from quoth.commands.verify.auditor import Auditor
from quoth.commands.verify.cited import load_cited
from quoth.commands.verify.outcome import Verification
from quoth.errors import QuothError
from quoth.events import Emit, Progress, as_notices, from_threads
from quoth.library import Library
from quoth.publish.compose import compose
from quoth.publish.document import Document, Heading, leaves_of, text_of
from quoth.publish.reader import Claim, Reading, read_report
from quoth.records.documents import Skipped
from quoth.team.review.headings import unnumbered

if TYPE_CHECKING:
    from quoth.team.web import OpenWeb


async def verify(
    path: Path, library: Library, open_web: "OpenWeb", emit: Emit, *, live: bool
) -> Verification:
    reading = await asyncio.to_thread(read_report, path)
    if not reading.references:
        raise QuothError(
            f"{path} cites no source, so nothing in it can be checked. "
            "Citations may be links, footnotes, or numbers with a list of references."
        )
    shelf = await load_cited(reading, library, open_web, emit, live=live)
    claims = _checkable(reading)
    if any(not claim.sentence or claim.sentence.kind != "quote" for claim in claims):
        relay = from_threads(emit)
        language = reading.document.language
        await asyncio.to_thread(warm, language, as_notices(relay))
    auditor, sentences = Auditor(reading.record, shelf), []
    for done, claim in enumerate(claims, start=1):
        sentences.append(await asyncio.to_thread(auditor.audit, claim))
        emit(Progress(text="Sentences checked", done=done, total=len(claims)))
    for heading in _new_headings(reading):
        audited = await asyncio.to_thread(auditor.audit, heading)
        sentences += [audited] if audited.failed else []
    return Verification(
        report=path,
        sentences=tuple(sentences),
        uncited=tuple(it.text for it in reading.claims if _is_left_out(it, reading)),
        gone=(*dict.fromkeys(gone for each in reading.references for gone in shelf.gone(each)),),
        unread=tuple(Skipped(url=url, reason=why) for url, why in sorted(shelf.unread.items())),
        unstored=(*dict.fromkeys(shelf.unstored),),
    )


def _checkable(reading: Reading) -> list[Claim]:
    """An updated report opens with its changes. They stand again below, with their context."""
    claims = [claim for claim in reading.claims if not _is_left_out(claim, reading)]
    for change in reading.record.changes if reading.record else ():
        same = [claim for claim in claims if change.after and claim.sentence == change.after]
        if len(same) > 1:
            claims.remove(same[0])
    return claims


def _is_left_out(claim: Claim, reading: Reading) -> bool:
    """Only our own reports promise that every sentence has a source."""
    return not (reading.record or claim.references or claim.row)


def _new_headings(reading: Reading) -> Iterator[Claim]:
    """Like a judgement, a heading asserts nothing, but may bring no figure of its own."""
    known = _headings(compose(reading.record)) if reading.record else None
    for heading in _headings(reading.document):
        if known is not None and heading not in known:
            yield Claim(unnumbered(heading), (), "judgement", None)


def _headings(document: Document) -> list[str]:
    blocks = (each for each in leaves_of(document.blocks) if isinstance(each, Heading))
    return [document.title, *(text_of(each.line) for each in blocks)]
