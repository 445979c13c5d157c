"""The tree of blocks that a draft, a stored report and a page are all made of."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from quoth.document.sentence import Line, Sentence

ChartKind = Literal["line", "bar"]


@dataclass(frozen=True)
class Heading:
    line: Line
    level: int = 2
    kind: Literal["heading"] = "heading"


@dataclass(frozen=True)
class Paragraph:
    line: Line
    role: Literal["text", "byline", "small"] = "text"
    kind: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True)
class Aside:
    blocks: tuple["Block", ...]
    role: Literal["quote", "notice", "judgement"] = "quote"
    kind: Literal["aside"] = "aside"


@dataclass(frozen=True)
class Listing:
    items: tuple[tuple["Block", ...], ...]
    start: int | None = None
    """The first item's number, or None for bullets."""
    kind: Literal["listing"] = "listing"


@dataclass(frozen=True)
class Table:
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    chart: ChartKind | None = None
    """Set if its figures are to be drawn too."""
    kind: Literal["table"] = "table"


@dataclass(frozen=True)
class Code:
    sentence: Sentence
    language: str = ""
    kind: Literal["code"] = "code"


Block = Annotated[Heading | Paragraph | Aside | Listing | Table | Code, Field(discriminator="kind")]
Blocks = tuple[Block, ...]


def bullets(lines: Iterable[Line], start: int | None = None) -> Listing:
    return Listing(tuple((Paragraph(line),) for line in lines if line), start)


def leaves_of(blocks: Iterable[Block]) -> Iterator[Heading | Paragraph | Table | Code]:
    """Yield the blocks that hold text, however deep in lists and asides they are."""
    for block in blocks:
        match block:
            case Aside(inner):
                yield from leaves_of(inner)
            case Listing(items):
                yield from leaves_of(inner for item in items for inner in item)
            case _:
                yield block


def paragraphs_of(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    return (block for block in leaves_of(blocks) if isinstance(block, Paragraph))


def all_text(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """Yield every sentence in reading order, with headings and other wording."""
    for block in leaves_of(blocks):
        match block:
            case Heading(line) | Paragraph(line):
                yield from line
            case Table(header, rows):
                yield from (it for row in (header, *rows) for cell in row for it in cell)
            case Code(sentence):
                yield sentence


def sentences_of(blocks: Iterable[Block]) -> Iterator[Sentence]:
    return (each for each in all_text(blocks) if each.kind != "wording")


Revise = Callable[[Sentence], Iterable[Sentence]]


def revised(blocks: Iterable[Block], revise: Revise) -> Blocks:
    """Put in the place of each of `all_text` what `revise` gives. What is left empty goes."""
    return tuple(filter(None, [_revised(block, revise) for block in blocks]))


def _revised(block: Block, revise: Revise) -> Block | None:
    def line(old: Line) -> Line:
        return tuple(new for sentence in old for new in revise(sentence))

    match block:
        case Heading() | Paragraph():
            return replace(block, line=kept) if (kept := line(block.line)) else None
        case Aside():
            return (
                replace(block, blocks=inner) if (inner := revised(block.blocks, revise)) else None
            )
        case Listing():
            items = tuple(filter(None, [revised(item, revise) for item in block.items]))
            return replace(block, items=items) if items else None
        case Table():
            header = tuple(map(line, block.header))
            rows = tuple(filter(_says_something, [tuple(map(line, row)) for row in block.rows]))
            return replace(block, header=header, rows=rows) if rows else None
        case Code():
            return next((replace(block, sentence=it) for it in line((block.sentence,))), None)


def _says_something(row: tuple[Line, ...]) -> bool:
    """A row says nothing once its label, or all that followed its label, has been removed."""
    label, *cells = ([each.nature == "removed" for each in cell] for cell in row)
    is_emptied = any(map(any, cells)) and all(map(all, cells))
    return any(row) and not is_emptied and not (label and all(label))


def without_bare_headings(blocks: Iterable[Block]) -> Blocks:
    """Leave out each heading that has nothing under it."""
    kept: list[Block] = []
    for block in reversed(list(blocks)):
        below = kept[-1] if kept else Heading((), 0)
        ends = (
            isinstance(below, Heading) and isinstance(block, Heading) and below.level <= block.level
        )
        kept += [] if ends else [block]
    return tuple(reversed(kept))
