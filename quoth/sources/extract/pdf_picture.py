"""One page of a PDF as it was printed, with quotes highlighted.

It is drawn in a process of its own: PDFium may not be shared between threads, and a damaged file
can crash it.
"""

import json
import subprocess
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from quoth.errors import UsageError

_PIXELS_ACROSS = 1600
_MOST_PIXELS_DOWN = 4000
_MAX_SECONDS = 30
_HIGHLIGHTER = (255, 232, 120)


def picture(path: Path, page: int, quotes: Sequence[str]) -> bytes:
    """Return the page as a PNG. The first page is 1."""
    request = json.dumps([str(path), page, quotes]).encode()
    # -P keeps the current folder, which may hold anyone's files, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(
            command, input=request, capture_output=True, timeout=_MAX_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise UsageError(
            f"Page {page} of {path.name} cannot be drawn. The file may have changed: add it again."
        ) from None
    return done.stdout


def _draw(path: str, number: int, quotes: Sequence[str]) -> None:
    from PIL import Image, ImageChops, ImageDraw
    from pypdfium2 import PdfDocument

    document = PdfDocument(path)
    document.init_forms()
    page = document[number - 1]
    width, height = page.get_size()
    bitmap = page.render(scale=min(_PIXELS_ACROSS / width, _MOST_PIXELS_DOWN / height))
    to_pixel = bitmap.get_posconv(page).to_bitmap
    ink = Image.new("RGB", (bitmap.width, bitmap.height), "white")
    for left, bottom, right, top in _boxes(page.get_textpage(), quotes):
        across, down = zip(
            to_pixel(left - 1, top + 2), to_pixel(right + 1, bottom - 2), strict=True
        )
        ImageDraw.Draw(ink).rectangle(
            (min(across), min(down), max(across), max(down)), _HIGHLIGHTER
        )
    drawn = ImageChops.multiply(bitmap.to_pil().convert("RGB"), ink)
    drawn.save(sys.stdout.buffer, "PNG", compress_level=2)


def _boxes(text: Any, quotes: Sequence[str]) -> Iterator[tuple[float, float, float, float]]:
    """Stored text has lost its hyphens and line breaks, so only letters and digits are compared."""
    count = text.count_chars()
    places = [(at, it) for at in range(count) for it in _letters(text.get_text_range(at, 1))]
    letters, at = "".join(letter for _, letter in places), 0
    for line in filter(None, map(_letters, "\n".join(quotes).split("\n"))):
        if (start := letters.find(line, at)) >= 0 or (start := letters.find(line)) >= 0:
            at = start + len(line)
            first, last = places[start][0], places[at - 1][0]
            yield from map(text.get_rect, range(text.count_rects(first, last - first + 1)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


if __name__ == "__main__":
    _draw(*json.load(sys.stdin))
