"""Making paragraphs, headings and tables of a PDF's lines. Each keeps its page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from quoth.sources.extract.document import EMPTY_BOX, TICKED_BOX, Piece, unwrap
from quoth.sources.extract.pdf_lines import SOFT_HYPHEN, PdfLine
from quoth.sources.extract.pdf_tables import stretches
from quoth.sources.extract.plain import BULLET, prose

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)）」]*\s*$")
_REST_OF_A_SENTENCE = re.compile(r".*?(?:[.!?][\"'”’)]*(?= [A-Z])|$)")
_BREAK = "\ufdd0"  # Not a character of any text. Unlike PDFium's mark, it survives tidying.
_BROKEN_WORD = re.compile(rf"\b(\w+){_BREAK}(\w+)")
_BROKEN_URL = re.compile(r"(://\S{0,200}[./_=])\n(?=[a-z\d]\S{0,200}[./_]\w)")
_COMPOUND = re.compile(r"\b(?=(\w+-\w+))")
_MAX_HEADING_CHARACTERS = 150
_MAX_SENTENCE_CHARACTERS = 600
_MAX_LEAFLET_PAGES = 3
_TITLE_LINES = 15
_LAST_RANK = 6
# The lengths of a paragraph that may have been broken off. A shorter one is a label.
_BROKEN_OFF = range(40, 10_000)


class Typesetting:
    """What a document's own habits say about its lines: its type sizes and its hyphens."""

    def __init__(self, pages: Sequence[Sequence[PdfLine]]):
        self._pages = pages
        self._compounds: set[str] = set()
        sizes = Counter[float]()
        for size, text in ((line.size, line.text) for page in pages for line in page):
            sizes[size] += len(text)
            self._compounds.update(_COMPOUND.findall(text.lower()) if "-" in text else ())
        self._usual = max(sizes, key=sizes.__getitem__, default=0)
        larger = sorted((size for size in sizes if size > 1.08 * self._usual), reverse=True)
        self._ranks = {size: min(rank, _LAST_RANK - 1) for rank, size in enumerate(larger, 1)}

    def title(self) -> str:
        """Return the largest heading of the first page, if it stands out."""
        opening = [each for page in self._pages[:1] for each in _paragraphs(page[:_TITLE_LINES])]
        worded = [lines for lines in opening if lines[0].size in self._ranks and lines[0].text[3:]]
        lines = max(worded, key=lambda lines: lines[0].size, default=[])
        text = self._mended(_joined(lines))
        return text if len(text) <= 2 * _MAX_HEADING_CHARACTERS else ""

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        last: int | None = None
        for number, page in enumerate(self._pages, 1):
            on_cover = number == 1 and len(self._pages) > _MAX_LEAFLET_PAGES
            for piece, running in self._page(page):
                if on_cover and piece.kind == "heading" and piece.level < _LAST_RANK:
                    # A cover's large type heads nothing after it, so any heading ends its reach.
                    piece = piece._replace(level=_LAST_RANK + 1)
                if piece.opens and pieces and pieces[-1].page < number:
                    piece = piece._replace(opens=not _is_same_table(pieces[-3:], piece))
                pieces.append(piece._replace(page=number))
                if running and last is not None:
                    pieces[last], pieces[-1] = _with_sentence_whole(pieces[last], pieces[-1])
                if running and pieces[-1].text:
                    last = len(pieces) - 1
        mended = (piece._replace(text=self._mended(piece.text)) for piece in pieces)
        return list(_without_empty_sections(_with_headings_joined(mended)))

    def _page(self, page: Sequence[PdfLine]) -> Iterator[tuple[Piece, bool]]:
        """Yield pieces, each with whether it is running text, and no caption or footnote."""
        for stretch in stretches(page):
            if isinstance(stretch, tuple):
                yield from ((piece, False) for piece in stretch)
                continue
            for paragraph in _paragraphs(stretch):
                size, bold = paragraph[0].size, all(line.bold for line in paragraph)
                in_bold = _LAST_RANK if bold and size > 0.9 * self._usual else None
                piece = _piece(_joined(paragraph), self._ranks.get(size, in_bold))
                yield piece, piece.kind != "heading" and abs(size - self._usual) < 0.04 * size

    def _mended(self, text: str) -> str:
        """A hyphen at a break stays if the document writes that word with one elsewhere."""

        def mend(word: re.Match[str]) -> str:
            hyphenated = f"{word[1]}-{word[2]}"
            meant = hyphenated.lower() in self._compounds or not word[2][0].islower()
            return hyphenated if meant or word[1][-1].isdigit() else word[1] + word[2]

        text = text.translate(_LIGATURES)
        return _BROKEN_WORD.sub(mend, text).replace(_BREAK, "-") if _BREAK in text else text


