"""A report's tables as a workbook or as CSV, with the quote and the source at each cell."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from quoth.document.blocks import Aside, Table, all_text, leaves_of
from quoth.document.citing import citers
from quoth.document.excerpts import excerpts
from quoth.document.page import QUOTE_END, QUOTE_GAP, Document, Footnote, Quotation
from quoth.document.sentence import Line, Sentence, text_of
from quoth.errors import UsageError
from quoth.publish.numbers import numbers_in
from quoth.publish.references import DOT, heads_of, link_to_quote, place_of, site_of
from quoth.text.markup import one_line

_FORMULA = re.compile(r"(?![-+][\d.,]+%?$)[-=+@＝＋－＠]")
_WIDTHS = (12, 56)
_NOTE = {"width": 440, "height": 170, "font_name": "Calibri", "font_size": 10, "author": "Quoth"}
_LONGEST_NOTE = 2_000
_LONGEST_LINK = 2_000
_POINTS_A_LINE = 15
_CELL = {"valign": "top", "border": 1, "border_color": "#E4E0D6"}
_TEXT = _CELL | {"text_wrap": True}


class _Citation(NamedTuple):
    quote: str
    source: str = ""
    link: str = ""

    def __str__(self) -> str:
        return f"“{self.quote}{QUOTE_END}{self.source}" if self.source else self.quote


class _Cell(NamedTuple):
    text: str
    citations: tuple[_Citation, ...]
    is_missing: bool


_Rows = list[list[_Cell]]
"""The heads come first."""


def to_csv(document: Document) -> str:
    """Each column's sources stand in a column of their own, after all the answers."""
    file = io.StringIO()
    writer, sources = csv.writer(file), document.words.sources
    for number, (heads, *rows) in enumerate(_tables(document)):
        cited = [at for at in range(len(heads)) if any(row[at].citations for row in rows)]
        lines = [[it.text for it in heads] + [f"{heads[at].text} ({sources})" for at in cited]]
        lines += ([it.text for it in row] + [_linked(row[at]) for at in cited] for row in rows)
        writer.writerows([[]] * bool(number) + [[*map(_inert, line), ""] for line in lines])
    return "\N{BYTE ORDER MARK}" + file.getvalue()  # Or Excel takes it for the system's code page.


def to_xlsx(document: Document) -> bytes:
    tables, file = _tables(document), io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": document.title, "author": "Quoth"})
        workbook = _Workbook(book, document)
        names = [workbook.add_table(rows) for rows in tables]
        workbook.add_sources(dict(zip(names, tables, strict=True)))
    return file.getvalue()


