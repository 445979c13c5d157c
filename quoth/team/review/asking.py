"""What the chat model is asked in a review: verdicts for open cases, and repairs for faults."""

import re
from collections.abc import Sequence

from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.checking import Fault, Finding
from quoth.checking.finding import contradicted, supported, unconfirmed
from quoth.checking.premise import excerpt_for
from quoth.document.report import Sentence, Verdict, sentences_of
from quoth.errors import ToolError
from quoth.retrieval.ledger import Ledger
from quoth.team.drafts import parse_draft
from quoth.team.review.claims import Checked, Claim
from quoth.team.roles import Team

MAX_CASES = 20
"""Past this many in one batch, the rest keep the device's verdict."""
_DECOY = "A jury of retired astronauts gave this their highest award."
_TOKENS_A_VERDICT = 10
_TOKENS_A_REPAIR = 120
_SPARE_TOKENS = 200
_NUMBERED = re.compile(r"^\W{0,3}(\d{1,3})[.):、]\W{0,2}\s(.*)$", re.MULTILINE)
JUDGED = {
    Verdict.SUPPORTED: supported("The chat model judged that the source says this."),
    Verdict.UNCONFIRMED: unconfirmed(
        Fault.UNSETTLED, "Neither the device nor the chat model found all of this in the source."
    ),
    Verdict.CONTRADICTED: contradicted(
        Fault.CONTRADICTION, "The chat model judged that the source says otherwise."
    ),
}


async def judge(
    team: Team, assignment: str, cases: Sequence[Checked], ledger: Ledger
) -> list[Finding]:
    """Return a finding for each case. The judge sees only claims and passages."""
    if not await team.models.is_local("checker"):
        return await _findings(team, assignment, cases, ledger)
    # Small models approve whatever they are shown, and are found out by one baseless claim.
    decoy = cases[0].model_copy(update={"claim": Claim(sentence=Sentence(text=_DECOY))})
    on_decoy, *findings = await _findings(team, assignment, [decoy, *cases], ledger)
    return [case.finding for case in cases] if on_decoy.supported else findings


async def _findings(
    team: Team, assignment: str, cases: Sequence[Checked], ledger: Ledger
) -> list[Finding]:
    def submit_verdicts(verdicts: list[Verdict]) -> list[Verdict]:
        """Give one verdict for each claim, in order."""
        if len(verdicts) != len(cases):
            raise ToolError(f"Give exactly {len(cases)} verdicts, in the claims' order.")
        return verdicts

    claims = (_numbered(number, case) for number, case in enumerate(cases, start=1))
    task = Task(
        "checker",
        assignment,
        "\n".join(("Passages:", *_whole(cases, ledger), "", "Claims:", *claims)),
        [Tool.of(submit_verdicts, final=True)],
        writing=True,
        max_output=_SPARE_TOKENS + _TOKENS_A_VERDICT * len(cases),
    )
    verdicts = (await team.work(task)).handoff
    return [JUDGED[each] for each in verdicts] if verdicts else [case.finding for case in cases]


async def repair(
    team: Team, assignment: str, cases: Sequence[Checked], ledger: Ledger
) -> list[list[Sentence]]:
    """Return, for each case, the sentences that the editor would put in its place."""

    def submit_repairs(text: str) -> dict[int, str]:
        """Hand in the numbered sentences."""
        numbered = {int(number): line for number, line in _NUMBERED.findall(text)}
        return numbered or ({1: text} if len(cases) == 1 else {})

    faults = (
        f"{_numbered(number, case)}\n   Fault: {_gist(case.finding)}"
        for number, case in enumerate(cases, start=1)
    )
    how = "Reply with one numbered line for each sentence: its repair, or NONE."
    if any(case.claim.frame for case in cases):
        how += " For a table's cell (Row: Column: text), give only the cell's text."
    task = Task(
        "editor",
        assignment,
        "\n".join(("Passages:", *_passages(cases, ledger), "", how, *faults)),
        [Tool.of(submit_repairs, final=True)],
        part="repair",
        text_tool="submit_repairs",
        writing=True,
        max_output=_SPARE_TOKENS + _TOKENS_A_REPAIR * len(cases),
    )
    lines = (await team.work(task)).handoff or {}
    return [_repaired(lines.get(at, ""), case) for at, case in enumerate(cases, start=1)]


def _repaired(line: str, case: Checked) -> list[Sentence]:
    sentences = sentences_of(
        parse_draft(line.removeprefix(case.claim.lead_in or f"{case.claim.frame}:")).parts
    )
    return [
        Sentence(text=each.text, evidence=each.evidence or case.evidence)
        for each in sentences
        if each.text.strip(".") != "NONE"
    ]


def _numbered(number: int, case: Checked) -> str:
    claim = case.claim
    text = f"{claim.lead_in} {claim.sentence.text}" if claim.lead_in else claim.statement
    return f"{number}. {text} {''.join(f'[{each}]' for each in case.evidence)}"


def _gist(finding: Finding) -> str:
    """The prompt already has the passage that a reason goes on to quote."""
    return finding.reason.partition(" The source says “")[0]


def _whole(cases: Sequence[Checked], ledger: Ledger) -> list[str]:
    """What the device could not find is seldom in the sentences that it would pick."""
    cited = dict.fromkeys(each for case in cases for each in case.evidence)
    items = filter(None, map(ledger.get, cited))
    return [f"[{item.id}] ({item.passage.place}) {item.passage.text}" for item in items]


def _passages(cases: Sequence[Checked], ledger: Ledger) -> list[str]:
    """Show each cited passage once, cut down to what bears on the claims that cite it."""
    citing: dict[str, list[str]] = {}
    for case in cases:
        for cited in case.evidence:
            citing.setdefault(cited, []).append(case.claim.statement)
    return [
        f"[{item.id}] ({item.passage.place}) {excerpt_for(citing[item.id], item.passage.text)}"
        for item in map(ledger.get, citing)
        if item
    ]
