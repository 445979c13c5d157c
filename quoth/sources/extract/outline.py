"""Reading a tree of HTML elements as blocks of text."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from quoth.records.documents import BlockKind
from quoth.sources.extract.document import NEXT_CELL, Piece, StyledText, code, flow
from quoth.sources.extract.hidden import remove_hidden
from quoth.sources.extract.html_tables import cells_in, data_rows, grid_of, head_rows, holds_data
from quoth.sources.extract.tables import numbered_table, with_links

_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_BLOCKS = frozenset(
    "address article aside blockquote br caption center dd details dialog div dl dt fieldset "  # noqa: SIM905
    "figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section "
    "summary table tbody td tfoot th thead tr ul".split()
).union(_HEADINGS)
_PERMALINK_SIGNS = frozenset(("", "¶", "#", "§", "🔗"))
_MAX_NOTE_MARK = 12
_MAX_DEPTH = 40
_SHAPES = {
    **dict.fromkeys((("msup", 2), ("mover", 2)), "{}^{}"),
    **dict.fromkeys((("msub", 2), ("munder", 2)), "{}_{}"),
    **dict.fromkeys((("msubsup", 3), ("munderover", 3)), "{}_{}^{} "),
    ("mfrac", 2): "{}/{}",
    ("mroot", 2): "{}^(1/{})",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", "}


class PageBlock(NamedTuple):
    piece: Piece
    node: LexborNode
    """The node that holds most of the piece's text."""


class _Setting(NamedTuple):
    """What the elements around a node make of its text."""

    kind: BlockKind = "paragraph"
    level: int = 0
    url: str | None = None


_SPACE, _BREAK, _POWER = StyledText(" "), StyledText("\n"), StyledText("^")
_END = StyledText("")
"""Closes an element that is a block of its own."""


def outline(root: LexborNode, base_url: str) -> list[PageBlock]:
    """Return all the blocks under `root`, in order."""
    return _Reader(base_url).read(root, _Setting())


def all_of_page(html: str, base_url: str) -> list[Piece]:
    """Return what is visible in HTML that has no margins, such as a chapter or a message."""
    page = LexborHTMLParser(html)
    if page.root is None or page.body is None:
        return []
    remove_hidden(page.root)
    return [piece for piece, _ in outline(page.body, base_url)]


class _Reader:
    def __init__(self, base_url: str):
        self._base_url = base_url
        self._blocks: list[PageBlock] = []
        self._runs: list[StyledText] = []
        self._setting = _Setting()
        self._longest: LexborNode | None = None
        self._length = 0

    def read(self, root: LexborNode, setting: _Setting) -> list[PageBlock]:
        # A stack, because pages nest more deeply than Python recurses.
        entered: list[tuple[Iterator[LexborNode], _Setting, StyledText | None]] = []
        closing: StyledText | None = _END
        nodes = iter([root])
        while True:
            for node in nodes:
                if (text := node.text_content) is not None:
                    self._add(text, node, setting)
                elif opened := self._open(node, setting):
                    entered.append((nodes, setting, closing))
                    nodes, (setting, closing) = node.iter(include_text=True), opened
                    break
            else:
                if closing is _END:
                    self._end_block()
                elif closing:
                    self._runs.append(closing)
                if not entered:
                    return self._blocks
                nodes, setting, closing = entered.pop()

    def _add(self, text: str, node: LexborNode, setting: _Setting) -> None:
        length = len(text.strip())
        if length > self._length:
            self._longest, self._length, self._setting = node, length, setting
        if length or self._runs or setting.kind == "code":
            self._runs.append(StyledText(text, setting.url))

    def _end_block(self) -> None:
        if self._longest is not None:
            kind, level, _ = self._setting
            if kind == "code":
                piece = code("".join(run.text for run in self._runs), level)
            else:
                piece = flow(kind, self._runs, level)
            if piece.text:
                self._blocks.append(PageBlock(piece, self._longest))
        self._runs, self._longest, self._length = [], None, 0

    def _open(
        self, element: LexborNode, around: _Setting
    ) -> tuple[_Setting, StyledText | None] | None:
        """Return the setting of an element's children and what follows them, or None to skip it."""
        tag = element.tag or ""
        if tag == "table" and around.kind in ("paragraph", "item") and (rows := data_rows(element)):
            self._end_block()
            self._read_table(element, rows, around)
            return None
        if tag in _BLOCKS:
            return self._open_block(element, tag, around)
        if tag == "a":
            target = element.attrs.sget("href").strip()
            if "#" in target and element.text().strip() in _PERMALINK_SIGNS:
                return None
            url = resolve(self._base_url, target) if target else None
            return _Setting(around.kind, around.level, url), None
        if tag == "math":
            self._add(_formula(element), element, around)
            return None
        if tag == "sup" and around.kind != "code":
            if _is_note_mark(element):
                return None
            if self._is_exponent(element):
                self._runs.append(_POWER)
        return around, None

    def _open_block(
        self, element: LexborNode, tag: str, around: _Setting
    ) -> tuple[_Setting, StyledText | None]:
        if around.kind == "code":
            return around, _BREAK if tag == "br" else None
        if around.kind in ("row", "term") or (around.kind == "heading" and tag == "br"):
            self._runs.append(_SPACE)
            return around, NEXT_CELL if tag in ("td", "th") else _SPACE
        self._end_block()
        return _inside(element, tag, around), _END

    def _read_table(self, element: LexborNode, rows: list[LexborNode], around: _Setting) -> None:
        for caption in element.css("caption"):
            self._blocks += _Reader(self._base_url).read(caption, around)
        cells = [[self._cell(cell) for cell in cells_in(row)] for row in rows]
        grid = grid_of(rows, [[cell.piece.text for cell in each] for each in cells])
        for at, piece in numbered_table(grid, head_rows(rows)):
            own = [cell.piece for cell in cells[at]]
            links = [(c.text[link.start : link.end], link.url) for c in own for link in c.links]
            longest = max(cells[at], key=lambda cell: len(cell.piece.text), default=None)
            piece = with_links(piece, links)._replace(level=around.level)
            self._blocks.append(PageBlock(piece, longest.node if longest else rows[at]))

    def _cell(self, cell: LexborNode) -> PageBlock:
        read = _Reader(self._base_url).read(cell, _Setting("row"))
        return read[0] if read else PageBlock(Piece("row", ""), cell)

    def _is_exponent(self, element: LexborNode) -> bool:
        """Without a sign between them, ten to the sixth would be quoted as 106."""
        after_digit = bool(self._runs) and self._runs[-1].text[-1:].isdigit()
        return after_digit and element.text().lstrip("-−+")[:1].isdigit()


