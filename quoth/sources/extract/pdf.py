"""PDF files, or the reason why one cannot be read."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as native

from quoth.sources.errors import IN_PART, UnreadableError
from quoth.sources.extract.document import (
    MAX_CHARACTERS,
    OCR_REMEDY,
    Extracted,
    ScansError,
    compose,
    too_much_text,
)
from quoth.sources.extract.formats import MAX_SCANS, Raw, refuse_if_by
from quoth.sources.extract.metadata import describe, people
from quoth.sources.extract.pdf_forms import with_fields
from quoth.sources.extract.pdf_layer import TextLayer
from quoth.sources.extract.pdf_lines import PdfLine, lines_of
from quoth.sources.extract.pdf_paragraphs import Typesetting
from quoth.sources.extract.pdf_tables import are_rows

MAX_PAGES = 3_000
_STAMP_CHARACTERS = 60
_PAGES_NAMED = 10
_FILE_NAME = re.compile(r"(?i).*\.(?:docx?|pdf|dvi|tex|indd|qxd|pptx?)|untitled.*|\S*")
_PAGE_NUMBER = re.compile(r"^\d+\b|\b\d+(?: ?(?:/|of) ?\d+)?$")


def parse_pdf(raw: Raw) -> Extracted:
    try:
        with closing(pdfium.PdfDocument(raw.data)) as pdf:
            info = pdf.get_metadata_dict()
            refuse_if_by(info["Author"])
            if pdf.get_formtype() == native.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            pages, scans = _read(pdf)
            by_ocr = _recognise(pdf, pages, scans) if raw.ocr else set()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (native.FPDF_ERR_PASSWORD, native.FPDF_ERR_SECURITY)
        raise UnreadableError(
            "It is a PDF that needs a password." if locked else "It is a damaged or incomplete PDF."
        ) from None
    scans = [number for number in scans if number not in by_ocr]
    _check_legible("".join(line.text for page in pages for line in page), scans, raw)
    title = "" if _FILE_NAME.fullmatch(info["Title"]) else info["Title"]
    typesetting = Typesetting(_without_running_lines(pages))
    metadata = describe(title or typesetting.title(), people(info["Author"]), doi=info["Subject"])
    pieces = [piece._replace(ocr=piece.page in by_ocr) for piece in typesetting.pieces()]
    omitted = {"omission": _omission(scans, len(pages), raw), "scans": min(len(scans), MAX_SCANS)}
    return compose(pieces, metadata).model_copy(update=omitted)


def _read(pdf: pdfium.PdfDocument) -> tuple[list[list[PdfLine]], list[int]]:
    """Return each page's lines, and the numbers of the pages that are only pictures."""
    if len(pdf) > MAX_PAGES:
        raise UnreadableError(f"It is over the limit of {MAX_PAGES:,} pages.")
    pages, characters, scans = [], 0, []
    for page in pdf:
        with closing(page):
            layer = TextLayer(page)
            if (characters := characters + len(layer.text)) > MAX_CHARACTERS:
                raise too_much_text()
            pages.append(with_fields(lines_of(layer), page, layer))
            if _is_scan(layer, pages[-1]):
                scans.append(len(pages))
    return pages, scans


def _recognise(pdf: pdfium.PdfDocument, pages: list[list[PdfLine]], scans: list[int]) -> set[int]:
    """Put the text of scans among the pages, and return the numbers of those that had any."""
    from quoth.sources.extract.ocr import PIXELS_ACROSS, recognised

    sizes = Counter(line.size for page in pages for line in page if len(line.text) > 30)
    found = set()
    for number in scans[:MAX_SCANS]:
        with closing(pdf[number - 1]) as page:
            picture = page.render(scale=PIXELS_ACROSS / max(page.get_size())).to_pil()
        if lines := recognised(picture, *(size for size, _ in sizes.most_common(1))):
            pages[number - 1] = lines
            found.add(number)
    return found


def _is_scan(layer: TextLayer, lines: Sequence[PdfLine]) -> bool:
    """A scan may bear a few typed words, such as a page number or the scanner's name."""
    if not lines:
        return layer.has_image
    return sum(len(line.text) for line in lines) <= _STAMP_CHARACTERS and layer.pictured > 0.5


def _omission(scans: Sequence[int], pages: int, raw: Raw) -> str | None:
    if not scans:
        return None
    named = ", ".join(map(str, scans[:_PAGES_NAMED])) + (", …" if scans[_PAGES_NAMED:] else "")
    tried = f"OCR found no text in them, or had read its limit of {MAX_SCANS} pages."
    return (
        f"{IN_PART}: pictures or scans fill {len(scans):,} of its {pages:,} pages "
        f"(p. {named}). {tried if raw.ocr else OCR_REMEDY}"
    )


def _check_legible(text: str, scans: Sequence[int], raw: Raw) -> None:
    if not text and scans and not raw.ocr:
        raise ScansError("It is a scanned PDF with no text layer", min(len(scans), MAX_SCANS))
    if not text:
        raise UnreadableError("It is a PDF with no text.")
    if 2 * len(re.findall("[\0-\x1f]", text)) > len(text):
        raise UnreadableError("It is a PDF whose fonts do not say which letters they draw.")


def _without_running_lines(pages: Sequence[list[PdfLine]]) -> list[list[PdfLine]]:
    """Drop page numbers, and the headers and footers that most pages repeat."""
    edges = [_edges(page) for page in pages]
    seen = Counter(pattern for edge in edges for pattern in edge.values())
    often = max(3, len(pages) // 3)
    return [
        [line for line in page if line not in edge or seen[edge[line]] < often]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _edges(page: Sequence[PdfLine]) -> dict[PdfLine, tuple[str, int]]:
    """Return the top and bottom lines, each with what would be the same on another page."""
    by_height = sorted(page, key=lambda line: line.baseline)
    outer = (by_height[:2], by_height[:-3:-1]) if len(page) > 2 else ()
    # A page number follows the text up the page when a web page is printed.
    return {
        line: ("", end)
        if line.text.isdecimal()
        else (_PAGE_NUMBER.sub("", line.text), round(line.baseline))
        for end, (line, neighbour) in enumerate(outer)
        if not are_rows(line, neighbour)  # A long table repeats its heads on every page.
    }
