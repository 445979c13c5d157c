"""Reading scans and pictures. What is recognised is laid out as the lines of a PDF's page are."""

import io
import re
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

from PIL import Image, ImageOps, ImageSequence

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, ScansError, compose
from quoth.sources.extract.formats import MAX_SCANS, Raw
from quoth.sources.extract.pdf_lines import (
    SOFT_HYPHEN,
    PdfLine,
    Words,
    from_the_top,
    line_of,
    side_by_side,
)
from quoth.sources.extract.pdf_paragraphs import Typesetting

PIXELS_ACROSS = 2000
_SMALLEST_PICTURE = 200
_LEAST_CONFIDENCE = 0.7
_BODY_POINTS = 10.0


def parse_image(raw: Raw) -> Extracted:
    try:
        image = Image.open(io.BytesIO(raw.data))
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        if max(image.size) < _SMALLEST_PICTURE:
            raise UnreadableError("It is a picture that is too small to hold text.")
        if count > MAX_SCANS:
            raise UnreadableError(f"It is over the limit of {MAX_SCANS} scanned pages.")
        if not raw.ocr:
            raise ScansError("It is a picture", count)
        frames = zip(range(count), ImageSequence.Iterator(image), strict=False)
        pages = [recognised(ImageOps.exif_transpose(frame)) for _, frame in frames]
    except Image.DecompressionBombError:
        raise UnreadableError("It is a picture with too many pixels.") from None
    except (OSError, SyntaxError):
        raise UnreadableError("It is a damaged or incomplete picture.") from None
    if not any(pages):
        raise UnreadableError("It is a picture with no text that could be read.")
    pieces = Typesetting(pages).pieces()
    return compose([p._replace(ocr=True, page=p.page if count > 1 else 0) for p in pieces])


def recognised(image: Image.Image, size: float = _BODY_POINTS) -> list[PdfLine]:
    """Return the lines in a picture, scaled so that its usual type has this size."""
    image = image.convert("RGBA")
    image.thumbnail((PIXELS_ACROSS, PIXELS_ACROSS))
    paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    result = _engine()(paper.convert("RGB"))
    found = list(zip(result.txts, result.boxes.tolist(), strict=True)) if result.txts else []
    if not found:
        return []
    # The corners of a box run clockwise from its top left.
    heights = [box[3][1] - box[0][1] for _, box in found]
    scale = size / (0.8 * max(1, median(heights)))
    centres = [(sum(x for x, _ in box) / 4, sum(y for _, y in box) / 4) for _, box in found]
    slope = _slope(centres, median(heights))
    lines = []
    for (text, box), height, (x, y) in zip(found, heights, centres, strict=True):
        words = _words(text, scale * box[0][0], scale * box[1][0])
        # A box's height depends on its letters, so only much larger type is told apart.
        large = height > 1.5 * median(heights)
        lines.append(line_of(words, size * (1.5 if large else 1), scale * (slope * x - y)))
    return side_by_side(from_the_top(_by_column(lines)))


def _slope(centres: list[tuple[float, float]], height: float) -> float:
    """A page seldom lies straight. Return the tilt at which its boxes line up best."""

    def lined_up(slope: float) -> float:
        levels = sorted(y - slope * x for x, y in centres)
        return sum(max(0, 0.3 * height - (below - above)) for above, below in pairwise(levels))

    tilts = sorted((step / 1000 for step in range(-30, 31)), key=abs)
    in_rows = lined_up(best := max(tilts, key=lined_up)) > 0.3 * height
    return best if in_rows else 0


def _words(text: str, left: float, right: float) -> list[Words]:
    """A box may end with a broken word, or with the currency sign of the next column."""
    if sign := re.fullmatch(r"(.*[\d)]) ?([$€£¥])", text):
        edge = right - (right - left) / len(text)
        return [Words(sign[1], left, 2 * edge - right), Words(sign[2], edge, right)]
    return [Words(re.sub(r"(?<=[^\W\d])-$", SOFT_HYPHEN, text), left, right)]


def _by_column(lines: list[PdfLine]) -> list[PdfLine]:
    """Put a second column of prose after the first. Boxes are found straight across both."""
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    return sorted(lines, key=lambda line: (line.left > 0.9 * middle, -line.baseline))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": _LEAST_CONFIDENCE})
