"""A report as Markdown that reads well as plain text, on GitHub and in Obsidian."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from textwrap import indent

from quoth.publish.document import (
    Aside,
    Block,
    Code,
    Document,
    Heading,
    Line,
    Listing,
    Paragraph,
    Span,
    Statement,
    Table,
)
from quoth.text import markup

CODE_CITATION = "↳"
"""Opens the line under a code block that holds its citations, which cannot stand inside it."""
SIGNATURE = "<!-- Written by Quoth -->"
"""Marks a copy of a report, wherever it is put, so that it is never read as a source."""


def to_markdown(document: Document) -> str:
    parts = [f"# {markup.escape(document.title)}", _blocks(document.blocks)]
    if document.footnotes:
        parts.append(f"## {document.words.sources}")
        parts += (f"[^{note.number}]: {_spans(note.spans)}" for note in document.footnotes)
    return "\n\n".join([*parts, SIGNATURE]) + "\n"


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading(line, level):
            return f"{'#' * level} {_line(line)}"
        case Paragraph(line):
            return _line(line)
        case Aside(inner):
            return indent(_blocks(inner), "> ", lambda _: True)
        case Listing(items, start):
            markers = ("- " if start is None else f"{start + at}. " for at in range(len(items)))
            return "\n".join(map(_item, markers, items))
        case Table(header, rows):
            return "\n".join([_row(header), "|" + " --- |" * len(header), *map(_row, rows)])
        case Code(statement):
            tail = _tail(statement).strip()
            return markup.fence(statement.text) + (f"\n\n{CODE_CITATION} {tail}" if tail else "")


def _item(marker: str, blocks: Iterable[Block]) -> str:
    return marker + indent(_blocks(blocks), " " * len(marker)).lstrip()


def _row(cells: Iterable[Line]) -> str:
    return "| " + " | ".join(_line(cell).replace("|", "\\|") for cell in cells) + " |"


def _line(line: Line) -> str:
    return " ".join(_spans(statement.spans) + _tail(statement) for statement in line)


def _tail(statement: Statement) -> str:
    citations = "".join(f"[^{number}]" for number in statement.citations)
    return citations + (f" *({statement.mark})*" if statement.mark else "")


def _spans(spans: Iterable[Span]) -> str:
    runs = groupby(spans, key=lambda span: replace(span, text="", code=False))
    return "".join(_styled(style, run) for style, run in runs)


def _styled(style: Span, run: Iterable[Span]) -> str:
    text = markup.join(markup.TextPiece(span.text, span.code) for span in run)
    around = "~~" * style.struck + "**" * style.strong + "*" * style.emphasis
    text = f"{around}{text}{around[::-1]}"
    return f"[{text}]({style.url})" if style.url else text
