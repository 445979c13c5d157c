"""What a document asserts and what each assertion cites, as `verify` wants it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from quoth.document.report import Sentence
from quoth.publish.document import (
    Block,
    Code,
    Heading,
    Line,
    Listing,
    Paragraph,
    Standing,
    Statement,
    Table,
    leaves_of,
    statements_of,
    text_of,
)
from quoth.publish.reader.footnotes import url_in
from quoth.publish.reader.syntax import heads_references

_NAMES_SOURCES = re.compile(
    r"source|ref|link|cit|url|doc|evidence|quelle|fuente|fonte|источник|来源|链接|出[处典]|출처|^$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reference:
    label: str
    url: str | None
    """None for a calculation, or for a footnote that is missing or has no link."""
    quotes: tuple[str, ...] = ()
    """As the footnote now has them, with single spaces."""
    id: str | None = None
    """The record's evidence or calculation, while the footnote still names its source."""


@dataclass(frozen=True)
class Claim:
    text: str
    references: tuple[Reference, ...]
    standing: Standing
    sentence: Sentence | None
    """The record's, if the user has not changed it."""
    heads: tuple[str, ...] = ()
    """For a table's cell, the heads of its row and column."""
    form: Literal["prose", "cell", "label", "code"] = "prose"
    """A label only names its row, or the source of its row."""
    row: tuple[Reference, ...] = ()
    """All that its row cites."""
    above: str = ""
    """For the first sentence of a list's item, the sentence just above the list."""

    @property
    def context(self) -> str:
        return ", ".join(self.heads)


def claims_of(blocks: Iterable[Block], references: Mapping[int, Reference]) -> Iterator[Claim]:
    listing_references, blocks = False, list(blocks)
    above = dict(_lead_ins(blocks))
    for block in leaves_of(blocks):
        if isinstance(block, Heading):
            listing_references = heads_references(text_of(block.line))
        if isinstance(block, Table) and not listing_references:
            yield from _claims((it for cell in block.header for it in cell), references)
            yield from (it for row in block.rows for it in _row(row, block.header, references))
        elif isinstance(block, Code):
            claims = _claims([block.statement], references)
            yield from (replace(it, form="code") for it in claims)
        else:
            statements = statements_of([block])
            own = (it for it in statements if not listing_references or it.sentence or it.citations)
            claims = _claims(own, references)
            yield from (replace(it, above=above.get(id(block), "")) for it in claims[:1])
            yield from claims[1:]


def _lead_ins(blocks: Sequence[Block]) -> Iterator[tuple[int, str]]:
    """Yield the identity of each item's first block, and the sentence above its list."""
    for before, block in pairwise(blocks):
        if isinstance(before, Paragraph) and isinstance(block, Listing):
            text = _with_backticks(before.line[-1:]).strip()
            yield from ((id(item[0]), text) for item in block.items if item)
    for block in blocks:
        for item in block.items if isinstance(block, Listing) else ():
            yield from _lead_ins(item)


def _claims(statements: Iterable[Statement], references: Mapping[int, Reference]) -> list[Claim]:
    return [
        Claim(
            it.sentence.text if it.sentence else _with_backticks([it]),
            (*(references[number] for number in it.citations), *_links(it)),
            it.standing,
            it.sentence,
        )
        for it in statements
        if it.standing
    ]


def _row(
    row: tuple[Line, ...], header: tuple[Line, ...], references: Mapping[int, Reference]
) -> Iterator[Claim]:
    cells = [_claims(cell, references) for cell in row]
    cited = (*dict.fromkeys(it for cell in cells for claim in cell for it in claim.references),)
    subject = " ".join(claim.text for claim in cells[0])
    for at, (cell, column) in enumerate(zip(cells, header, strict=True)):
        heads = tuple(filter(None, [subject, _with_backticks(column)])) if at else ()
        names_row = not at and len(cell) == 1 and any(cells[1:])
        is_link = all(span.url for statement in row[at] for span in statement.spans)
        is_link &= bool(_NAMES_SOURCES.search(text_of(column)))
        for claim in cell:
            is_label = names_row or (is_link and not any(map(str.isdigit, claim.text)))
            yield replace(claim, heads=heads, form="label" if is_label else "cell", row=cited)


def _links(statement: Statement) -> list[Reference]:
    linked = {url_in([span]): span.text for span in statement.spans if span.url}
    return [Reference(text, url) for url, text in linked.items()]


def _with_backticks(line: Iterable[Statement]) -> str:
    return " ".join(
        "".join(f"`{span.text}`" if span.code else span.text for span in it.spans) for it in line
    )
