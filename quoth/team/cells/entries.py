"""Looking a column up in the sources' own tables.

A long report has many rows of one name: for each segment, quarter and year. So a value is taken
only if it is for the right period, and more of the document agrees with it than with any other.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from quoth.checking.tables import Cell as TableCell
from quoth.checking.tables import cells_of, scales_named
from quoth.records.documents import Block, Passage, Source
from quoth.retrieval.queries import years
from quoth.retrieval.table_heads import is_figure
from quoth.team.cells.columns import (
    AN_AMOUNT_OF_MONEY,
    TO_ITS_OWNERS,
    Column,
    has_same_words,
    months_in,
    nearest,
)
from quoth.team.cells.row import Row, is_named
from quoth.text.amounts import MONEY
from quoth.text.terms import terms, words

_BY_WORDS = 6
_BY_MEANING = 8
_NEARLY_AS_LIKE = 0.15
_LABEL_CHARACTERS = 120
_STATEMENT = re.compile(
    r"statements? of|(?:income|flows?) statements?|balance sheets?", re.IGNORECASE
)
_ASIDE = re.compile(r" ?/?\([^()]*\)/?|[*:]+$")
_LOSS = re.compile(r"\bloss(?:es)?\b", re.IGNORECASE)


class Entry(NamedTuple):
    """One value in a source's table."""

    passage: Passage
    line: Block
    label: str
    """What it is a value of, without asides. A loss is a negative income."""
    group: str
    cell: TableCell
    year: int | None = None
    months: int | None = None

    @property
    def name(self) -> tuple[str, str]:
        return self.label, self.group

    @property
    def is_in_a_statement(self) -> bool:
        """Whether it stands in one of the accounts proper, and not in a note on them."""
        titles = (*self.passage.headings[-1:], *_caption(self.passage).split("\n"))
        return any(
            _STATEMENT.search(it) and "notes" not in it.lower()
            for it in titles
            if it[-1:] not in ".:"
        )


def entries_in(row: Row) -> list[Entry]:
    return [entry for passage in row.passages if passage.table for entry in _entries(row, passage)]


def look_up(entries: Sequence[Entry], column: Column) -> Entry | None:
    """Return the entry that answers, from the first source that has one beyond doubt."""
    spelt = column.spelt_out("\n".join(f"{it.group}\n{it.cell.row}" for it in entries))
    # Initials may fit other words by chance, so those must mean what was asked.
    column = spelt if spelt == column or column.likeness(spelt.phrase) else column
    for source in dict.fromkeys(entry.passage.source for entry in entries):
        own = _of_the_period([it for it in entries if it.passage.source is source], source, column)
        likeness: dict[tuple[str, str], float] = {}
        for names in _names_like(own, column):
            likeness |= {name: column.likeness(*name) for name in names}
            if any(likeness.get(it.name) and it.is_in_a_statement for it in own):
                break
        if found := _agreed([it for it in own if likeness.get(it.name)], likeness):
            return _with_its_unit(found, own, column)
    return None


def passages_labelled(entries: Sequence[Entry], wordings: Sequence[str]) -> list[Passage]:
    """Return the tables with a row of one of these names, the accounts proper first."""
    labels = {it.label for it in entries}
    wanted = {label for label in labels if any(has_same_words(label, it) for it in wordings)}
    named = (it for it in entries if it.label in wanted)
    return list(dict.fromkeys(it.passage for it in sorted(named, key=_standing)))


def _entries(row: Row, passage: Passage) -> Iterator[Entry]:
    assert passage.table
    group, is_own = passage.table.group, row.owns(passage)
    for line in (each for each in passage.blocks if each.kind == "row" and not each.head):
        name, *cells = cells_of(passage, line, group)
        if not cells:
            group = name.written
            continue
        cells = [each for each in cells if any(map(str.isalnum, each.written))]
        if not row.is_document and _is(row.label, name.written):
            yield from (_entry(passage, line, it.column, "", it, it.column) for it in cells)
        elif not row.is_document and (under := [it for it in cells if _is(row.label, it.column)]):
            yield from (_entry(passage, line, it.row, group, it, "") for it in under)
        elif is_own:
            yield from (_entry(passage, line, it.row, group, it, it.column) for it in cells)
        group = "" if is_named(f"total {group}", name.written) else group


def _entry(
    passage: Passage, line: Block, label: str, group: str, cell: TableCell, when: str
) -> Entry:
    own_name = "".join(passage.source.publisher.lower().split()[:1])

    def bare(text: str) -> str:
        kept = _ASIDE.sub(" ", TO_ITS_OWNERS.sub("", text[:_LABEL_CHARACTERS].lower())).split()
        text = " ".join(word for word in kept if word != own_name)
        return _LOSS.sub("income", text) if cell.meant.startswith("-") else text

    year = max(map(int, years(when, spans=True)), default=None)
    corner = "".join(passage.table.columns[:1]) if passage.table else ""
    months = months_in(when) or months_in(corner)
    return Entry(passage, line, bare(label), bare(group), cell, year, months)


