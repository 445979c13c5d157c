"""What has been filled in on a PDF form. It is kept apart from the page's own text."""

from collections.abc import Iterator
from ctypes import c_ushort
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from quoth.sources.extract.document import EMPTY_BOX, TICKED_BOX, tidy
from quoth.sources.extract.pdf_layer import TextLayer
from quoth.sources.extract.pdf_lines import PdfLine, Words, line_of

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def with_fields(lines: list[PdfLine], page: pdfium.PdfPage, layer: TextLayer) -> list[PdfLine]:
    """Put each value and each box into the line that it stands on, or under the one above it."""
    lines = list(lines)
    for text, box in _fields(page):
        left, bottom, right, top = layer.turned(*box)
        word = Words(text, left, right)
        beside = [at for at, line in enumerate(lines) if bottom - 2 <= line.baseline <= top]
        if beside:
            at = max(beside, key=lambda at: lines[at].baseline)
            lines[at] = lines[at].with_words(sorted((*lines[at].words, word), key=lambda w: w.left))
        else:
            at = max((at + 1 for at, line in enumerate(lines) if line.baseline > top), default=0)
            lines.insert(at, line_of([word], lines[at - 1].size if lines else 10, bottom))
    return lines


def _fields(page: pdfium.PdfPage) -> Iterator[tuple[str, tuple[float, ...]]]:
    for number in range(raw.FPDFPage_GetAnnotCount(page) if page.formenv else 0):
        widget, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        text = "" if raw.FPDFAnnot_GetFlags(widget) & _UNSEEN else _value(page.formenv, widget)
        raw.FPDFAnnot_GetRect(widget, box)
        raw.FPDFPage_CloseAnnot(widget)
        if text:
            yield text, (box.left, box.bottom, box.right, box.top)


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES:
        return TICKED_BOX if raw.FPDFAnnot_IsChecked(form, widget) else EMPTY_BOX
    if kind not in _TYPED:
        return ""
    length = raw.FPDFAnnot_GetFormFieldValue(form, widget, None, 0)
    buffer = (c_ushort * (length // 2))()
    raw.FPDFAnnot_GetFormFieldValue(form, widget, buffer, length)
    return tidy(bytes(buffer).decode("utf-16-le", "ignore"))
