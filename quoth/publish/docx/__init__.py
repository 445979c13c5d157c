"""A report as a Word document, with real headings, lists, tables and footnotes."""

import io
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from docx.shared import Twips
from docx.text.paragraph import Paragraph as WordParagraph

from quoth.document.blocks import Aside, Block, Code, Heading, Listing, Paragraph, Table
from quoth.document.page import Document
from quoth.document.sentence import Line, Span, from_spans, plain
from quoth.publish import references
from quoth.publish.charts import Chart, chart_of
from quoth.publish.docx.styles import blank_file, element
from quoth.publish.docx.text import DocxWriter
from quoth.records import now

_INDENT = 400
_LONGEST_PROPERTY = 255


def to_docx(document: Document) -> bytes:
    builder = _Builder(document)
    builder.paragraph(plain(document.title), "Title")
    builder.blocks([*document.blocks, *_source_list(document), *_about(document)])
    properties = builder.file.core_properties
    properties.title, properties.language = document.title[:_LONGEST_PROPERTY], document.language
    properties.author, properties.comments = "Quoth", ""
    properties.created = properties.modified = document.created or now()
    content = io.BytesIO()
    builder.file.save(content)
    return content.getvalue()


def _source_list(document: Document) -> list[Block]:
    entries = (
        (
            references.title_of(source),
            Span(references.DOT + references.site_of(source.url)),
            *references.describe(source, document.words, None),
        )
        for source in document.sources
    )
    listed = [Paragraph((from_spans(spans, kind="wording"),), "small") for spans in entries]
    return [Heading(plain(document.words.sources)), *listed] if listed else []


def _about(document: Document) -> list[Block]:
    return [Heading(plain(document.words.about)), *document.closing] if document.closing else []


class _Builder:
    def __init__(self, document: Document):
        self._document = document
        self.file = blank_file(document.language)
        self._writer = DocxWriter(self.file, document.footnotes)

    def blocks(self, blocks: Iterable[Block], style: str = "Normal", depth: int = 0) -> None:
        for block in blocks:
            match block:
                case Heading(line, level):
                    self.paragraph(line, f"Heading {min(max(level - 1, 1), 3)}")
                case Paragraph(line, role):
                    self.paragraph(line, style if role == "text" else role.title(), depth)
                case Aside(inner, role):
                    self.blocks(inner, role.title(), depth)
                case Listing():
                    self._listing(block, depth + 1)
                case Table():
                    if chart := chart_of(block, self._document):
                        self._chart(chart)
                    self._table(block)
                case Code(sentence):
                    self.paragraph((sentence,), "Code", depth)

    def paragraph(self, line: Line, style: str, depth: int = 0) -> WordParagraph:
        paragraph = self.file.add_paragraph(style=style)
        if depth:
            paragraph.paragraph_format.left_indent = Twips(_INDENT * depth)
        self._writer.line(paragraph, line)
        return paragraph

    def _listing(self, listing: Listing, depth: int) -> None:
        numbering = self._new_numbering(listing.start)
        for item in listing.items:
            match item:
                case (Paragraph(line, role), *rest):
                    style = "List Paragraph" if role == "text" else role.title()
                case _:
                    line, style, rest = (), "List Paragraph", list(item)
            first: Any = self.paragraph(line, style, depth)._p
            first.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = numbering
            self.blocks(rest, "List Paragraph", depth)

    def _new_numbering(self, start: int | None) -> int:
        """Give each list a definition of its own, so that it counts from its own start."""
        definitions: Any = self.file.part.numbering_part.element
        level = element(
            "lvl",
            element("start", val=start or 0),
            element("numFmt", val="bullet" if start is None else "decimal"),
            element("lvlText", val="•" if start is None else "%1."),
            element("pPr", element("ind", left=_INDENT, hanging=_INDENT - 80)),
            ilvl=0,
        )
        unused = len(definitions)
        definitions.insert(0, element("abstractNum", level, abstractNumId=unused))
        return int(definitions.add_num(unused).numId)

    def _chart(self, chart: Chart) -> None:
        paragraph = self.file.add_paragraph()
        paragraph.paragraph_format.keep_with_next = True
        picture = paragraph.add_run().add_picture(io.BytesIO(chart.picture("png")))
        picture._inline.docPr.set("descr", chart.description)
        self.paragraph(chart.sources, "Small")

    def _table(self, table: Table) -> None:
        grid = self.file.add_table(0, len(table.header), "Table Grid")
        for cells in (tuple(map(_bold, table.header)), *table.rows):
            for cell, line in zip(grid.add_row().cells, cells, strict=True):
                cell.paragraphs[0].style = "Table Text"
                self._writer.line(cell.paragraphs[0], line)
        grid.rows[0]._tr.get_or_add_trPr().append(element("tblHeader"))
        # A table has no space of its own below it, and two that touch become one.
        self.file.add_paragraph(style="footnote text")


def _bold(line: Line) -> Line:
    return tuple(
        it.changed(styled=tuple(replace(span, strong=True) for span in it.spans)) for it in line
    )