def _inside(element: LexborNode, tag: str, around: _Setting) -> _Setting:
    if tag in _HEADINGS:
        return _Setting("heading", _HEADINGS[tag], around.url)
    level = 0 if around.kind == "heading" else around.level
    match tag:
        case "pre":
            return _Setting("code", level)
        case "li":
            return _Setting("item", level + 1, around.url)
        case "dt":
            return _Setting("term", level + 1, around.url)
        case "dd":
            return _Setting("paragraph", level + 1, around.url)
        case "tr" if holds_data(element):
            return _Setting("row", level, around.url)
        case "p" if around.kind == "heading":  # The heading was never closed.
            return _Setting()
    return around


def _is_note_mark(element: LexborNode) -> bool:
    """In a quote, the number of the page's footnote would pass for a figure or our own citation."""
    parent = element.parent
    linked = element.css_first('a[href*="#"]') is not None or (
        parent is not None and parent.tag == "a" and "#" in parent.attrs.sget("href")
    )
    return linked and len(element.text().strip()) <= _MAX_NOTE_MARK


def resolve(base_url: str, target: str) -> str | None:
    """Return the document that a link leads to, if it is one that could be read."""
    return _joined(base_url.partition("#")[0], target.partition("#")[0])


@lru_cache(maxsize=4096)
def _joined(base_url: str, target: str) -> str | None:
    try:
        url = urljoin(base_url, target)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://", "file://")) else None


def _formula(element: LexborNode, depth: int = 0) -> str:
    children = [child for child in element.iter() if child.is_element_node]
    if not children or depth > _MAX_DEPTH:
        return " " if element.tag == "mspace" else element.text().strip("\n\t ")
    parts = [_formula(child, depth + 1) for child in children]
    tag = element.tag or ""
    if shape := _SHAPES.get((tag, len(parts))):
        text = shape.format(*map(_grouped, parts))
        # A fraction after a whole number is a term of its own.
        return f" {text} " if tag == "mfrac" else text
    text = _SEPARATORS.get(tag, "").join(parts)
    return f"√{_grouped(text)}" if tag == "msqrt" else text


def _grouped(text: str) -> str:
    text = text.strip()
    simple = len(text) <= 1 or text.isalpha() or text.replace(".", "").isdecimal()
    return text if simple else f"({text})"