def _is(label: str, head: str) -> bool:
    return words(label) == words(_ASIDE.sub(" ", head))


def _of_the_period(entries: Sequence[Entry], source: Source, column: Column) -> list[Entry]:
    """Return the entries that are alone in their row in being for the time that is asked about."""
    lines: dict[tuple[int, int, str], list[Entry]] = {}
    for entry in entries:
        lines.setdefault((entry.passage.start, entry.line.start, entry.label), []).append(entry)
    latest = Counter(max(it.year or 0 for it in line) for line in lines.values())
    del latest[0]
    # A year that ends in January often goes by the name of the one before.
    now = {year for year, _ in latest.most_common(1)}
    now |= {source.period_end.year} if source.period_end else set()
    months = column.months or months_in(source.period)
    kept: list[Entry] = []
    for line in lines.values():
        year = max(it.year or 0 for it in line)
        if column.year:
            fitting = [it for it in line if it.year == column.year]
        elif year:
            fitting = [it for it in line if it.year == year and year in now]
        else:
            fitting = [] if source.period else line
        fitting = [it for it in fitting if not (it.months and months) or it.months == months]
        amounts = [it for it in fitting if not it.cell.meant.endswith("%")] or fitting
        kept += amounts[:1] if len({it.cell.meant for it in amounts}) == 1 else ()
    return kept


def _names_like(entries: Sequence[Entry], column: Column) -> Iterator[list[tuple[str, str]]]:
    """Yield the few names that are worth the model's time: first by words, and then by meaning."""
    asked, uses = set(terms(column.phrase)), Counter(entry.name for entry in entries)
    main = {it.name for it in entries if it.is_in_a_statement}

    def shared(name: tuple[str, str]) -> float:
        own = set(terms(name[0])) | (set(terms(name[1])) & asked)
        return len(own & asked) / len(own | asked | {"total"}) if own else 0

    def standing(name: tuple[str, str]) -> tuple[bool, int]:
        return name not in main, -uses[name]

    by_words = sorted(filter(shared, uses), key=lambda it: (-shared(it), standing(it)))
    yield by_words[:_BY_WORDS]
    labels = Counter(entry.label for entry in entries)
    notable = [it for it in uses if it in main or labels[it[0]] > 1 or not main]
    near = nearest(column.phrase, dict.fromkeys(label for label, _ in notable), _BY_MEANING)
    named = (sorted((it for it in notable if it[0] == each), key=standing)[:2] for each in near)
    yield list(chain.from_iterable(named))


def _agreed(entries: Sequence[Entry], likeness: dict[tuple[str, str], float]) -> Entry | None:
    """Return the entry whose value most tables give, unless another value has as many."""
    contenders = [it for it in entries if it.is_in_a_statement] or entries
    best = max((likeness[it.name] for it in contenders), default=0)
    contenders = [it for it in contenders if likeness[it.name] > best - _NEARLY_AS_LIKE]
    # Profit and equity are those of the owners, where the accounts set a minority's apart.
    contenders = [it for it in contenders if TO_ITS_OWNERS.search(it.cell.row)] or contenders
    votes = Counter(value for value, _ in {(_value(it), it.passage.start) for it in entries})
    ranked = sorted({_value(it) for it in contenders}, key=lambda value: -votes[value])
    if not ranked or (ranked[1:] and votes[ranked[0]] == votes[ranked[1]]):
        return None
    return min((it for it in contenders if _value(it) == ranked[0]), key=_standing)


def _with_its_unit(entry: Entry, others: Sequence[Entry], column: Column) -> Entry | None:
    """Accounts give the currency in a few rows alone, and their scale is only for money."""
    cell, name = entry.cell, f"{entry.group} {entry.label}".strip()
    is_scaled = " " in cell.meant and " " not in cell.written
    if not (is_scaled and entry.passage.source.period) or re.search(MONEY, cell.written):
        return entry
    is_of_the_accounts = entry.is_in_a_statement and "shares" not in name
    if not (is_of_the_accounts or column.is_kind(name, AN_AMOUNT_OF_MONEY)):
        return entry if scales_named(cell.row, "en") else None
    beside = (it.cell.written for it in others if it.passage.page == entry.passage.page)
    signs = {sign for text in beside for sign in re.findall(MONEY, text)}
    if len(signs) != 1 or re.search(MONEY, cell.meant):
        return entry
    amount = " ".join(cell.meant.split()[:2])
    return entry._replace(cell=cell._replace(meant=re.sub(r"(?=\d)", signs.pop(), amount, count=1)))


def _value(entry: Entry) -> str:
    written = entry.cell.written
    return re.sub(r"[^\d(-]", "", written) if is_figure(written) else written.casefold()


def _standing(entry: Entry) -> tuple[bool, int]:
    return not entry.is_in_a_statement, -len(entry.cell.meant)


def _caption(passage: Passage) -> str:
    return passage.table.caption if passage.table else ""
