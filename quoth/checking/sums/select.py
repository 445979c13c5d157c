"""One SELECT over one table: read-only, bounded, and with the same result on every machine."""

import re
import sqlite3
import time
from contextlib import closing
from decimal import Decimal

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError

from quoth.checking.quotations import URL
from quoth.checking.sums.columns import Value
from quoth.checking.sums.grid import Grid
from quoth.errors import ToolError

MAX_CHARACTERS = 1000
MAX_ROWS = 40
MAX_RESULT_CHARACTERS = 3000
MAX_SECONDS = 10
_MAX_VALUE_BYTES = 100_000
_STEPS_BETWEEN_LOOKS = 10_000
_DIGITS = 15
_CONSTANT = re.compile(r"(?:\d|1[12]|10+)(?:\.0*)?")
"""Enough to round, to take a month from a date, and to give a share in per cent."""
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg, exp.Abs, exp.Round, exp.Cast)
_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_RANKINGS = (exp.Ordered, exp.Min, exp.Max)
_CHANGING = re.compile("random|current_|sqlite_")
_NOT_A_SELECT = "Give one SELECT from the table t, with no recursion and nothing random."


class Select:
    def __init__(self, sql: str, grid: Grid):
        if len(sql) > MAX_CHARACTERS:
            raise ToolError(f"The query is over {MAX_CHARACTERS:,} characters. Make it simpler.")
        try:
            self._tree = sqlglot.parse_one(sql, "sqlite")
            self.sql = _spelled(self._tree)
            """As it is cited: on one line, without comments."""
        except (SqlglotError, RecursionError) as error:
            raise ToolError(f"That is not SQLite's SQL: {str(error).splitlines()[0]}") from None
        self._grid = grid
        self._named = {column.name.casefold(): column for column in grid.columns}
        used = {each.name.casefold() for each in self._tree.find_all(exp.Identifier)}
        takes_all = any(
            not isinstance(it.parent, exp.Count) for it in self._tree.find_all(exp.Star)
        )
        self.columns = [it for name, it in self._named.items() if takes_all or name in used]
        """Those that it reads."""

    def result(self) -> list[tuple[str, ...]]:
        """Return the heads, and then the rows."""
        if not (isinstance(self._tree, exp.Query) and self._tree.find(exp.Table)):
            raise ToolError(_NOT_A_SELECT)
        self._check_columns()
        heads, rows = self._run()
        self._check_literals()
        if not rows:
            raise ToolError("No row matches. Check how values are spelt, or ask for a count(*).")
        table = [heads, *(tuple(map(_text, row)) for row in rows)]
        if len(rows) > MAX_ROWS or sum(map(len, map("".join, table))) > MAX_RESULT_CHARACTERS:
            raise ToolError(
                f"The result is over {MAX_ROWS} rows or {MAX_RESULT_CHARACTERS:,} characters. "
                "Group it, select fewer columns, or use ORDER BY and LIMIT."
            )
        return table

    def _check_columns(self) -> None:
        """SQLite would take a misspelt column for a string, and text for a number, silently."""
        aliases = {
            each.name.casefold() for each in self._tree.find_all(exp.Identifier) if _names(each)
        }
        for used in self._tree.find_all(exp.Column):
            column = self._named.get(used.name.casefold())
            if not (column or used.is_star or used.name.casefold() in aliases):
                names = ", ".join(f'"{it.name}"' for it in self._grid.columns)
                raise ToolError(f"There is no column {used.name!r}. There are {names[:2000]}.")
            is_unordered = column and column.kind == "text" and column.remark
            if column and is_unordered and isinstance(used.parent, (*_ORDERINGS, *_RANKINGS)):
                raise ToolError(f"{column.remark} So it has no order.")
            if column and column.kind != "number" and _is_reckoned_with(used):
                raise ToolError(f'"{column.name}" does not hold numbers. {column.remark}'.strip())

    def _check_literals(self) -> None:
        """A model chooses the rows. It may not bring figures or addresses of its own."""
        for literal in self._tree.find_all(exp.Literal):
            context = literal.find_ancestor(exp.Predicate, exp.Limit, exp.Offset, exp.Select)
            if literal.is_string and literal.name.casefold() in ("now", "localtime", "utc"):
                raise ToolError("A result may not depend on the clock. Write the date itself.")
            reaches_result = literal.is_number and isinstance(context, exp.Select)
            if reaches_result and not _CONSTANT.fullmatch(literal.name):
                raise ToolError(
                    f"{literal.name} is not from the table. Use a figure of your own only "
                    "in a condition, and work on from the result."
                )
        if URL.search(self.sql):
            raise ToolError("A query may not hold a web address. Match a part of it with LIKE.")

    def _run(self) -> tuple[tuple[str, ...], list[tuple[Value, ...]]]:
        exact = self._tree.copy()
        for division in exact.find_all(exp.Div):
            # 7 / 2 must not be 3 by accident. It may by design, as in a month's quarter.
            division.set("typed", any(map(_makes_whole, division.this.walk())))
        with closing(self._database()) as database:
            deadline = time.thread_time() + MAX_SECONDS
            database.set_progress_handler(
                lambda: time.thread_time() > deadline, _STEPS_BETWEEN_LOOKS
            )
            try:
                cursor = database.execute(_spelled(exact))
                rows = cursor.fetchmany(MAX_ROWS + 1)
            except sqlite3.Error as error:
                raise ToolError(_cause(error)) from None
            return tuple(_text(each[0]) for each in cursor.description), rows

    def _database(self) -> sqlite3.Connection:
        columns = self.columns or self._grid.columns[:1]
        database = sqlite3.connect(":memory:")
        database.create_collation("NOCASE", _in_any_case)
        declared = (
            exp.to_identifier(it.name, quoted=True).sql("sqlite")
            + (" NUMERIC" if it.kind == "number" else " TEXT COLLATE NOCASE")
            for it in columns
        )
        if len(columns) > database.getlimit(sqlite3.SQLITE_LIMIT_COLUMN):
            raise ToolError("The table has too many columns for *. Name those that you need.")
        database.execute(f"CREATE TABLE t ({', '.join(declared)})")
        database.executemany(
            f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})",
            zip(*(column.values for column in columns), strict=True),
        )
        for name, aggregate in (("sum", _Sum), ("total", _Sum), ("avg", _Mean)):
            database.create_window_function(name, 1, aggregate)
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
        database.set_authorizer(_only_reading)
        return database


