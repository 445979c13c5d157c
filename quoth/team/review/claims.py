"""What each sentence of a draft asserts, given the place where it stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from quoth.checking import Fault, Finding
from quoth.checking.finding import CONFLICT, SEEMING_CONFLICT
from quoth.document.report import Line, Part, Sentence, sentences_of
from quoth.records import Record
from quoth.team.review import signposts

_LABELLED = re.compile(r"[^:：.。]{1,60}(?:: |：)\S")


class Claim(Record):
    sentence: Sentence
    form: Literal["prose", "cell", "label", "code"] = "prose"
    """A label is the first cell of a row, where it only names what the row is about."""
    frame: str = ""
    """A cell's row and column, without which it says nothing."""
    nearby: tuple[str, ...] = ()
    """What the rest of its row or draft cites."""
    lead_in: str = ""
    """What turns a list's item into its opposite, such as "Avoid the following:"."""
    introduces: tuple[str, ...] = ()
    """For what may be a mere label or lead-in, the citations of the sentences after it."""
    turns: bool = False
    """Whether it is the `lead_in` of items, and so is checked with them."""

    @property
    def statement(self) -> str:
        if self.lead_in:
            return signposts.as_governed(self.lead_in, self.sentence.text)
        return f"{self.frame}: {self.sentence.text}" if self.frame else self.sentence.text


class Checked(Record):
    """A claim, the evidence that it turned out to rest on, and how it fared."""

    claim: Claim
    evidence: tuple[str, ...]
    finding: Finding

    @property
    def is_open(self) -> bool:
        """The entailment model misreads clipped words, so there its objection is not final."""
        claim, fault = self.claim, self.finding.fault
        if claim.lead_in and fault in (Fault.WORDING, Fault.CONTRADICTION):
            return True
        is_clipped = claim.form == "cell" or bool(_LABELLED.match(claim.sentence.text))
        misread = self.finding.reason.startswith((CONFLICT, SEEMING_CONFLICT))
        return (is_clipped and misread) or fault is Fault.UNSETTLED

    @property
    def sentence(self) -> Sentence:
        verdict, reason = self.finding.verdict, self.finding.reason
        update = {"evidence": self.evidence, "verdict": verdict, "reason": reason}
        return self.claim.sentence.model_copy(update=update)


def claims_of(parts: Iterable[Part]) -> Iterator[Claim]:
    """Yield one claim for each sentence, in the order of `sentences_of`."""
    parts = list(parts)
    cited = _cited(sentences_of(parts))
    for at, part in enumerate(parts):
        if part.kind == "table":
            yield from (claim for row in part.rows for claim in _row(row, part.columns))
        elif part.kind == "code":
            yield from (Claim(sentence=each, form="code") for each in sentences_of([part]))
        else:
            lead_in, turning = _lead_in(parts, at), _turning(parts, at + 1)
            for number, line in enumerate(part.lines, start=1):
                below = sentences_of(parts[at + 1 : at + 2])
                later = sentences_of([part.model_copy(update={"lines": part.lines[number:]})])
                for claim in _line(line, lead_in, (*later,) or (*below,), cited):
                    turns = claim.sentence.text == turning
                    yield claim.model_copy(update={"turns": True}) if turns else claim


def _turning(parts: Sequence[Part], at: int) -> str:
    """Return the sentence just above a list, if it governs an item."""
    lead_in = _lead_in(parts, at) if at < len(parts) else ""
    items = (line[0].text for line in parts[at].lines if line) if lead_in else ()
    return lead_in if any(signposts.governs(lead_in, item) for item in items) else ""


def _lead_in(parts: Sequence[Part], at: int) -> str:
    """Return the sentence just above a list."""
    if not at or parts[at].kind not in ("bullets", "steps") or parts[at].heading:
        return ""
    return "".join(each.text for each in [*sentences_of([parts[at - 1]])][-1:])


def _line(line: Line, lead_in: str, below: Line, cited: tuple[str, ...]) -> Iterator[Claim]:
    for at, sentence in enumerate(line):
        ahead = line[at + 1 :] or below
        placed = not at or signposts.is_lead_in(sentence.text)
        if sentence.kind != "claim":
            yield Claim(sentence=sentence, nearby=cited if sentence.kind == "judgement" else ())
        elif not at and signposts.governs(lead_in, sentence.text):
            yield Claim(sentence=sentence, lead_in=lead_in)
        elif placed and not sentence.evidence and signposts.may_point(sentence.text):
            # An uncited item among other items is one of them, and names none.
            points = line[at + 1 :] or signposts.is_lead_in(sentence.text)
            yield Claim(sentence=sentence, introduces=_cited(ahead) if points else ())
        else:
            yield Claim(sentence=sentence)


def _row(row: tuple[Line, ...], columns: tuple[str, ...]) -> Iterator[Claim]:
    nearby = _cited(sentence for cell in row for sentence in cell)
    subject = " ".join(sentence.text for sentence in row[0])
    is_label = len(row[0]) == 1 and any(row[1:])
    for sentence in row[0]:
        yield Claim(sentence=sentence, form="label" if is_label else "cell", nearby=nearby)
    for cell, column in zip(row[1:], columns[1:], strict=False):
        frame = ": ".join(filter(None, (subject, column)))
        yield from (Claim(sentence=each, form="cell", frame=frame, nearby=nearby) for each in cell)


def _cited(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cited for sentence in sentences for cited in sentence.evidence))
