"""Cutting a snapshot into passages that follow its structure."""

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from quoth.records.documents import Block, Passage, Snapshot, TableHeads
from quoth.retrieval.table_heads import heads_of_rows, is_next_row
from quoth.text.sentences import Bounds, sentence_spans
from quoth.text.terms import coverage

# Sizes are in bytes of UTF-8, which track a model's tokens in every script.
USUAL_BYTES = 600
MAX_BYTES = 1200
_STUB_BYTES = 160
_BETWEEN_BLOCKS = 2
_MOST_OF_A_WHOLE = 5
_MAX_HEADING_CHARACTERS = 120
_ASIDE = re.compile(
    r"(?:note|tip|hint|important|warning|caution|注意|提示|警告|小心|重要)\W?", re.IGNORECASE
)
"""The label of a box. Pages mark it up as a heading, but the section goes on after the box."""
_PIECE = re.compile(r"\S.{0,298}\S(?!\S)|\S{1,300}")


class _Placed(NamedTuple):
    block: Block
    headings: tuple[str, ...]
    terms: tuple[str, ...]
    """The terms that the block helps to define."""
    table: TableHeads | None


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def cut(snapshot: Snapshot) -> list[Passage]:
    """Return the snapshot's passages, in order.

    None crosses a heading or a page. A list, table or piece of code stays whole, and with the
    line that introduces it, unless that would pass `MAX_BYTES`. Each part of a table has its heads.
    """
    groups: list[list[_Placed]] = []
    for placed in _placed(snapshot):
        if groups and _continues(snapshot, groups[-1], placed):
            groups[-1].append(placed)
        else:
            groups.append([placed])
    return [_passage(snapshot, group) for group in groups]


def is_aside(passage: Passage) -> bool:
    """Say whether it is a box beside the text, such as a note or a warning."""
    return bool(_ASIDE.fullmatch(passage.text.partition("\n")[0]))


def _is_next(before: Passage, after: Passage) -> bool:
    """Say whether one follows the other under the same heading, with nothing between."""
    is_alike = (before.source, before.headings) == (after.source, after.headings)
    return is_alike and 0 <= after.start - before.end <= _BETWEEN_BLOCKS


def whole(passage: Passage, others: Iterable[Passage]) -> list[Passage]:
    """Return the passage with those that hold the rest of its list or its code, in order."""
    near = sorted(
        (it for it in others if it.source.id == passage.source.id), key=lambda it: it.start
    )
    run = [passage]
    for other in reversed(near):
        run[:0] = [other] if _runs_on(other, run[0]) else []
    for other in near:
        run += [other] if _runs_on(run[-1], other) else []
    return run if len(run) <= _MOST_OF_A_WHOLE else [passage]


def headed(question: str, passages: Iterable[Passage]) -> list[Passage]:
    """Return what opens each section whose heading has only the question's words.

    Such a passage may be a bare figure, which neither keywords nor the judge make much of.
    """
    found: dict[tuple[str, str], Passage] = {}
    for passage in passages:
        for heading in passage.headings[-1:]:
            if coverage(heading, question) == 1 > coverage(heading, passage.source.identity):
                found.setdefault((passage.source.id, heading), passage)
    return list(found.values())


def counterparts(passage: Passage, others: Iterable[Passage]) -> list[Passage]:
    """Return what opens the same section in each other edition of its document."""
    own = (passage.source.title, passage.headings[-1:])
    alike = [it for it in others if it.headings and (it.source.title, it.headings[-1:]) == own]
    dated = (it for it in alike if it.source.dated and it.source.dated != passage.source.dated)
    return list({it.source: it for it in sorted(dated, key=lambda it: -it.start)}.values())


def _runs_on(before: Passage, after: Passage) -> bool:
    if not (_is_next(before, after) and before.blocks and after.blocks):
        return False
    last, first = before.blocks[-1].kind, after.blocks[0].kind
    return first == "code" or (first == "item" and (last == "item" or before.text[-1] in ":："))


def _placed(snapshot: Snapshot) -> Iterator[_Placed]:
    """Yield the body's blocks, long ones in parts, each with what stands above it."""
    headings: dict[int, str] = {}
    terms: dict[int, str] = {}
    tables = heads_of_rows(snapshot)
    for block in snapshot.blocks:
        name = snapshot.text[block.start : min(block.end, block.start + _MAX_HEADING_CHARACTERS)]
        if block.kind == "heading" and _ASIDE.fullmatch(name):
            block = block._replace(kind="paragraph", level=max(terms, default=0))
        elif block.kind == "heading":
            headings = {**_above(headings, block.level), block.level: name}
            terms = {}
            continue
        terms = _above(terms, block.level + (block.kind != "term"))
        for part in _parts(snapshot.text, block):
            table = tables.get(block.start)
            if table and part != block:
                table = _heads_of_part(table, snapshot.text, block, part)
            yield _Placed(part, tuple(headings.values()), tuple(terms.values()), table)
        if block.kind == "term":
            terms[block.level] = name


