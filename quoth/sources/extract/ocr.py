"""Reading scans and pictures. What is recognised is laid out as the lines of a PDF's page are."""

import io
from functools import cache
from statistics import median
from typing import Any

from PIL import Image, ImageOps, ImageSequence

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, ScansError, compose
from quoth.sources.extract.formats import MAX_SCANS, Raw
from quoth.sources.extract.pdf_lines import PdfLine, Words, from_the_top, line_of, side_by_side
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
    slope = median((box[1][1] - box[0][1]) / max(1, box[1][0] - box[0][0]) for _, box in found)
    lines = []
    for (text, box), height in zip(found, heights, strict=True):
        words = Words(text, scale * box[0][0], scale * box[1][0])
        level = sum(y - slope * x for x, y in box) / 4  # A page seldom lies straight.
        # A box's height depends on its letters, so only much larger type is told apart.
        large = height > 1.5 * median(heights)
        lines.append(line_of([words], size * (1.5 if large else 1), -scale * level))
    return side_by_side(from_the_top(_by_column(lines)))


def _by_column(lines: list[PdfLine]) -> list[PdfLine]:
    """Put a second column of prose after the first. Boxes are found straight across both."""
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    return sorted(lines, key=lambda line: (line.left > 0.9 * middle, -line.baseline))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": _LEAST_CONFIDENCE})
