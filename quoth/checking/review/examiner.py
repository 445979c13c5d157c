"""Checks a draft's claims with no chat model, and finds the passage for one that lacks it."""

import re
from collections.abc import Iterator, Sequence

from quoth.checking import check
from quoth.checking.finding import Fault, Finding, supported, unconfirmed
from quoth.checking.review.checked import Checked, allowed, checked
from quoth.checking.review.known import MOST_CITED, Ids, Known
from quoth.checking.review.rules import ExactRules, code_fault
from quoth.document.claims import Claim, is_lead_in
from quoth.text.markup import one_line
from quoth.text.terms import coverage

_WORTH_ADDING = 0.1
_RIVALS_TRIED = 2
_FRAME_BYTES = 30
_FRAME = supported("It only names what follows, which is checked.")
_BARE_FRAME = unconfirmed(Fault.UNSETTLED, "Nothing that it names is supported.")
_WORKED = unconfirmed(Fault.UNSETTLED, "Its arithmetic holds, but its meaning was not confirmed.")


class Examiner:
    """With `recite` off, each claim is held to the citations that it has."""

    def __init__(self, known: Known, *, recite: bool = True):
        self._known = known
        self._recite = recite

    def examine_all(self, claims: Sequence[Claim]) -> list[Checked]:
        """A label or a lead-in is read with what it names, and so stands or falls with that."""
        cases = {claim: self.examine(claim) for claim in claims}
        sound = [case for case in cases.values() if case.sentence.is_grounded]
        return [
            checked(claim, _BARE_FRAME, evidence=())
            if cases[claim].finding is _FRAME and not self._frames(claim, sound)
            else cases[claim]
            for claim in claims
        ]

    def _frames(self, frame: Claim, sound: Sequence[Checked]) -> bool:
        """More than a few words may assert something of their own, which must then be there."""
        text = frame.sentence.text
        named = [it.sentence for it in sound if text in (it.claim.lead_in, *it.claim.heads[:1])]
        if frame.form == "heading" or not named:
            return frame.form == "heading"
        cited = self._known.ids(name for sentence in named for name in sentence.evidence)
        is_short = frame.form == "label" or len(text.encode(errors="replace")) <= _FRAME_BYTES
        return is_short or check(text, self._known.texts(cited)).supported

    def examine(self, claim: Claim) -> Checked:
        sentence, known = claim.sentence, self._known
        cited = known.ids(claim.cited)[:MOST_CITED]
        if claim.form == "heading":
            return checked(claim, _FRAME)
        if sentence.kind == "quote":
            return checked(claim, self._quote(sentence.text, cited), evidence=cited)
        if claim.form == "code":
            cited, finding = self._code(sentence.text)
            return checked(claim, finding, evidence=cited, nature="example")
        is_frame = claim.form == "label" or (is_lead_in(sentence.text) and not sentence.evidence)
        if is_frame or sentence.standing in ("judgement", "background"):
            fault = ExactRules(sentence.text, known, known.everything).fault()
            if is_frame and not fault:
                return checked(claim, _FRAME, evidence=(), nature="transition")
            return checked(claim, fault or allowed("No source vouches for this."))
        cited, finding = self._best(claim, cited)
        return checked(claim, finding, evidence=cited)

    def _best(self, claim: Claim, cited: Ids) -> tuple[Ids, Finding]:
        first = self._against(claim, cited)
        if first.supported or not self._recite:
            return cited, first
        for other in self._alternatives(claim, cited):
            if (finding := self._against(claim, other)).supported:
                return other, finding
        return cited, first

    def _alternatives(self, claim: Claim, cited: Ids) -> Iterator[Ids]:
        """Yield other citations that would hold more of the claim than its own do."""
        known, statement = self._known, claim.statement

        def share(ids: Ids) -> float:
            return coverage(statement, "\n".join(known.texts(ids)))

        def is_exact(ids: Ids) -> bool:
            return ExactRules(statement, known, ids).fault() is None

        least = share(cited) + _WORTH_ADDING if is_exact(cited) else 0
        others = [each for each in known.related(statement) if each not in cited]
        options = [(each,) for each in others] + [(*cited, each) for each in others if cited]
        options += [(others[0], each) for each in others[1:] if not cited]
        useful = [ids for ids in options if share(ids) >= least and is_exact(ids)]
        yield from sorted(useful, key=lambda ids: _WORTH_ADDING * len(ids) - share(ids))[
            :_RIVALS_TRIED
        ]

    def _against(self, claim: Claim, cited: Ids) -> Finding:
        known = self._known
        rules = ExactRules(claim.sentence.text, known, cited)
        if not (texts := known.texts(cited)):
            wrong = ", ".join(claim.sentence.evidence)
            reason = f"It cites {wrong}, which is no evidence." if wrong else "It cites nothing."
            return unconfirmed(Fault.CITATION, reason)
        if rules.working:
            return rules.fault() or _WORKED
        return rules.address_fault() or check(claim.statement, texts)

    def _quote(self, text: str, cited: Ids) -> Finding:
        if any(one_line(text) in one_line(passage) for passage in self._known.texts(cited)):
            return supported("These are the source's own words.")
        return unconfirmed(Fault.QUOTATION, "The source does not have these words.")

    def _code(self, code: str) -> tuple[Ids, Finding]:
        """Code is supported only line for line, because one changed character changes it."""
        texts = {item.id: item.passage.text for item in self._known.ledger}
        lines = [one_line(line) for line in code.splitlines() if line.strip()]
        held = {i: sum(_has_line(text, line) for line in lines) for i, text in texts.items()}
        ranked = sorted(texts, key=lambda i: -held[i])
        homes = [next((i for i in ranked if _has_line(texts[i], line)), "") for line in lines]
        if all(homes):
            return (*dict.fromkeys(homes),), supported("The source has each line of this code.")
        cited = (*dict.fromkeys((*filter(None, homes), *self._known.related(code)[:1])),)
        reason = "The source does not have this code line for line."
        return cited, code_fault(code, self._known) or unconfirmed(Fault.WORDING, reason)


def _has_line(passage: str, line: str) -> bool:
    """The start of a command is another command: `rm -r /` is not `rm -r /tmp`."""
    code = r"\s+".join(map(re.escape, line.split()))
    end = r"[ \t\r]*$|\s+(?:#|//|-- )|[`\"”。，]|[.,](?:\s|$)"
    return bool(re.search(rf"(?<![\w/.-]){code}(?={end})", passage, re.MULTILINE))
