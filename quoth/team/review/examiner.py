"""Checks a draft's claims on the device, and finds the right passage for one that lacks it."""

import re
from collections.abc import Iterator, Sequence

from quoth.checking import Fault, Finding, check
from quoth.checking.exact import exact_fault
from quoth.checking.finding import supported, unconfirmed
from quoth.checking.premise import coverage
from quoth.document.report import Calculation, Verdict
from quoth.retrieval.ledger import Ledger
from quoth.team.review import signposts, working
from quoth.team.review.claims import Checked, Claim
from quoth.team.review.links import has_url
from quoth.team.review.surroundings import readable
from quoth.text.markup import one_line

Ids = tuple[str, ...]

_RELATED = 0.4
"""The share of a claim's words that a passage needs, to be tried in place of the cited one."""
_WORTH_ADDING = 0.1
_RIVALS_TRIED = 2
_MOST_CITED = 6
_LINK = unconfirmed(Fault.LINK, "It gives a web address. References come only from citations.")


class Examiner:
    """With `recite` off, each claim is held to the citations that it has."""

    def __init__(
        self,
        ledger: Ledger,
        calculations: Sequence[Calculation],
        topic: str,
        *,
        recite: bool = True,
    ):
        self._ledger = ledger
        self._calculations = calculations
        self._topic = topic
        self._recite = recite
        self._seen: dict[tuple[Claim, int, int], Checked] = {}

    def examine(self, claim: Claim) -> Checked:
        key = (claim, len(self._ledger), len(self._calculations))
        if key not in self._seen:
            evidence, finding = self._examine(claim)
            self._seen[key] = Checked(claim=claim, evidence=evidence, finding=finding)
        return self._seen[key]

    def passages(self, ids: Sequence[str], statement: str = "") -> list[str]:
        return [readable(item.passage, statement) for item in map(self._ledger.get, ids) if item]

    def related(self, text: str) -> list[str]:
        """Return the ids of the passages that have much in common with `text`, best first."""
        shares = {item.id: coverage(text, readable(item.passage)) for item in self._ledger}
        ranked = sorted(shares, key=lambda cited: -shares[cited])
        return [cited for cited in ranked if shares[cited] >= _RELATED]

    def _examine(self, claim: Claim) -> tuple[Ids, Finding]:
        sentence = claim.sentence
        cited = self._known(sentence.evidence)
        if sentence.kind == "quote":
            return cited, self._quote(sentence.text, cited)
        if claim.form == "code":
            return self._code(sentence.text)
        if has_url(sentence.text):
            return cited, _LINK
        if sentence.kind == "judgement":
            return cited, self._judgement(sentence.text, (*cited, *claim.nearby))
        if claim.form == "label" and signposts.is_short(sentence.text):
            return cited, self._label(sentence.text, (*cited, *claim.nearby))
        if self._only_points(claim):
            return (), signposts.SIGNPOST
        return self._best(claim, cited if sentence.evidence else self._known(claim.nearby))

    def _known(self, ids: Sequence[str]) -> Ids:
        worked = {each.id for each in self._calculations}
        known = (item.id if (item := self._ledger.get(each)) else each for each in ids)
        return (*dict.fromkeys(i for i in known if i in worked or self._ledger.get(i)),)[
            :_MOST_CITED
        ]

    def _best(self, claim: Claim, cited: Ids) -> tuple[Ids, Finding]:
        first = self._against(claim, cited)
        if first[1].supported or not self._recite:
            return first
        rivals = []
        for other in self._alternatives(claim.statement, cited):
            rivals.append(self._against(claim, other))
            if rivals[-1][1].supported:
                return rivals[-1]
        # The judge may yet settle it, if the right passage is put before it.
        open_cases = (each for each in rivals if each[1].fault is Fault.UNSETTLED)
        lost = first[1].fault in (Fault.CITATION, Fault.UNRELATED)
        is_dispensable = bool(claim.introduces) and not claim.turns
        return next(open_cases, first) if lost and not is_dispensable else first

    def _alternatives(self, statement: str, cited: Ids) -> Iterator[Ids]:
        """Yield other citations that would hold more of the claim's words than its own do."""

        def share(ids: Ids) -> float:
            return coverage(statement, "\n".join(self.passages(ids)))

        own, lacking = share(cited), exact_fault(statement, self._texts(cited, statement))
        others = [each for each in self.related(statement) if each not in cited]
        options = [(each,) for each in others] + [(*cited, each) for each in others if cited]
        options += [(others[0], each) for each in others[1:] if not cited]
        options += [(*cited, each.id) for each in self._calculations if lacking]
        useful = [ids for ids in options if lacking or share(ids) >= own + _WORTH_ADDING]
        sound = [ids for ids in useful if not exact_fault(statement, self._texts(ids, statement))]
        sound.sort(key=lambda ids: _WORTH_ADDING * len(ids) - share(ids))
        yield from sound[:_RIVALS_TRIED]

    def _against(self, claim: Claim, cited: Ids) -> tuple[Ids, Finding]:
        if not cited:
            wrong = ", ".join(claim.sentence.evidence)
            reason = f"It cites {wrong}, which is no evidence." if wrong else "It cites nothing."
            return cited, unconfirmed(Fault.CITATION, reason)
        if self._worked(cited):
            return self._calculated(claim.statement, cited)
        return cited, check(claim.statement, self.passages(cited, claim.statement))

    def _worked(self, ids: Sequence[str]) -> list[Calculation]:
        return [each for each in self._calculations if each.id in ids]

    def _texts(self, ids: Sequence[str], statement: str = "") -> list[str]:
        return [*self.passages(ids, statement), *map(working.as_passage, self._worked(ids))]

    def _calculated(self, statement: str, cited: Ids) -> tuple[Ids, Finding]:
        given = [self._topic]
        # Last first, because a working may take its input from an earlier one.
        for at, calculation in reversed(list(enumerate(self._calculations))):
            earlier = [each.id for each in self._calculations[:at]]
            for number in working.inputs_of(calculation) if calculation.id in cited else ():
                places = [*filter(self._ledger.get, cited), *earlier, *self.related(statement)]
                origin = [i for i in places if working.gives(self._texts([i])[0], number)][:1]
                if not origin and not working.gives(self._topic, number):
                    reason = f"Its working starts from {number}, which is not in the source."
                    return cited, unconfirmed(Fault.NUMBER, reason)
                cited = (*dict.fromkeys((*cited, *origin)),)
        finding = check(statement, [*self._texts(cited, statement), *given])
        fits = coverage(statement, "\n".join((*self.passages(cited), *given))) >= _RELATED
        if finding.supported or (finding.fault is Fault.UNSETTLED and fits):
            return cited, supported(f"Calculated: {working.shown_working(self._worked(cited))}.")
        return cited, finding

    def _quote(self, text: str, cited: Ids) -> Finding:
        if any(one_line(text) in one_line(passage) for passage in self.passages(cited)):
            return supported("These are the source's own words.")
        return unconfirmed(Fault.QUOTATION, "The source does not have these words.")

    def _code(self, code: str) -> tuple[Ids, Finding]:
        """Code is supported only line for line, because one changed character changes it."""
        texts = {item.id: item.passage.text for item in self._ledger}
        lines = [one_line(line) for line in code.splitlines() if line.strip()]
        held = {i: sum(_has_line(text, line) for line in lines) for i, text in texts.items()}
        ranked = sorted(texts, key=lambda i: -held[i])
        homes = [next((i for i in ranked if _has_line(texts[i], line)), "") for line in lines]
        if all(homes):
            return (*dict.fromkeys(homes),), supported("The source has each line of this code.")
        cited = (*dict.fromkeys((*filter(None, homes), *self.related(code)[:1])),)
        reason = "The source does not have this code line for line."
        return cited, self._smuggled(code, cited) or unconfirmed(Fault.WORDING, reason)

    def _judgement(self, text: str, ids: Ids) -> Finding:
        reason = "This is the writer's judgement, not a source's."
        return self._smuggled(text, ids) or Finding(verdict=Verdict.UNCONFIRMED, reason=reason)

    def _label(self, text: str, ids: Ids) -> Finding:
        if not ids:
            ids = (*self.related(text),)
        return self._smuggled(text, ids) or signposts.ROW_LABEL

    def _only_points(self, claim: Claim) -> bool:
        text = signposts.without_turn(claim.sentence.text) if claim.turns else claim.sentence.text
        passages = self.passages(self._known(claim.introduces), text)
        if not passages or not signposts.only_points(text, [*passages, self._topic]):
            return False
        # Even the source's words can be put together into a falsehood.
        faults = (Fault.CONTRADICTION, Fault.WORDING)
        return signposts.is_short(text, 2) or check(text, passages).fault not in faults

    def _smuggled(self, text: str, ids: Ids) -> Finding | None:
        fault = exact_fault(text, [*self._texts(ids), self._topic])
        return fault if fault and not fault.publishable else None


def _has_line(passage: str, line: str) -> bool:
    """The start of a command is another command: `rm -r /` is not `rm -r /tmp`."""
    code = r"\s+".join(map(re.escape, line.split()))
    end = r"[ \t\r]*$|\s+(?:#|//|-- )|[`\"”。，]|[.,](?:\s|$)"
    return bool(re.search(rf"(?<![\w/.-]){code}(?={end})", passage, re.MULTILINE))
