"""Keeping what a check found, so that the report still shows it afterwards."""

from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from itertools import islice

from quoth.commands.verify.outcome import Verified
from quoth.document.blocks import Blocks, all_text
from quoth.document.claims import Claim, claims_of
from quoth.document.sentence import Verdict
from quoth.library import Library
from quoth.publish.verdicts import Recheck, Rechecks

_PATIENCE_SECONDS = 2


def keep_verdicts(
    audits: Mapping[Claim, Verified], judged: Container[Claim], rechecks: Rechecks, library: Library
) -> dict[Claim, Verified]:
    """Return the audits. A chat model's earlier verdict stands where the device is only unsure."""
    settled, found = dict(audits), dict[Claim, Recheck | None]()
    for claim, audit in audits.items():
        earlier = rechecks.of(claim)
        is_unsure = claim not in judged and audit.verdict is not Verdict.CONTRADICTED
        if earlier and earlier.judged and is_unsure:
            settled[claim] = audit.model_copy(update=earlier.model_dump(exclude={"judged"}))
        elif audit.edited or audit.failed:
            found[claim] = Recheck.model_validate({**dict(audit), "judged": claim in judged})
        else:
            found[claim] = None
    if rechecks.differ_from(found):
        from quoth.team.delivery import report_lock

        # A check still answers on a disk that cannot be written, or while a run has the report.
        with suppress(OSError), report_lock(library, rechecks.path).acquire(_PATIENCE_SECONDS):
            rechecks.keep(found)
    return settled


def around(claims: Collection[Claim], body: Blocks) -> Blocks:
    """Return the blocks that hold the claims, each after the block that may lead in to it."""
    every, wanted = claims_of(body), set(claims)
    holds = [bool(wanted & {*islice(every, len(list(all_text([it]))))}) for it in body]
    return tuple(block for at, block in enumerate(body) if any(holds[at : at + 2]))
