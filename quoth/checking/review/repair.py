"""The editor's one chance to mend what failed, with the paragraph and its evidence in view."""

import re
from collections.abc import Sequence

from quoth.agent.budget import count_tokens
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.checking.review.checked import Checked
from quoth.checking.review.gate import without_asides
from quoth.checking.review.known import Known
from quoth.checking.review.roles import Roles
from quoth.document.blocks import Blocks, all_text, revised
from quoth.document.claims import Claim
from quoth.document.reader.drafts import parse_draft
from quoth.document.sentence import Line, wording
from quoth.prompts import show_draft, show_evidence, within
from quoth.retrieval.selection import in_turn

_TOKENS_A_REPAIR = 200
_CARD_TOKENS = 600
_UNCITED_TOKENS = 1500
_REQUEST_CHARACTERS = 2000
_NUMBER = re.compile(r"^[^\w\n]{0,3}(\d{1,3})(?:>|[.):、])[*:]{0,2}\s", re.MULTILINE)
_HOW = "Reply with a line for each fault: its <number>, then what takes its place, or NONE."


async def repairs(
    roles: Roles, known: Known, assignment: str, blocks: Blocks, cases: Sequence[Checked]
) -> dict[int, Line]:
    """Return what the editor would put in the place of each failed case, by its position."""
    failed = {at: case for at, case in enumerate(cases) if not case.passed}

    def submit_repairs(text: str) -> dict[int, str]:
        """Hand in the numbered sentences."""
        _, *rest = _NUMBER.split(text)
        numbered = {int(n) - 1: line for n, line in zip(rest[::2], rest[1::2], strict=True)}
        return numbered or (dict.fromkeys(failed, text) if len(failed) == 1 else {})

    faults = "\n".join(f"<{at + 1}> {case.finding.reason}" for at, case in failed.items())
    ask = f"Your text:\n{show_draft(blocks, numbered=True)}\n\nFaults:\n{faults}\n\n{_HOW}"
    request = known.request[:_REQUEST_CHARACTERS]
    max_output = _TOKENS_A_REPAIR * len(failed) + count_tokens(ask) // 2
    room = await roles.context_tokens("editor") * 4 // 5 - _CARD_TOKENS - max_output
    cited = known.ids(name for case in cases for name in case.claim.cited)
    likely = in_turn(*(known.nearest(case.claim.statement) for case in failed.values()))
    others = within(known.evidence(it for it in likely if it not in cited), _UNCITED_TOKENS)
    fitting = within((*known.evidence(cited), *others), room - count_tokens(request + ask))
    evidence = show_evidence(item for item in known.ledger if item in fitting)
    task = Task(
        *("editor", assignment, f"{request}\n\n{evidence}\n\n{ask}"),
        [Tool.of(submit_repairs, final=True)],
        part="repair",
        text_tool="submit_repairs",
        writing=True,
        max_output=max_output,
    )
    lines: dict[int, str] = (await roles.work(task)).handoff or {}
    return {at: _line(lines[at], case.claim) for at, case in failed.items() if at in lines}


def _line(markdown: str, claim: Claim) -> Line:
    if markdown.strip(" \n.*`") == "NONE":
        return ()
    sentences = tuple(all_text(revised(parse_draft(markdown), without_asides)))
    if claim.form == "heading":
        return wording(" ".join(each.text for each in sentences))
    if claim.form == "code":
        return sentences[-1:]
    own = claim.sentence.evidence
    return tuple(each.changed(kind="claim", evidence=each.evidence or own) for each in sentences)
