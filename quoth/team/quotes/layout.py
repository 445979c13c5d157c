"""Setting a source's words out as they stood: paragraphs, lists, code and tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from quoth.document.blocks import (
    Aside,
    Block,
    Blocks,
    Code,
    Listing,
    Paragraph,
    Table,
    bullets,
    sentences_of,
)
from quoth.document.sentence import Line, Sentence, Span, Verdict, from_spans, plain
from quoth.records.documents import Passage, Source, names_in
from quoth.team.quotes.excerpts import Excerpt, caption_of
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage

_MAX_NAME_CHARACTERS = 80
_NUMBERING = re.compile(r"^(?:[A-Z]|\d+)(?:\.\d+)*\.\s+|^\d+(?:\.\d+)+\s+")
_SPACED_MARK = re.compile(r"[ ?]*\?$")
_NUMBERED = re.compile(r"(\d{1,3})\. (?=\S)")
_SYNTAX = re.compile(r"^-|^[a-z][\w.]* ?[<\[(=]|^\w+_\w+$")


def quoted(excerpts: Sequence[Excerpt], above: Line = (), below: Line = ()) -> Blocks:
    """Return a section's excerpts as a quotation between two lines of our own, tables apart."""
    inner: list[Block] = []
    for block in (block for each in excerpts for block in _blocks(each)):
        match inner[-1:], block:
            case [Listing(items, start)], Listing(more, later) if (start is None) == (
                later is None
            ) and (start is None or later == start + len(items)):
                inner[-1] = Listing((*items, *more), start)
            case [Table(header, rows)], Table(heads, further) if header == heads:
                inner[-1] = Table(header, (*rows, *further))
            case _:
                inner += [block] if block != Paragraph(()) else []
    runs = (tuple(run) for _, run in groupby(inner, key=lambda block: isinstance(block, Table)))
    placed = (
        block
        for run in runs
        for block in ([Aside(run)] if any(sentences_of(run)) and run[0].kind != "table" else run)
    )
    return (*[Paragraph(above)] * bool(above), *placed, *[Paragraph(below)] * bool(below))


def strong(text: str) -> Line:
    """Return a label. A program's syntax is set as code, which needs no escapes."""
    is_code = bool(_SYNTAX.search(text)) and "›" not in text
    span = Span(text, strong=not is_code, code=is_code)
    return (from_spans([span], kind="wording"),) if text else ()


def title_of(source: Source) -> str:
    return _short(source.title)


def name_of(source: Source) -> str:
    """Return what tells a source from its neighbours. A file's folder stays private."""
    folders = names_in(source.url)[1:]
    title, *facts = source.identity.split(" · ")
    return " · ".join(map(_short, (title, *(each for each in facts if each not in folders))))


def place_of(passage: Passage, name: str) -> str:
    return " › ".join(filter(None, (name, heading_of(passage))))


def heading_of(passage: Passage) -> str:
    """Return the nearest heading that tells a reader something which the title does not."""
    telling = (each for each in passage.headings if coverage(each, passage.source.title) < 1)
    return _short(next(reversed(list(telling)), ""))


def _short(name: str) -> str:
    name = _NUMBERING.sub("", name).strip(" :：")
    name = _SPACED_MARK.sub("?", name)
    cut = name[:_MAX_NAME_CHARACTERS].rsplit(" ", 1)[0]
    return name if len(name) <= _MAX_NAME_CHARACTERS else f"{cut}…"


def _blocks(excerpt: Excerpt) -> Iterator[Block]:
    text, cited = excerpt.passage.text, excerpt.evidence.id
    for kind, run in groupby(excerpt.blocks, key=lambda block: block.kind):
        lines = [text[block.start : block.end] for block in run if not block.head]
        if kind == "row":
            yield from _table(excerpt, lines) if lines else ()
        elif kind == "code":
            yield from (Code(_quote(line, cited)) for line in lines)
        elif kind == "term":
            yield Paragraph(strong(", ".join(lines)))
        else:
            yield from (_prose(line, cited, is_item=kind == "item") for line in lines)


def _prose(line: str, cited: str, *, is_item: bool) -> Block:
    if number := _NUMBERED.match(line):
        return Listing(((Paragraph(_sentences(line[number.end() :], cited)),),), int(number[1]))
    return bullets([_sentences(line, cited)]) if is_item else Paragraph(_sentences(line, cited))


def _table(excerpt: Excerpt, lines: Sequence[str]) -> Iterator[Block]:
    heads = excerpt.passage.table
    if heads:
        above = (caption_of(heads), heads.unit, heads.group * ("\t" in lines[0]))
        yield Paragraph(plain(" ".join(each for each in above if each not in excerpt.text)))
    grid = [heads.columns if heads else (), *(line.split("\t") for line in lines)]
    filled = [column for column in zip_longest(*grid, fillvalue="") if any(column[1:])]
    header, *rows = zip(*filled, strict=True) if filled else [()]
    cited = excerpt.evidence.id
    if len(header) == 2 and not any(header):  # With no heads, these are labels and their values.
        yield bullets(
            (*strong(label and f"{label}:"), *_sentences(value, cited)) for label, value in rows
        )
        return
    yield Table(
        tuple(map(plain, header)),
        tuple(tuple((_quote(cell, cited),) if cell else () for cell in row) for row in rows),
    )


def _sentences(text: str, cited: str) -> Line:
    return tuple(_quote(text[start:end], cited) for start, end in sentence_spans(text))


def _quote(text: str, cited: str) -> Sentence:
    return Sentence(text=text, evidence=(cited,), kind="quote", verdict=Verdict.SUPPORTED)
