"""The checker's verdict on each claim, given the passages that were found for it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from quoth.checking import Fault, Finding, check
from quoth.checking.entailment import infer
from quoth.checking.exact import language
from quoth.checking.finding import unconfirmed
from quoth.checking.review.checked import Checked
from quoth.checking.review.examiner import Examiner
from quoth.checking.review.judge import Judge
from quoth.checking.review.known import Known
from quoth.checking.review.roles import Roles
from quoth.commands.cite.outcome import Sourced
from quoth.commands.cite.statements import Statement
from quoth.commands.cite.twins import twins
from quoth.document.blocks import Block, Heading, Paragraph
from quoth.document.claims import Claim
from quoth.document.excerpts import excerpts
from quoth.document.sentence import Sentence, Verdict, plain
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.text.sentences import Bounds
from quoth.text.terms import coverage

Candidates = Sequence[tuple[Statement[Any], Sequence[Passage]]]

NOTHING = unconfirmed(Fault.UNRELATED, "No passage was found on this.")
_OPPOSED = "The source seems to say otherwise."
_AMBIGUOUS = {
    "verdict": Verdict.UNCONFIRMED,
    "reason": "The source has several such figures. See whether this is the right one.",
}
_TRIED = 3
# Shares of a claim's words, and a probability.
_NEAR, _SAME_POINT = 0.33, 0.5
_SURELY = 0.97
_REQUEST = (
    "This is my own draft, and its citations are only a search's guesses. A sentence that gives "
    "only my opinion, plan or greeting is a transition. A fact that no passage has is unconfirmed. "
    "If a passage has another figure, name or outcome for the same thing, it is contradicted."
)


async def judged(roles: Roles, candidates: Candidates) -> list[Sourced] | None:
    """Return the chat model's verdicts, or None if it could not give them."""
    known = Known(Ledger(), _REQUEST)
    blocks: list[Block] = []
    for heading, section in groupby(candidates, key=lambda each: each[0].heading):
        blocks += [Heading(plain(heading))] if heading else []
        for _, own in groupby(section, key=lambda each: each[0].piece):
            blocks.append(Paragraph(tuple(_citing(it, passages, known) for it, passages in own)))
    shown = {statement.text for statement, _ in candidates}
    before = "\n".join(it.before for it, _ in candidates if it.before and it.before not in shown)
    cases = await Judge(roles, known, "draft").judge(tuple(blocks), before)
    if cases is None:
        return None
    claims = (case for case in cases if case.claim.form != "heading")
    return [_sourced(it, case, known) for (it, _), case in zip(candidates, claims, strict=True)]


def examined(statement: Statement[Any], passages: Sequence[Passage]) -> Sourced:
    """Check on this device, one passage at a time: among several, a figure may stray.

    Each try is a chance of a false pass, so the first passage that speaks against it is the last.
    """
    known, nearest = Known(Ledger(), ""), list[Sourced]()
    for passage in passages[:_TRIED]:
        claim = Claim(sentence=_citing(statement, [passage], known))
        case = Examiner(known, recite=False).examine(claim)
        found = _sourced(statement, case, known)
        if found.standing == "supported" and _passes_a_twin(found, claim, known):
            found = found.model_copy(update={**_AMBIGUOUS, "failed": True})
        if found.standing != "unfound":
            return found
        if case.finding.publishable and _opposes(found, statement.claim):
            return found.model_copy(update={"verdict": Verdict.CONTRADICTED, "reason": _OPPOSED})
        is_near = found.passages and coverage(statement.claim, passage.with_heads()) >= _NEAR
        nearest += [found] if is_near else []
    return nearest[0] if nearest else unsourced(statement, NOTHING)


def unsourced(statement: Statement[Any], finding: Finding) -> Sourced:
    fields = finding.model_dump(include={"verdict", "reason"})
    return Sourced(text=statement.text, sources=(), failed=True, edited=False, **fields)


def _passes_a_twin(found: Sourced, claim: Claim, known: Known) -> bool:
    quoted = "\n".join(each.with_heads() for each in found.passages)
    texts = known.texts(claim.sentence.evidence)
    return any(check(twin, texts).supported for twin in twins(claim.statement, quoted))


def _opposes(found: Sourced, claim: str) -> bool:
    """The model also cries contradiction at other subjects, and at tables and other languages."""
    quoted = " ".join(each.text for each in found.passages if not each.table)
    is_english = language(claim) == language(quoted) == "en"
    is_near = is_english and coverage(claim, quoted) >= _SAME_POINT
    return is_near and infer(quoted, claim, english=True).contradiction >= _SURELY


def _citing(statement: Statement[Any], passages: Sequence[Passage], known: Known) -> Sentence:
    ids = tuple(known.ledger.add(each).id for each in passages)
    # With a colon at its end, the checker would take it for a lead-in, which asserts nothing.
    return Sentence(text=statement.claim.rstrip(":："), evidence=ids)


def _sourced(statement: Statement[Any], case: Checked, known: Known) -> Sourced:
    sentence, finding = case.sentence, case.finding
    evidence = known.evidence(sentence.evidence)
    states_a_fact = not case.passed or sentence.nature in ("stated", "reasoned", "example")
    if states_a_fact and not evidence:
        finding = NOTHING
    elif case.passed:  # Advice passes as unconfirmed. With no passage, it stated no fact.
        finding = finding.model_copy(update={"verdict": Verdict.SUPPORTED})
    elif sentence.judged and not sentence.grounds:
        evidence = evidence[: finding.verdict is Verdict.CONTRADICTED]
    elif finding.fault is Fault.UNRELATED:
        finding, evidence = NOTHING, []
    passages = tuple(_part(it, bounds) for it in evidence for bounds in excerpts(it, [sentence]))
    return Sourced(
        text=statement.text,
        sources=tuple(dict.fromkeys(each.source.url for each in passages)),
        verdict=finding.verdict,
        reason=finding.reason,
        nature=sentence.nature,
        failed=not finding.supported,
        edited=False,
        passages=passages,
        judged=sentence.judged,
    )


def _part(evidence: Evidence, bounds: Bounds) -> Passage:
    whole, (start, end) = evidence.passage, bounds
    blocks = tuple(
        it._replace(start=max(it.start, start) - start, end=min(it.end, end) - start)
        for it in whole.blocks
        if it.start < end and it.end > start
    )
    table = whole.table if any(it.kind == "row" for it in blocks) else None
    own = {"start": whole.start + start, "text": whole.text[start:end], "blocks": blocks}
    return whole.model_copy(update={**own, "table": table})
