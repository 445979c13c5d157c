"""Scans and pictures, through the real parser processes and the real OCR models."""

import io
import sys
from contextlib import aclosing

import pypdfium2 as pdfium
import pytest

from quoth.retrieval.passages import cut
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.pool import Parsers
from tests.files.samples import BEES, FERRY, typeset

PAGE = f"""#set page(width: 15cm, height: 6cm, margin: 1cm)
{FERRY}

#table(columns: (4cm, 3cm, 3cm), stroke: none,
  [Port], [Ships], [Berths], [Marlow], [240], [12], [Tarn], [], [17])
"""


def scan(kind):
    file = io.BytesIO()
    page = pdfium.PdfDocument(typeset(PAGE))[0].render(scale=2).to_pil()
    page.rotate(1, fillcolor="white").save(file, kind)
    return file.getvalue()


def partly_scanned():
    pdf, file = pdfium.PdfDocument(typeset(BEES)), io.BytesIO()
    pdf.import_pages(pdfium.PdfDocument(scan("PDF")))
    pdf.save(file)
    return file.getvalue()


async def test_scans_among_the_users_files_are_read_and_marked():
    async with aclosing(Parsers()) as parsers:
        picture = await parsers.parse(Raw(scan("JPEG"), "file:///a.jpg"))
        mixed = await parsers.parse(Raw(partly_scanned(), "file:///a.pdf"))

    assert picture.text == f"{FERRY}\n\nPort\tShips\tBerths\nMarlow\t240\t12\nTarn\t\t17"
    typed, scanned = cut(mixed.snapshot("file:///a.pdf", "a.pdf", {}))
    assert (typed.text, typed.ocr, mixed.omission) == (BEES, False, None)
    assert (scanned.text, scanned.page, scanned.ocr) == (picture.text, 2, True)


async def test_a_scan_on_the_web_does_not_hold_a_run_up():
    async with aclosing(Parsers()) as parsers:
        with pytest.raises(UnreadableError, match=r"scanned PDF.* one of your own files"):
            await parsers.parse(Raw(scan("PDF"), "https://bay.example/a.pdf"))
        mixed = await parsers.parse(Raw(partly_scanned(), "https://bay.example/b.pdf"))
    assert mixed.text == BEES and "(p. 2)" in mixed.omission


async def test_without_the_extra_a_scan_says_how_to_get_it(monkeypatch):
    monkeypatch.delenv("QUOTH_INSTALLER", raising=False)
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    async with aclosing(Parsers()) as parsers:
        with pytest.raises(UnreadableError, match=r"pip install '\.\[ocr\]'"):
            await parsers.parse(Raw(scan("PNG"), "file:///a.png"))
        assert (await parsers.parse(Raw(partly_scanned(), "file:///a.pdf"))).text == BEES