class _Sum:
    """SQLite's own adds binary fractions, and takes text for zero."""

    def __init__(self) -> None:
        self.total, self.count = Decimal(0), 0

    def step(self, value: float | None, sign: int = 1) -> None:
        if value is not None:
            self.total += sign * _decimal(value)
            self.count += sign

    def inverse(self, value: float | None) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        return float(self.total) if self.count else None

    def finalize(self) -> float | None:
        return self.value()


class _Mean(_Sum):
    def value(self) -> float | None:
        return float(self.total / self.count) if self.count else None


def _in_any_case(one: str, other: str) -> int:
    """SQLite's own knows only the letters of English."""
    one, other = one.casefold(), other.casefold()
    return (one > other) - (one < other)


def _spelled(tree: exp.Expr) -> str:
    return tree.sql("sqlite", comments=False, unsupported_level=ErrorLevel.RAISE)


def _makes_whole(node: exp.Expr) -> bool:
    is_cast = isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.INTEGER_TYPES)
    return is_cast or isinstance(node, exp.TimeToStr | exp.Substring)


def _names(identifier: exp.Identifier) -> bool:
    return isinstance(identifier.parent, exp.Alias | exp.TableAlias)


def _is_reckoned_with(column: exp.Column) -> bool:
    parent = column.parent
    if isinstance(parent, _ORDERINGS):
        return any(each.is_number for each in parent.iter_expressions())
    return isinstance(parent, (*_ARITHMETIC, exp.Sum, exp.Avg))


def _only_reading(action: int, table: str | None, name: str | None, *_: object) -> int:
    is_call = action == sqlite3.SQLITE_FUNCTION and not _CHANGING.match(name or "")
    is_read = action == sqlite3.SQLITE_READ and not _CHANGING.match(table or "")
    return (
        sqlite3.SQLITE_OK
        if is_call or is_read or action == sqlite3.SQLITE_SELECT
        else sqlite3.SQLITE_DENY
    )


def _cause(error: sqlite3.Error) -> str:
    match getattr(error, "sqlite_errorcode", None):
        case sqlite3.SQLITE_INTERRUPT:
            return f"The query took over {MAX_SECONDS} s. Do not join the table to itself."
        case sqlite3.SQLITE_AUTH:
            return _NOT_A_SELECT
    return f"The query failed: {error}. The table is called t, and only numbers can be added."


def _decimal(number: float) -> Decimal:
    """Keep as many digits as a spreadsheet shows, which hides those that binary fractions add."""
    return Decimal(number if isinstance(number, int) else f"{number:.{_DIGITS}g}")


def _text(value: object) -> str:
    if isinstance(value, int | float):
        return f"{_decimal(value):f}"
    return "" if value is None else " ".join(str(value).split())