def _heads_of_part(table: TableHeads, text: str, row: Block, part: Block) -> TableHeads:
    """A part of a long row has the heads of its own cells, and the row's first cell as a label."""
    first = text.count("\t", row.start, part.start)
    columns = table.columns[first : first + text.count("\t", part.start, part.end) + 1]
    label = text[row.start : min(row.end, row.start + _MAX_HEADING_CHARACTERS)].partition("\t")[0]
    return table.model_copy(update={"columns": columns, "group": label if first else table.group})


def _above(names: dict[int, str], level: int) -> dict[int, str]:
    return {rank: name for rank, name in names.items() if rank < level}


def _parts(text: str, block: Block) -> Iterator[Block]:
    """Yield the block, or even parts of a long one that end where a sentence or a line does."""
    body = text[block.start : block.end]
    if size(body) <= (USUAL_BYTES * 1.5 if block.kind == "paragraph" else MAX_BYTES):
        if body.strip():
            yield block
        return
    parts: list[Bounds] = []
    for start, end in _short_spans(body):
        if parts and size(body[parts[-1][0] : end]) <= USUAL_BYTES:
            start = parts.pop()[0]
        parts.append((start, end))
    for start, end in parts:
        yield block._replace(start=block.start + start, end=block.start + end)


def _short_spans(body: str) -> Iterator[Bounds]:
    for start, end in sentence_spans(body):
        if size(body[start:end]) <= MAX_BYTES:
            yield start, end
        else:
            yield from (piece.span() for piece in _PIECE.finditer(body, start, end))


def _continues(snapshot: Snapshot, group: Sequence[_Placed], new: _Placed) -> bool:
    first, last, block = group[0].block, group[-1].block, new.block
    joined = size(snapshot.text[first.start : block.end])
    same_page = _page(snapshot, first.start) == _page(snapshot, block.start)
    if joined > MAX_BYTES or not same_page or new.headings != group[0].headings:
        return False
    if (table := group[-1].table) and not (
        new.table and new.table.columns == table.columns and is_next_row(last, block)
    ):
        return False
    if block.kind == "row" and last.kind != "term":
        return _row_continues(snapshot, group, new)
    if last.kind == "term":
        return block.kind == "term" or block.level >= last.level
    if _ASIDE.fullmatch(snapshot.text[last.start : last.end]):
        return True
    if block.kind == "term" or (len(new.terms) < len(group[-1].terms) and block.kind != "code"):
        return False
    if _ASIDE.fullmatch(snapshot.text[block.start : block.end]):
        return False
    introduced = snapshot.text[last.start : last.end].endswith((":", "："))
    if introduced or block.kind == "code" or block.kind == last.kind != "paragraph":
        return True
    if snapshot.text[block.start : block.end].endswith((":", "：")):
        # It introduces what follows, so it needs the room of a new passage.
        return size(snapshot.text[first.start : last.end]) < _STUB_BYTES
    return joined <= USUAL_BYTES or size(snapshot.text[first.start : last.end]) < _STUB_BYTES


def _row_continues(snapshot: Snapshot, group: Sequence[_Placed], new: _Placed) -> bool:
    """A table takes the lines that introduce it, but does not begin where it has no room."""
    row = new.block
    before = size(above := snapshot.text[group[0].block.start : row.start])
    if group[-1].block.kind != "row":
        # If its caption is below it, what is above may be another table's.
        caption = new.table.caption.rpartition("\n")[2] if new.table else ""
        return before <= USUAL_BYTES and caption in above
    is_label = "\t" not in snapshot.text[row.start : row.end]
    return not is_label or before <= MAX_BYTES - 2 * _STUB_BYTES


def _page(snapshot: Snapshot, offset: int) -> int | None:
    return bisect.bisect_right(snapshot.page_starts, offset) or None


def _passage(snapshot: Snapshot, group: Sequence[_Placed]) -> Passage:
    start, end = group[0].block.start, group[-1].block.end
    return Passage(
        source=snapshot.source,
        start=start,
        text=snapshot.text[start:end],
        headings=group[0].headings + group[0].terms,
        blocks=tuple(
            block._replace(start=block.start - start, end=block.end - start) for block, *_ in group
        ),
        page=_page(snapshot, start),
        table=next(filter(None, (placed.table for placed in group)), None),
    )