def _is_same_table(before: Sequence[Piece], row: Piece) -> bool:
    """A table runs on to the next page if it has as many columns there, and no new heads."""
    widths = [piece.text.count("\t") for piece in before if piece.kind == "row"]
    return not row.head and before[-1].kind == "row" and max(widths) == row.text.count("\t")


def _with_headings_joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Bold lines, one under another, are one heading. Too many are text that is set in bold."""
    joined: list[Piece] = []
    for (in_bold, _), group in groupby(
        pieces,
        key=lambda piece: (piece.kind == "heading" and piece.level == _LAST_RANK, piece.page),
    ):
        run = list(group)
        if in_bold and len(text := " ".join(each.text for each in run)) <= _MAX_HEADING_CHARACTERS:
            joined.append(run[0]._replace(text=text))
        elif in_bold:
            joined += [*(each._replace(kind="paragraph", level=0) for each in run[:-1]), run[-1]]
        else:
            joined += run
    return joined


def _without_empty_sections(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Large type with nothing under it is a statement. As a heading it could never be cited."""
    for piece, after in zip_longest(pieces, pieces[1:]):
        closed = after is None or (after.kind == "heading" and after.level <= piece.level)
        is_statement = piece.kind == "heading" and closed and len(piece.text) in _BROKEN_OFF
        yield piece._replace(kind="paragraph", level=0) if is_statement else piece


def _with_sentence_whole(head: Piece, tail: Piece) -> tuple[Piece, Piece]:
    """Rejoin what a figure or a page's end has parted: half a sentence can say the opposite."""
    at_a_figure = tail.page > head.page and head.text[-1].islower() and tail.text[:1].isdigit()
    goes_on = tail.kind == "paragraph" and (tail.text[:1].islower() or at_a_figure)
    if not goes_on or len(head.text) not in _BROKEN_OFF or _SENTENCE_END.search(head.text[-8:]):
        return head, tail
    rest = next(_REST_OF_A_SENTENCE.finditer(tail.text))[0]
    if tail.page > head.page + 1 or len(rest) > _MAX_SENTENCE_CHARACTERS:
        return head, tail
    joined = head.text + ("" if head.text.endswith(_BREAK) else " ") + rest
    return head._replace(text=joined), tail._replace(text=tail.text[len(rest) :].strip())


def _piece(text: str, rank: int | None) -> Piece:
    is_remark = text.startswith(("(", "•")) or (text.endswith((".", "。")) and not text.isupper())
    if rank and len(text) <= _MAX_HEADING_CHARACTERS and not is_remark:
        return Piece("heading", text, rank)
    return prose(text)


def _joined(lines: Sequence[PdfLine]) -> str:
    text = "\n".join(line.text for line in lines).replace(f"{SOFT_HYPHEN}\n", SOFT_HYPHEN)
    text = _BROKEN_URL.sub(r"\1", text) if "://" in text else text
    return unwrap(text.replace(SOFT_HYPHEN, _BREAK).split("\n"))


def _paragraphs(page: Sequence[PdfLine]) -> Iterator[list[PdfLine]]:
    held: list[PdfLine] = []
    for line in page:
        if held and not _continues(held, line):
            yield held
            held = []
        held.append(line)
    if held:
        yield held


def _is_title(one: PdfLine, other: PdfLine) -> bool:
    """A bold line that fills its column is only the start of a paragraph."""
    bold, plain = (one, other) if one.bold else (other, one)
    return bold.right < plain.right - 2 * bold.size or plain.text.startswith("(") or other.bold


def _continues(held: Sequence[PdfLine], line: PdfLine) -> bool:
    last = held[-1]
    drop, ended = last.baseline - line.baseline, bool(_SENTENCE_END.search(last.text[-8:]))
    if line.text.startswith((EMPTY_BOX, TICKED_BOX)) and abs(drop) >= last.size / 2:
        return False
    if last.text.endswith(SOFT_HYPHEN) or (abs(drop) < last.size / 2 and not last.vertical):
        return True
    if abs(line.size - last.size) > 0.06 * last.size or BULLET.match(line.text):
        return False
    if last.vertical:
        return not ended and abs(last.left - line.left) < 2.2 * last.size
    if not ended and line.text.lstrip()[:1].islower():
        return True  # Across columns too.
    if last.bold != line.bold and (last.bold or ended or not held[1:]) and _is_title(last, line):
        return False
    if last.bold and line.bold and line.text.startswith("("):
        return False
    margin = max(other.right for other in (*held[-3:], line))
    short = margin - last.right > (2 if ended else 8) * last.size
    return 0 < drop < 1.75 * last.size and not short
