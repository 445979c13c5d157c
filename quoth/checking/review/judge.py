"""The chat model decides what a sentence means. It must point to the words that carry it."""

import asyncio
from collections.abc import Sequence

from quoth.agent.budget import count_tokens
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.checking.figures import Figure
from quoth.checking.finding import Fault, Finding, contradicted, supported, unconfirmed
from quoth.checking.review.checked import Checked, allowed, checked
from quoth.checking.review.known import MOST_CITED, Ids, Known
from quoth.checking.review.roles import Roles
from quoth.checking.review.rules import ExactRules, code_fault
from quoth.checking.review.rulings import Parts, Ruling, read_rulings
from quoth.document.blocks import Blocks
from quoth.document.claims import Claim, claims_of
from quoth.errors import ToolError
from quoth.prompts import show_draft, show_evidence
from quoth.records.documents import Evidence
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage

_TOKENS_A_VERDICT = 50
_SPARE_TOKENS = 300
_CARD_TOKENS = 800
_REQUEST_CHARACTERS = 2000
_WELL_CITED = 0.3
"""With less of its words in what it cites, a claim may have cited the wrong passage."""
_PASSED = {
    "supported": supported("The chat model found all of this in the source."),
    "reasoned": supported("The chat model found that this follows from the sources."),
    "example": supported("The chat model found what this relies on in the sources."),
    "transition": supported("It asserts nothing of its own."),
    "missing": supported("It says what the sources lack."),
    "advice": allowed("This is the writer's advice. No passage goes against it."),
    "background": allowed("No source vouches for this."),
}


class Judge:
    def __init__(self, roles: Roles, known: Known, assignment: str):
        self._roles = roles
        self._known = known
        self._assignment = assignment

    async def judge(self, blocks: Blocks, before: str = "") -> list[Checked] | None:
        """Return how each of the blocks' claims fared, or None if the model could not say."""
        claims = list(claims_of(blocks))
        shown = self._known.evidence(await asyncio.to_thread(self._to_show, claims))
        parts = {item.id: sentence_spans(item.passage.text) for item in shown}
        prompt = await asyncio.to_thread(self._prompt, blocks, before, claims, shown, parts)
        max_output = _SPARE_TOKENS + _TOKENS_A_VERDICT * len(claims)
        # A passage that was cut to fit might have lost the very exception that matters.
        needed = count_tokens(prompt) + _CARD_TOKENS + max_output
        if needed > await self._roles.context_tokens("checker"):
            return None
        tools = [_verdicts_tool(claims, parts)]
        task = Task("checker", self._assignment, prompt, tools, writing=True, max_output=max_output)
        rulings: dict[int, Ruling] | None = (await self._roles.work(task)).handoff
        if rulings is None:
            return None
        cases = (
            self._case(claim, rulings.get(number, Ruling("transition")), tuple(parts))
            for number, claim in enumerate(claims, start=1)
        )
        return await asyncio.to_thread(list, cases)

    def _to_show(self, claims: Sequence[Claim]) -> Ids:
        """Return what the claims cite, and a likely passage for one that seems to lack it."""
        known = self._known
        ids = known.ids(name for claim in claims for name in claim.cited)
        for claim in (each for each in claims if not each.only_names):
            text, lacking = claim.sentence.text, self._lacking(claim, ids)
            others = [each for each in known.related(claim.statement) if each not in ids]
            if lacking:
                others += known.before(known.ids(claim.cited))
                ids += tuple(it for it in others if self._lacking(claim, (*ids, it)) != lacking)[:1]
            elif claim.form == "code" or coverage(text, "\n".join(known.texts(ids))) < _WELL_CITED:
                ids += tuple(others[:2])
        return ids

    def _lacking(self, claim: Claim, ids: Ids) -> list[str]:
        text = "" if claim.form == "code" else claim.sentence.text
        return ExactRules(text, self._known, ids).unsourced_text

    def _prompt(
        self,
        blocks: Blocks,
        before: str,
        claims: Sequence[Claim],
        shown: Sequence[Evidence],
        parts: Parts,
    ) -> str:
        known = self._known
        cited = known.ids(name for claim in claims for name in claim.cited)
        worked = (
            f"[{it.id}] {it.expression} = {it.result}"
            for it in known.calculations
            if it.id in cited
        )
        lacking = (
            f"<{number}> {', '.join(figures)}"
            for number, claim in enumerate(claims, start=1)
            if claim.form != "heading" and (figures := self._lacking(claim, (*parts, *cited)))
        )
        pieces = {
            "Request (R)": known.request[:_REQUEST_CHARACTERS],
            "Passages": "\n".join((show_evidence(shown, lambda it: _numbered(it, parts)), *worked)),
            "Just before, in the report": before,
            "Check": show_draft(blocks, numbered=True),
            "Figures that need arithmetic, or are faults": "; ".join(lacking),
        }
        return "\n\n".join(f"{name}:\n{text}" for name, text in pieces.items() if text.strip())

    def _case(self, claim: Claim, ruling: Ruling, shown: Ids) -> Checked:
        """Code has the last word on what is exact."""
        known, word = self._known, ruling.word
        pointed = tuple(dict.fromkeys(ground.evidence for ground in ruling.grounds))[:MOST_CITED]
        fields = {"judged": True, "grounds": ruling.grounds}
        if finding := _objection(claim, ruling):
            cited = pointed or known.ids(claim.cited)
            fault = self._exact_fault(claim, shown) if finding.publishable else None
            # The editor gets the judge's reason, but the sentence may not stand even with a mark.
            finding = finding.model_copy(update={"fault": fault.fault}) if fault else finding
            return checked(claim, finding, evidence=cited, **fields)
        cited, finding = self._with_figures(claim, ruling, pointed, shown), _PASSED[word]
        fields |= {"evidence": cited, "nature": "stated" if word == "supported" else word}
        if claim.form == "code":
            return checked(claim, code_fault(claim.sentence.text, known) or finding, **fields)
        if claim.form == "heading":
            return checked(claim, finding)
        if word in ("transition", "missing") or (claim.form == "label" and word == "supported"):
            rules = ExactRules(claim.sentence.text, known, known.everything, ruling.working)
            fields |= {
                "evidence": (),
                "grounds": (),
                "nature": word if word == "missing" else "transition",
            }
            # What was not found may be named by its year or its number, but has no amount.
            is_bare = not any(isinstance(it, Figure) and it.unit for it in rules.unsourced)
            fault = rules.address_fault() if word == "missing" and is_bare else rules.fault()
            return checked(claim, fault or finding, **fields)
        rules = ExactRules(claim.sentence.text, known, cited, ruling.working)
        # Advice that cites nothing quotes nobody: its quotation marks hold words to say or send.
        if fault := rules.fault(quotes=bool(cited) or word != "advice"):
            return checked(claim, fault, evidence=cited, judged=True)
        fields |= {"kind": "judgement"} if word == "advice" else {}
        return checked(claim, finding, working=rules.working, **fields)

    def _exact_fault(self, claim: Claim, shown: Ids) -> Finding | None:
        if claim.form == "code":
            return code_fault(claim.sentence.text, self._known)
        return ExactRules(claim.sentence.text, self._known, (*shown, *claim.cited)).fault()

    def _with_figures(self, claim: Claim, ruling: Ruling, pointed: Ids, shown: Ids) -> Ids:
        """Add the passage from which a figure comes, if the judge pointed past it."""
        known = self._known

        def lacking(ids: Ids) -> int:
            return len(ExactRules(claim.sentence.text, known, ids, ruling.working).unsourced)

        cited = (*pointed, *(it.id for it in known.calculations if it.id in claim.cited))
        for other in dict.fromkeys((*known.ids(claim.cited), *shown)):
            if claim.form != "code" and 0 < lacking(cited) > lacking((*cited, other)):
                cited += (other,)
        return cited


