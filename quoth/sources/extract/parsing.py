"""Handing a document to the parser of its format. A parser is imported when it is first needed."""

from collections.abc import Callable
from importlib import import_module

from quoth.sources.extract.document import Extracted
from quoth.sources.extract.formats import Format, Raw, format_of

_PARSERS: dict[Format, str] = {
    "html": "html.parse_page",
    "pdf": "pdf.parse_pdf",
    "docx": "word.parse_docx",
    "markdown": "markdown.parse_markdown",
    "text": "plain.parse_text",
    "rtf": "rtf.parse_rtf",
    "csv": "delimited.parse_csv",
    "sheets": "sheets.parse_sheets",
    "slides": "slides.parse_slides",
    "epub": "epub.parse_epub",
    "webarchive": "html.parse_webarchive",
    "image": "ocr.parse_image",
}


def parse(raw: Raw) -> Extracted:
    """Read a document in this process."""
    kind = format_of(raw)
    if kind == "mail":
        from quoth.sources.extract.mail import parse_mail

        return parse_mail(raw, parse)
    module, name = _PARSERS[kind].split(".")
    parser: Callable[[Raw], Extracted] = getattr(import_module(f"{__package__}.{module}"), name)
    return parser(raw)
