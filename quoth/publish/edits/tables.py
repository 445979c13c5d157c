"""A row is merged as a whole, so a table's three versions are first given the same columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from quoth.publish.edits.pairing import Pairing
from quoth.publish.edits.units import TextUnit

Units = list[TextUnit]

_CELL = re.compile(r"\|((?:\\.|[^|\\])+|(?=\|))")
_RULE = re.compile(r"[-:|\s]+")
_HEAD_ROWS = 2
"""The heads, and the rule under them."""
_EMPTY = TextUnit("", " ", opens=False)


@dataclass(frozen=True)
class _Table:
    rows: dict[int, Units]
    """The cells of each, by its place among the text's units."""

    @cached_property
    def places(self) -> list[int]:
        return list(self.rows)

    @cached_property
    def columns(self) -> list[list[str]]:
        body = (self.places[0], *self.places[_HEAD_ROWS:])
        width = len(self.rows[body[0]])
        return [[self.cell(at, across).key for at in body] for across in range(width)]

    @cached_property
    def names(self) -> set[str]:
        return {*self.columns[0], *(column[0] for column in self.columns)}

    def cell(self, at: int | None, across: int | None) -> TextUnit:
        row = () if at is None else self.rows[at]
        return row[across] if across is not None and across < len(row) else _EMPTY

    def named(self, name: str) -> int | None:
        """Return the row of that name, if there is just one."""
        body = self.columns[0][1:]
        return self.places[_HEAD_ROWS + body.index(name)] if body.count(name) == 1 else None


def aligned(base: Units, file: Units, new: Units, edit: Pairing) -> tuple[Units, Units, Units]:
    """Return the three texts, with each table that the user has edited in the user's columns.

    Quoth's new columns come after those. Its changes to cells that the user has left are made in
    all three, so that two rows collide only where both have changed one cell.
    """
    texts = list(base), list(file), list(new)
    in_file, in_new = list(_tables(file)), list(_tables(new))
    for old in _tables(base):
        theirs, ours = _likest(old, in_file), _likest(old, in_new)
        if theirs and ours and _contents(theirs) != _contents(old) != _contents(ours):
            for units, rows in zip(texts, _Alignment(old, theirs, ours, edit).rows(), strict=True):
                for at, cells in rows.items():
                    units[at] = replace(units[at], text=f"|{'|'.join(it.text for it in cells)}|")
    return texts


class _Alignment:
    def __init__(self, old: _Table, theirs: _Table, ours: _Table, edit: Pairing):
        self._old, self._theirs, self._ours, self._edit = old, theirs, ours, edit

    def rows(self) -> tuple[dict[int, Units], ...]:
        """Return the rows of the old table, of the user's and of Quoth's new one."""
        old, theirs, ours = self._old, self._theirs, self._ours
        heads = [[column[0] for column in each.columns] for each in (old, ours)]
        if not set(heads[0]) <= set(heads[1]) or any(len({*it}) < len(it) for it in heads):
            return {}, {}, {}  # It is another table now, and no cell is known to be in its place.
        origins = _origins(old, theirs)
        added = [at for at, head in enumerate(heads[1]) if head not in heads[0]]
        layouts = (
            [*origins, *[None] * len(added)],
            [*range(len(origins)), *[None] * len(added)],
            [*(None if at is None else heads[1].index(heads[0][at]) for at in origins), *added],
        )
        base, file, new = (
            {at: [table.cell(at, across) for across in layout] for at in table.rows}
            for table, layout in zip((old, theirs, ours), layouts, strict=True)
        )
        for number, (at, in_file, in_new) in enumerate(self._same_rows()):
            if in_file not in file:  # The user has struck it, so it must not pass for a new row.
                base[at] = new[in_new]
                continue
            cells = enumerate(zip(base[at], file[in_file], new[in_new], strict=True))
            for across, (was, edited, now) in cells:
                if edited.content == was.content != now.content:
                    base[at][across] = file[in_file][across] = now
            if number < _HEAD_ROWS:
                base[at] = new[in_new] = file[in_file]
        return base, file, new

    def _same_rows(self) -> Iterator[tuple[int, int, int]]:
        old, theirs, ours = self._old, self._theirs, self._ours
        yield from zip(old.places[:_HEAD_ROWS], theirs.places, ours.places, strict=False)
        for at in old.places[_HEAD_ROWS:]:
            name = old.cell(at, 0).key
            if old.named(name) and (in_new := ours.named(name)):
                yield at, theirs.named(name) or self._edit.became.get(at, -1), in_new


def _origins(old: _Table, theirs: _Table) -> list[int | None]:
    """Return which old column each of the user's is: by its head, or if renamed by its cells."""
    scored = (
        (one[0] == other[0], len({*one[1:]} & {*other[1:]}) / len({*one[1:]} or {""}), at, to)
        for at, one in enumerate(old.columns)
        for to, other in enumerate(theirs.columns)
    )
    origins: list[int | None] = [None] * len(theirs.columns)
    for has_head, shared, at, to in sorted(scored, reverse=True):
        if (has_head or shared >= 1 / 2) and origins[to] is None and at not in origins:
            origins[to] = at
    return origins


def _tables(units: Sequence[TextUnit]) -> Iterator[_Table]:
    runs: list[dict[int, Units]] = []
    for at, unit in enumerate(units):
        if unit.text.startswith("|"):
            if not (runs and at - 1 in runs[-1] and unit.lead.count("\n") == 1):
                runs.append({})
            runs[-1][at] = [replace(_EMPTY, text=it) for it in _CELL.findall(unit.text)]
    for rows in runs:
        first = min(rows)
        if rows[first] and first + 1 in rows and _RULE.fullmatch(units[first + 1].text):
            yield _Table(rows)


def _likest(old: _Table, tables: list[_Table]) -> _Table | None:
    """Take from `tables` the one that has most of the old table's heads and rows' names."""
    best = max(tables, key=lambda it: len(old.names & it.names), default=None)
    if best is None or not old.names & best.names - {"", old.columns[0][0]}:
        return None
    tables.remove(best)
    return best


def _contents(table: _Table) -> list[list[str]]:
    return [[cell.content for cell in row] for row in table.rows.values()]