def _objection(claim: Claim, ruling: Ruling) -> Finding | None:
    if ruling.word == "contradicted":
        return contradicted(Fault.CONTRADICTION, ruling.reason or "The source says otherwise.")
    if ruling.word == "unconfirmed":
        return unconfirmed(Fault.UNSETTLED, ruling.reason or "Not all of it is in the source.")
    if ruling.word == "background" and claim.sentence.nature != "background":
        return unconfirmed(Fault.UNSETTLED, "No passage says this.")
    return None


def _numbered(item: Evidence, parts: Parts) -> str:
    text, bounds = item.passage.text, parts[item.id]
    ends = [start for start, _ in bounds[1:]] + [len(text)]
    pieces = enumerate(zip(bounds, ends, strict=False), start=1)
    return "".join(f"{{{number}}}{text[start:end]}" for number, ((start, _), end) in pieces)


def _verdicts_tool(claims: Sequence[Claim], parts: Parts) -> Tool:
    def submit_verdicts(verdicts: list[str]) -> dict[int, Ruling]:
        """Give a line for each <number> or range: the parts of passages that carry it (E3.2 is
        {2} of E3; R is the request), then its verdict. A ## heading or a table's head needs one
        only if it is wrong.
        "1 E3.2 E5.1-3 supported": they say all of it.
        "2 E3.2 R reasoned = (80-50)/50; 2020-03-01 + 8 weeks": it follows from them. Give the
        arithmetic that yields each figure or date that they lack, even a supposed one.
        "3 advice": a recommendation that none opposes. Point only for a fact that it states, such
        as a symptom or a deadline, and if they lack that fact it is unconfirmed.
        "4 E2.1 example": code whose options and functions they have, everyday ones aside.
        "5-7 transition": it asserts nothing beyond the sentences around it.
        "8 missing": it says what the sources lack.
        "9 background": marked [B], and not opposed.
        "10 E3.2 contradicted: why" or "10 unconfirmed: what is added or lost".
        """
        rulings = read_rulings(verdicts, parts)
        needed = (n for n, it in enumerate(claims, start=1) if not it.only_names)
        if unruled := [str(number) for number in needed if number not in rulings]:
            raise ToolError(f"There is no verdict on {', '.join(unruled)}. Give them all again.")
        return rulings

    return Tool.of(submit_verdicts, final=True)