class _Workbook:
    """Text is only ever written as a string, so none of it can run as a formula."""

    def __init__(self, book: xlsxwriter.Workbook, document: Document):
        self._book = book
        self._document = document
        self._text = book.add_format(_TEXT)
        self._head = book.add_format(_TEXT | {"bold": True, "bg_color": "#F4F1EA"})
        self._missing = book.add_format(_TEXT | {"italic": True, "font_color": "#66635C"})

    def add_table(self, table: _Rows) -> str:
        """Write the table on a new sheet, and return the sheet's name."""
        sheet = self._sheet(None, [[cell.text for cell in row] for row in table])
        for across, column in enumerate(zip(*table[1:], strict=True)):
            texts = [cell.text if across else "" for cell in column]  # A row's name is no amount.
            numbers = numbers_in(texts, self._document.language)
            for down, (cell, number) in enumerate(zip(column, numbers, strict=True), start=1):
                if number:
                    shown = self._book.add_format(_CELL | {"num_format": number.format})
                    sheet.write_number(down, across, number.value, shown)
                else:
                    style = self._missing if cell.is_missing else self._text
                    sheet.write_string(down, across, cell.text, style)
                if note := "\n\n".join(map(str, cell.citations)):
                    sheet.write_comment(down, across, note[:_LONGEST_NOTE], _NOTE)
        notices = (it for it in self._document.blocks if isinstance(it, Aside))
        for down, notice in enumerate(
            (it for it in notices if it.role == "notice"), len(table) + 1
        ):
            sheet.write_string(down, 0, text_of(tuple(all_text([notice]))))
        return str(sheet.name)

    def add_sources(self, tables: dict[str, _Rows]) -> None:
        """Notes are lost when cells are copied or printed, so each quote has a line here too."""
        words = self._document.words
        cited = [
            (f"{name}!{xl_rowcol_to_cell(down, across)}", row[0], head, cell, citation)
            for name, (heads, *rows) in tables.items()
            for down, row in enumerate(rows, start=1)
            for across, (head, cell) in enumerate(zip(heads, row, strict=True))
            for citation in cell.citations
        ]
        lines = [["", words.name, "", "", words.quotes, words.sources]]
        lines += ([at, *(it.text for it in cells), *citation[:2]] for at, *cells, citation in cited)
        sheet = self._sheet(words.sources, lines)
        link = self._book.add_format(_TEXT | {"font_color": "#25548F", "underline": 1})
        for down, (line, (*_, citation)) in enumerate(zip(lines[1:], cited, strict=True), start=1):
            for across, text in enumerate(line):
                sheet.write_string(down, across, text, self._text)
            sheet.write_url(down, 0, f"internal:{line[0]}", link, line[0])
            if 0 < len(citation.link) <= _LONGEST_LINK:
                sheet.write_url(down, len(line) - 1, citation.link, link, citation.source)

    def _sheet(
        self, name: str | None, lines: Sequence[Sequence[str]]
    ) -> "xlsxwriter.worksheet.Worksheet":
        """Return a new sheet with the first of the lines as its heads, and room for the rest."""
        sheet, (least, most) = self._book.add_worksheet(name), _WIDTHS
        widths = [min(max(least, *map(len, texts)) + 4, most) for texts in zip(*lines, strict=True)]
        for across, (head, width) in enumerate(zip(lines[0], widths, strict=True)):
            sheet.set_column(across, across, width)
            sheet.write_string(0, across, head, self._head)
        for down, line in enumerate(lines):  # Not every program fits a row to its wrapped text.
            wrapped = (len(wrap(text, width - 4)) for text, width in zip(line, widths, strict=True))
            sheet.set_row(down, _POINTS_A_LINE * max(1, *wrapped) + 4)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(lines) - 1, len(lines[0]) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet


def _tables(document: Document) -> list[_Rows]:
    tables = [block for block in leaves_of(document.blocks) if isinstance(block, Table)]
    if not tables:
        raise UsageError("The report holds no table. Choose another format, such as docx.")
    notes = {note.number: note for note in document.footnotes}
    return [list(_rows(table, notes, document)) for table in tables]


def _rows(table: Table, notes: dict[int, Footnote], document: Document) -> Iterator[list[_Cell]]:
    citing = dict(zip(map(id, all_text([table])), citers([table]), strict=True))

    def cell(line: Line) -> _Cell:
        citations = (
            citation
            for sentence in line
            if _is_sourced(sentence) and (citer := citing[id(sentence)])
            for number in citer.citations
            for citation in _citations(sentence, notes[number], document)
        )
        text = " ".join(it.shown + (f" ({it.mark})" if it.mark else "") for it in line)
        is_missing = all(it.nature in ("missing", "removed") for it in line)
        return _Cell(one_line(text), tuple(dict.fromkeys(citations)), is_missing)

    width = len(table.header)
    return ([*map(cell, (*row, *[()] * width)[:width])] for row in (table.header, *table.rows))


def _is_sourced(sentence: Sentence) -> bool:
    """What the user typed takes its neighbour's quote only once a check has upheld it."""
    is_doubtful = sentence.edited and sentence.mark
    return bool(sentence.citations or (sentence.evidence and not is_doubtful))


def _citations(sentence: Sentence, note: Footnote, document: Document) -> Iterator[_Citation]:
    """Of all that a footnote quotes, give the words behind this sentence."""
    if not note.quotations:
        yield _Citation(one_line("".join(span.text for span in note.spans)))
    for item in (each.evidence for each in note.quotations):
        if item.id in sentence.evidence:
            own, source = Quotation(item, excerpts(item, [sentence])), item.passage.source
            place = place_of(item.passage, document.words)
            named = (source.title, site_of(source.url), place, heads_of(own))
            yield _Citation(
                QUOTE_GAP.join(map(one_line, own.quotes)),
                one_line(DOT.join(dict.fromkeys(filter(None, named)))),
                link_to_quote(own) or "",
            )


def _linked(cell: _Cell) -> str:
    return " ".join(f"{each} {each.link}".strip() for each in cell.citations)


def _inert(text: str) -> str:
    """A spreadsheet would run what begins like a formula, unless an apostrophe comes first."""
    return f"'{text}" if _FORMULA.match(text) else text
