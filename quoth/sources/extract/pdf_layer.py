"""The characters of a PDF page, with where and how each is drawn."""

import math
import re
from ctypes import c_double, c_uint, c_ushort, create_string_buffer
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_NEARLY_WHITE = 235
_LEAST_CONTRAST = 24
_MAX_PIXELS_ACROSS = 2000
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx", re.IGNORECASE)


class Lettering(NamedTuple):
    """How one run of characters is drawn."""

    size: float
    bold: bool
    upright: bool


class TextLayer:
    """Places are given as if the page were turned so that most of its text reads across."""

    def __init__(self, page: pdfium.PdfPage):
        self._page = page
        self._characters = page.get_textpage()  # Closed with its page.
        self._handle = self._characters.raw
        self._x, self._y, self._box, self._matrix = (
            c_double(), c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
        )  # fmt: skip
        self._colour = [c_uint() for _ in "RGBA"]
        self._font_name = create_string_buffer(128)
        self._letterings: dict[bytes, Lettering] = {}
        self.text = self._text()
        """One character for each of PDFium's, so that an offset into the text finds its place."""
        self._turn = self._usual_direction()
        self._edges = self.turned(*page.get_bbox())

    def origin(self, at: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, at, self._x, self._y)
        if self._turn == 1:
            return self._x.value, self._y.value
        place = complex(self._x.value, self._y.value) / self._turn
        return place.real, place.imag

    def right(self, at: int) -> float:
        raw.FPDFText_GetLooseCharBox(self._handle, at, box := self._box)
        if self._turn == 1:
            return float(box.right)
        return self.turned(box.left, box.bottom, box.right, box.top)[2]

    def turned(self, *box: float) -> tuple[float, float, float, float]:
        """Return the left, bottom, right and top of a box that is given in the file's terms."""
        one, other = complex(*box[:2]) / self._turn, complex(*box[2:]) / self._turn
        (left, right), (bottom, top) = (
            sorted((one.real, other.real)),
            sorted((one.imag, other.imag)),
        )
        return left, bottom, right, top

    def lettering(self, at: int) -> Lettering:
        """Return the very same object for characters that are drawn in one go."""
        drawn = raw.FPDFText_GetTextObject(self._handle, at)
        if (found := self._letterings.get(address := bytes(drawn))) is None:
            raw.FPDFText_GetMatrix(self._handle, at, matrix := self._matrix)
            points = abs(raw.FPDFText_GetFontSize(self._handle, at))
            raw.FPDFText_GetFontInfo(self._handle, at, self._font_name, 128, None)
            direction = complex(matrix.a, matrix.b) / self._turn
            found = self._letterings[address] = Lettering(
                size=round(points * math.hypot(matrix.c, matrix.d), 1),
                bold=bool(_BOLD.search(self._font_name.value)),
                upright=abs(direction.imag) <= 0.2 * abs(direction.real),
            )
        return found

    def size(self, at: int) -> float:
        return self.lettering(at).size

    def is_unmapped(self, at: int) -> bool:
        """Say whether the glyph's font fails to tell which character it draws."""
        return bool(raw.FPDFText_HasUnicodeMapError(self._handle, at))

    def holds(self, x: float, y: float) -> bool:
        left, bottom, right, top = self._edges
        return left - 5 <= x <= right and bottom - 5 <= y <= top

    @cached_property
    def has_image(self) -> bool:
        return any(self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))

    @property
    def pictured(self) -> float:
        """The share of the page that pictures cover."""
        pictures = self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        return sum(_area(*each.get_bounds()) for each in pictures) / max(1, _area(*self._edges))

    def _text(self) -> str:
        count = self._characters.count_chars()
        buffer = (c_ushort * (2 * count + 1))()
        length = raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * length].decode("utf-16-le", "surrogatepass")
        if len(text) == length == count:
            return text.replace("\ufffe", "\x02")  # The mark of a hyphen at a line's end.
        codes = (raw.FPDFText_GetUnicode(self._handle, at) for at in range(count))
        return "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def _usual_direction(self) -> complex:
        sideways = []
        for at in range(0, len(self.text), len(self.text) // 15 + 1):
            if not self.text[at].isspace():
                raw.FPDFText_GetMatrix(self._handle, at, matrix := self._matrix)
                sideways.append(0 if abs(matrix.b) <= abs(matrix.a) else 1 if matrix.b > 0 else -1)
        return max(sideways, key=sideways.count, default=0) * 1j or 1

    def has_ink(self, at: int) -> bool:
        drawn = raw.FPDFText_GetTextObject(self._handle, at)
        if raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return self.has_image  # That is how OCR lays its text over a scan.
        if not raw.FPDFText_GetFillColor(self._handle, at, *self._colour):
            return True
        red, green, blue, alpha = self._colour
        dark = red.value < _NEARLY_WHITE or min(green.value, blue.value) < _NEARLY_WHITE
        return dark and alpha.value > 0

    def stands_out(self, first: int, last: int) -> bool:
        """White on a dark ground is there to be read, and only the drawn page tells."""
        picture, pixels = self._picture
        place = picture.get_posconv(self._page).to_bitmap
        boxes = [self._characters.get_charbox(at) for at in (first, last)]
        corners = [place(*corner) for box in boxes for corner in (box[:2], box[2:])]
        columns, rows = ([max(0, value) for value in axis] for axis in zip(*corners, strict=True))
        left, right = min(columns), min(max(columns) + 1, picture.width)
        starts = range(min(rows) * picture.stride, (max(rows) + 1) * picture.stride, picture.stride)
        shades = b"".join(pixels[start + left : start + right] for start in starts)
        # A rule or a neighbour may cross the box, so most of a hidden word's box is one shade.
        usual = sorted(shades)[len(shades) // 2] if shades else 0
        return 10 * sum(abs(shade - usual) >= _LEAST_CONTRAST for shade in shades) > len(shades)

    @cached_property
    def _picture(self) -> tuple[pdfium.PdfBitmap, bytes]:
        scale = min(2, _MAX_PIXELS_ACROSS / max(self._page.get_size()))
        picture = self._page.render(scale=scale, grayscale=True, draw_annots=False)
        return picture, bytes(picture.buffer)


def _area(left: float, bottom: float, right: float, top: float) -> float:
    return abs((right - left) * (top - bottom))
