"""A table's cell says nothing without its heads and its unit, so each is written out with them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from quoth.checking.figures import figures_in
from quoth.checking.quotations import says_verbatim
from quoth.checking.spelling import any_of
from quoth.checking.units import units_named
from quoth.records.documents import Block, Passage, TableHeads
from quoth.text import amounts
from quoth.text.amounts import LETTER_SCALES, MONEY

_TABLE = re.compile(r"(?:^[^\t\n]*\t.*\n*(?:^[^\t\n]{1,120}:\n(?=.*\t))?){2,}", re.MULTILINE)
_PIPE_ROW = re.compile(r"^ *\|(.*)\| *$", re.MULTILINE)
_PIPE_RULE = re.compile(r"^ *\|[-:| ]*-[-:| ]*\| *\n", re.MULTILINE)
_AMOUNT = re.compile(
    rf"(?=.*\d)(?P<money>(?:{MONEY}) ?)?(?P<sign>[-(])?(?P<inner>{MONEY})? ?"
    r"(?P<digits>[\d.,]+(?: \d{3})*)(?P<share> ?%)?\)?(?P<rest> ?[^\d()]{0,12})"
)
_THOUSANDS = r"(?<![\d,.])'?000s?\b"
_NAMES = {10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
_NO = re.compile("no|false|nein|否|[✗✘❌☐]", re.IGNORECASE)
_APART = re.compile(r"(?i:\bper[ -](?:\w+ ){0,3}(?:share|unit)|\bEPS\b)|%|每股")
"""Marks a row or a column that the table's own unit is not for."""
_CAPTION_LINES = 4
_LEANING_WORDS = 3


class Cell(NamedTuple):
    row: str
    column: str
    written: str
    meant: str
    """With the scale and the unit that stand above it."""


class PassageTable(NamedTuple):
    start: int
    end: int
    heads: list[str]
    rows: list[list[Cell]]
    """Each opens with the cell that names it."""

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row[1:]]


def with_tabs(passage: str) -> str:
    """Return the passage with any Markdown table in the form that stored documents have."""
    return _PIPE_ROW.sub(
        lambda row: "\t".join(map(str.strip, row[1].split("|"))), _PIPE_RULE.sub("", passage)
    )


@lru_cache(maxsize=64)
def tables_in(passage: str, language: str) -> list[PassageTable]:
    return list(_tables(passage, language))


def _tables(passage: str, language: str) -> Iterator[PassageTable]:
    for table in _TABLE.finditer(passage):
        heads, *lines = (line.split("\t") for line in table[0].split("\n") if line)
        above = passage[max(0, table.start() - 1000) : table.start()].strip().split("\n")
        caption = [line for line in above[-_CAPTION_LINES:] if "\t" not in line]
        # A label among the rows has one cell. Heads may lack the corner.
        widths = {len(line) for line in lines} - {1}
        heads = ["", *heads] if widths == {len(heads) + 1} else heads
        if widths == {len(heads)} and not any(map(_is_value, heads[1:])):
            outer = [heads[0], *reversed(caption)]
            rows, group = [], ""
            for line in lines:
                group = group if line[1:] else line[0]
                rows.append(_row(heads, line, outer, language, group))
            yield PassageTable(*table.span(), heads, rows)


def cells_of(passage: Passage, row: Block, group: str, language: str = "en") -> list[Cell]:
    """Return one of a stored passage's rows, which may be shorter or longer than its heads."""
    table, line = passage.table or TableHeads(), passage.text[row.start : row.end].split("\t")
    heads = [*table.columns, *[""] * len(line)]
    outer = [heads[0], *reversed(table.caption.split("\n")), table.unit]
    return _row(heads, line, outer, language, group)


def cells_under(
    one: str, other: str, passage: str, language: str
) -> Iterator[tuple[Cell, PassageTable]]:
    """Yield the cells under these two heads, taken either way round."""
    for table in tables_in(passage, language):
        for cell in table.cells:
            ways = ((one, other), (other, one))
            if any(says_verbatim(cell.row, a) and says_verbatim(cell.column, b) for a, b in ways):
                yield cell, table


