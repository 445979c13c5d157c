"""A report as PDF. Typst receives it as data, so no text of the report is ever read as markup."""

import json
from dataclasses import fields
from functools import cache, partial
from pathlib import Path
from typing import Any

import typst

from quoth.document.blocks import Table
from quoth.document.page import Document
from quoth.document.sentence import Sentence, Span
from quoth.errors import UsageError
from quoth.publish import references
from quoth.publish.charts import chart_of
from quoth.text.markup import one_line

_TEMPLATE = Path(__file__).with_name("templates") / "report.typ"
_SHOWN = ("spans", "citations", "standing", "mark")
_PROBE = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.letters"
# Chinese, Japanese and Korean draw some shared characters differently.
_REGIONAL_FONTS = {
    "zh": ("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "Microsoft YaHei"),
    "ja": ("Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Yu Mincho"),
    "ko": ("Noto Serif CJK KR", "Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"),
}


def to_pdf(document: Document) -> bytes:
    data = json.dumps(_data(document), ensure_ascii=False, default=partial(_fields, document))
    check_fonts(data)
    return _compile(_TEMPLATE.read_bytes(), {"report": data})


def check_fonts(text: str) -> None:
    """Refuse letters that no font has. Typst would draw boxes for them without a warning."""
    letters = " ".join(sorted(letter for letter in set(text) if letter.isalpha()))
    try:
        # The archival standard forbids missing glyphs, which makes it an exact test.
        _compile(_PROBE, {"letters": letters}, pdf_standards="a-2b")
    except typst.TypstError as error:
        missing = error.message.partition('`"')[2].partition('"`')[0]
        raise UsageError(
            f"The PDF needs a font with letters such as “{missing}”, and none is installed. "
            "Install one (on Debian and Ubuntu: fonts-noto-cjk or fonts-noto-core), "
            "or use html or docx."
        ) from error


def _compile(source: bytes, inputs: dict[str, str], **options: Any) -> bytes:
    pdf: bytes = typst.compile(source, font_paths=_fonts(), sys_inputs=inputs, **options)
    return pdf


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _data(document: Document) -> dict[str, Any]:
    words, created = document.words, document.created
    notes = {note.number: note for note in document.footnotes if not note.of_source}
    sources = [
        {
            "title": references.title_of(source),
            "details": [Span(one_line(source.url)), *references.describe(source, words, created)],
            "numbers": numbers,
            "anchors": [number for number in numbers if number not in notes],
        }
        for source, numbers in document.sources.items()
    ]
    return {
        "title": document.title,
        "language": document.language,
        "fonts": _REGIONAL_FONTS.get(document.language, _REGIONAL_FONTS["zh"]),
        "headings": {"sources": words.sources, "quotes": words.quotes, "about": words.about},
        "blocks": document.blocks,
        "about": document.closing,
        "sources": sources,
        "notes": [(note.number, references.linked_to_quote(note)) for note in notes.values()],
    }


def _fields(document: Document, value: Any) -> dict[str, Any]:
    """Turn a part of the document into JSON. The record behind a sentence is not printed."""
    shown = _SHOWN if isinstance(value, Sentence) else [field.name for field in fields(value)]
    data = {name: getattr(value, name) for name in shown}
    if isinstance(value, Table):
        chart = chart_of(value, document)
        data["chart"] = chart and (chart.picture("svg").decode(), chart.description, chart.sources)
    return data
