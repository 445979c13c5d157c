"""What stands above each row of a document's tables: caption, unit, column heads and label."""

import bisect
import re
from collections.abc import Sequence

from quoth.records.documents import Block, Snapshot, TableHeads
from quoth.text.sentences import sentence_spans

_MAX_CAPTION_CHARACTERS = 300
_MAX_TITLE_CHARACTERS = 120
_CAPTION_LINES = 3
_NUMBERED = re.compile(
    r"^(?:Table|TABLE|Tabelle|Tableau|Tabla|表) ?[A-Z]?\d+(?:[.:：]| [^a-z])", re.MULTILINE
)
_SCALE = r"(?:thousands|millions|billions|[’']?000s?|tsd|mio|mrd)\b"
_UNIT = re.compile(
    rf"\((?:[^()\d]{{0,60}}\W)?{_SCALE}[^()]{{0,120}}\)"
    rf"|^(?:[^.\d]{{0,40}} )?in {_SCALE}[^.]{{0,100}}$|单位[:：].{{1,12}}",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"[^\w\s]{0,3} ?(?:[A-Z]{2,3} ?\W?)?\d(?:[.,' ]?\d)*"  # The sign, currency and digits.
    r"(?: ?[a-zA-Z]{1,3})?[^\w,]{0,3}(?:\(\w\))?"  # A unit, and the mark of a note.
)
_PERIOD = re.compile(
    r"(?:[A-Z]{2,3} ?)?(?:19|20)\d\d(?![.,]?\d{3}|\d|[.,]\d+$).*|(?:FY|CY) ?\d\d|\d[QH] ?\d*"
)


def is_figure(cell: str) -> bool:
    """Say whether a cell holds an amount. A year may head a column, so it is none."""
    return bool(_FIGURE.fullmatch(cell)) and not _PERIOD.fullmatch(cell)


def unit_of(table: TableHeads) -> str:
    """Return the words for its unit, such as "(in millions)", unless its heads have them."""
    found = (unit[0] for line in table.caption.split("\n") if (unit := _UNIT.search(line)))
    return table.unit or next(found, "")


def is_next_row(before: Block, block: Block) -> bool:
    """An empty line parts two tables."""
    return before.kind == block.kind == "row" and block.start - before.end < 2 and not block.head


def heads_of_rows(snapshot: Snapshot) -> dict[int, TableHeads]:
    """Return the heads of each row, by where the row starts."""
    text, blocks = snapshot.text, snapshot.blocks
    found: dict[int, TableHeads] = {}
    table, label, standing = TableHeads(), "", ""
    taken = 0  # The blocks before this one have captioned another table.
    for at, block in enumerate(blocks):
        line = text[block.start : block.end]
        if block.kind != "row":
            standing = _standing_unit(line, blocks[at + 1 : at + 1 + _CAPTION_LINES]) or standing
            continue
        if not at or not is_next_row(blocks[at - 1], block):
            columns = tuple(line.split("\t")) if block.head else ()
            caption = _caption(text, blocks[max(taken, at - _CAPTION_LINES) : at])
            titled = at and _NUMBERED.match(text[blocks[at - 1].start : blocks[at - 1].end])
            if not (_NUMBERED.search(caption) or (titled and at > taken)) and (
                below := _caption_below(text, blocks, at)
            ):
                caption, taken = text[blocks[below].start : blocks[below].end], below + 1
                caption = caption[:_MAX_CAPTION_CHARACTERS]
            said = _UNIT.search(caption) or any(map(_UNIT.search, columns))
            unit = "" if said else _unit(snapshot, at) or standing
            table, label = TableHeads(columns=columns, caption=caption, unit=unit), ""
        is_label = "\t" not in line and not block.head and len(line) <= _MAX_TITLE_CHARACTERS
        group = "" if is_label else label
        if table.group != group:
            table = table.model_copy(update={"group": group})
        found[block.start] = table
        label = line if is_label else "" if _closes(label, line) else label
    return found


def _standing_unit(line: str, after: Sequence[Block]) -> str:
    """A unit in a title with no table near it is for all that follow, as in notes to accounts."""
    is_title = len(line) <= _MAX_TITLE_CHARACTERS and line.endswith(")")
    unit = _UNIT.search(line) if is_title and all(each.kind != "row" for each in after) else None
    return unit[0] if unit else ""


def _closes(label: str, row: str) -> bool:
    """The row "Total assets" ends the rows under "Assets:"."""
    return bool(label) and label.rstrip(":：").casefold() in row.partition("\t")[0].casefold()


def _caption(text: str, before: Sequence[Block]) -> str:
    """Return the titles just above a table, or else the sentence that leads to it."""
    lines: list[str] = []
    for block in reversed(before):
        line = text[block.start : block.end]
        is_title = len(line) <= _MAX_TITLE_CHARACTERS and not line.endswith((".", "。"))
        if block.kind == "paragraph" and _NUMBERED.match(line):
            lines.append(line[:_MAX_CAPTION_CHARACTERS])
            break
        if block.kind != "paragraph" or not (is_title or all(map(_UNIT.fullmatch, lines))):
            break
        if not is_title:
            starts = (start for start, _ in sentence_spans(line))
            start = next((at for at in starts if len(line) - at <= _MAX_CAPTION_CHARACTERS), None)
            lines += [] if start is None else [line[start:]]
            break
        lines.append(line)
    return "\n".join(reversed(lines))


def _caption_below(text: str, blocks: Sequence[Block], at: int) -> int | None:
    """A paper may put "Table 4: ..." under its table, and so just above the next one."""
    at += 1
    while at < len(blocks) and is_next_row(blocks[at - 1], blocks[at]):
        at += 1
    return (
        at
        if at < len(blocks) and _NUMBERED.match(text[(start := blocks[at].start) : start + 20])
        else None
    )


def _unit(snapshot: Snapshot, table: int) -> str:
    """Return a line that gives the unit for its whole page, or for what its heading covers."""
    pages = snapshot.page_starts
    top = pages[bisect.bisect_right(pages, snapshot.blocks[table].start) - 1] if pages else 0
    for block in reversed(snapshot.blocks[max(0, table - 100) : table]):
        line = snapshot.text[block.start : block.end]
        if block.start < top:
            break
        if (
            block.kind != "row"
            and (unit := _UNIT.search(line))
            and (block.kind == "heading" or 2 * len(unit[0]) > len(line))
        ):
            return unit[0]
        if block.kind == "heading" and not pages:
            break
    return ""