def _is_value(head: str) -> bool:
    return bool(_AMOUNT.fullmatch(head)) and not re.match(r"(?:19|20)\d\d\b|\d+ ?[^\W\d]", head)


def _row(
    heads: list[str], line: list[str], outer: list[str], language: str, group: str = ""
) -> list[Cell]:
    name, *values = line
    # "Diluted" means what the label above it says, and a row with its own measure does not.
    label = f"{group} {name}" if len(name.split()) <= _LEANING_WORDS else name
    cells = (
        Cell(name, head, value, _meant(value, head, label, outer, language))
        for head, value in zip(heads[1:], values, strict=False)
    )
    return [Cell(name, heads[0], name, name), *cells]


def _meant(value: str, head: str, label: str, outer: list[str], language: str) -> str:
    """The nearest head that gives a unit or a scale holds. Accounts put a loss in brackets."""
    amount = _AMOUNT.fullmatch(value)
    if not amount or re.fullmatch(r"(?:19|20)\d\d", value):
        return value
    money, rest = amount["money"] or amount["inner"] or "", amount["share"] or amount["rest"]
    sign = "-" if amount["sign"] else ""
    if not rest:
        heads = [head, label, *outer]
        if _APART.search(label):
            heads = [label]
        elif _APART.search(re.sub(r"\bexcept .*", "", head)):
            heads = [head, label]
        unit = "" if money else next(filter(None, (_unit(each, language) for each in heads)), "")
        scale = next((size for each in heads for size in scales_named(each, language)), 1)
        money, unit = (unit, "") if re.fullmatch(MONEY, unit) else (money, unit)
        words = _NAMES | {size: word for word, size in amounts.scales(language).items()}
        word = (_NAMES if language == "en" else words).get(scale) or words.get(scale, "")
        rest = unit if unit == "%" else f" {word} {unit}".replace("  ", " ").rstrip()
    return f"{sign}{money.strip()}{amount['digits']}{rest}"


@lru_cache(maxsize=1024)
def _unit(head: str, language: str) -> str:
    """A unit is a sign, or it stands in brackets or after "in". A column "Year" has none."""
    said = " ".join(re.findall(rf"\(.*\)|\bin .*|单位.*|{MONEY}|%", unfigured(head, language)))
    said = re.sub(r"\bper .*|\bexcept .*", "", said)
    return next(iter(units_named(said, language).values()), "")


@lru_cache(maxsize=1024)
def scales_named(text: str, language: str) -> list[int]:
    """Return the scales that stand with no figure, as in "in millions", "£m" and "$'000"."""
    known = {word: size for word, size in amounts.scales(language).items() if size >= 1000}
    pattern = (
        rf"(?<![a-z])({any_of(*known)})s?(?![a-z])(?![克米瓦卡字])"
        rf"|(?:{MONEY}|\() ?({any_of(*LETTER_SCALES)})\b(?<!\(m)(?<!\(mm)(?<!\([bt])|{_THOUSANDS}"
    )
    bare = unfigured(re.sub(_THOUSANDS, " thousand", text), language)
    return [
        known.get(word.lower()) or LETTER_SCALES.get(letter.lower(), 1000)
        for word, letter in re.findall(pattern, bare, re.IGNORECASE)
    ]


def unfigured(text: str, language: str) -> str:
    kept = list(text)
    for figure in figures_in(text, language):
        if not figure.spelled:
            kept[figure.start : figure.end] = " " * (figure.end - figure.start)
    return "".join(kept)


def spelled_out(row: list[Cell]) -> str:
    return "; ".join(filter(None, map(_statement, row)))


def _statement(cell: Cell) -> str:
    if _NO.fullmatch(cell.written):
        return f"not {cell.column.lower()}"
    return f"{cell.column}: {cell.meant}" if cell.column and cell.meant else cell.meant


def written_out(passage: str, language: str) -> str:
    """Return the passage with each row of its tables as a sentence."""
    for table in reversed(tables_in(passage, language)):
        rows = "\n".join(("; ".join(table.heads), *map(spelled_out, table.rows)))
        passage = f"{passage[: table.start]}{rows}\n{passage[table.end :]}"
    return passage
