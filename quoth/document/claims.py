"""What each sentence asserts, given the place where it stands."""

from collections.abc import Iterable, Iterator
from typing import Literal

from quoth.document.blocks import Aside, Block, Code, Heading, Listing, Paragraph, Table
from quoth.document.sentence import Line, Sentence
from quoth.records import Record


class Claim(Record):
    sentence: Sentence
    form: Literal["prose", "cell", "label", "code", "heading"] = "prose"
    """A label is the first cell of a row, where it only names what the row is about."""
    heads: tuple[str, ...] = ()
    """A cell's row and column, without which it says nothing."""
    lead_in: str = ""
    """The words above an item's list, which can turn it into its opposite: "Avoid these:"."""
    under: tuple[str, ...] = ()
    """The lead-ins of all the lists or code that it stands in. It falls with any of them."""
    beside: Line = ()
    """All of its row or paragraph. Writers often cite once for the whole."""

    @property
    def statement(self) -> str:
        text = ": ".join((*self.heads, self.sentence.text))
        return f"{self.lead_in} {text}" if self.lead_in else text

    @property
    def only_names(self) -> bool:
        """Whether it is a heading or a label, or a bold lead-in that serves as one."""
        sentence = self.sentence
        is_bold = all(span.strong for span in sentence.spans) and is_lead_in(sentence.text)
        asserts = sentence.evidence or sentence.text.endswith((".", "。"))
        return self.form == "heading" or (not asserts and (self.form == "label" or is_bold))

    @property
    def cited(self) -> tuple[str, ...]:
        """Its own evidence, or else that which stands beside it."""
        nearby = (name for sentence in self.beside for name in sentence.evidence)
        return self.sentence.evidence or tuple(dict.fromkeys(nearby))


def claims_of(blocks: Iterable[Block], lead_in: str = "") -> Iterator[Claim]:
    """Yield one claim for each of `all_text`, in its order."""
    above = ""
    for block in blocks:
        match block:
            case Heading(line):
                yield from _line(line)
            case Paragraph(line):
                yield from _line(line, lead_in)
            case Aside(inner):
                yield from claims_of(inner)
            case Listing(items):
                yield from (_under(it, above) for item in items for it in claims_of(item, above))
            case Table(header, rows):
                yield from (claim for cell in header for claim in _line(cell))
                yield from (claim for row in rows for claim in _row(row, header))
            case Code(sentence):
                yield _under(Claim(sentence=sentence, form="code"), above)
        last = block.line[-1].text if isinstance(block, Paragraph) and block.line else ""
        above, lead_in = last if is_lead_in(last) else "", ""


def is_lead_in(text: str) -> bool:
    return text.endswith((":", "："))


def _under(claim: Claim, lead_in: str) -> Claim:
    return claim.model_copy(update={"under": (lead_in, *claim.under)}) if lead_in else claim


def _line(line: Line, lead_in: str = "") -> Iterator[Claim]:
    for at, sentence in enumerate(line):
        if sentence.kind == "wording":
            yield Claim(sentence=sentence, form="heading")
        else:
            yield Claim(sentence=sentence, lead_in="" if at else lead_in, beside=line)


def _row(row: tuple[Line, ...], header: tuple[Line, ...]) -> Iterator[Claim]:
    beside = tuple(sentence for cell in row for sentence in cell)
    is_label = len(row[0]) == 1 and any(row[1:])
    for sentence in row[0]:
        yield Claim(sentence=sentence, form="label" if is_label else "cell", beside=beside)
    for cell, column in zip(row[1:], header[1:], strict=False):
        heads = tuple(" ".join(each.text for each in head) for head in (row[0], column) if head)
        yield from (Claim(sentence=it, form="cell", heads=heads, beside=beside) for it in cell)
