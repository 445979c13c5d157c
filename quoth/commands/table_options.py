"""Turning what a user typed into the brief for a table, or for the next version of one."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any, Unpack

from quoth.commands.options import Spending, make_brief
from quoth.document.report import Report
from quoth.errors import UsageError
from quoth.handoffs import TableBrief
from quoth.text.markup import one_line

MAX_ROWS = 500
MAX_COLUMNS = 30
MAX_CELLS = 2_500
MAX_HEAD_CHARACTERS = 300


class TableOptions(Spending, total=False):
    """The options of `quoth table`."""

    rows: Iterable[str]
    sources: str | Path | Iterable[str | Path]
    web: bool
    """Whether to look the rows up on the web as well as in `sources`."""
    language: str | None
    since: date | str | None
    fresh: bool
    formats: Iterable[str]


def make_table_brief(
    subject: str, columns: Iterable[str], **options: Unpack[TableOptions]
) -> TableBrief:
    return _brief(subject, columns, dict(options))


def next_version(
    report: Report, path: Path, columns: Iterable[str], **options: Unpack[TableOptions]
) -> TableBrief:
    """Return the brief for the table at `path`, with any more columns, rows and sources."""
    if not report.columns:
        raise UsageError(f"{path} was not made by `quoth table`. Give a subject for a new table.")
    rows = _heads(options.get("rows", ()), "row")
    if rows and not report.rows:
        raise UsageError("That table has a row for each document. Add one with --sources.")
    kept = {
        "rows": (*report.rows, *rows),
        "web": options.get("web") or bool(report.web_queries),
        "language": options.get("language") or report.language,
        "since": options.get("since") or report.since,
    }
    all_columns = (*report.columns, *_heads(columns, "column"))
    brief = _brief(report.topic, all_columns, {**options, **kept}, report.named)
    return brief.model_copy(update={"path": path})


def caught_up(brief: TableBrief, report: Report) -> TableBrief:
    """Return the brief with all that the table has now, so that no run undoes another's."""
    if not report.columns:
        return brief
    fields = {
        "columns": tuple(dict.fromkeys((*report.columns, *brief.columns))),
        "rows": tuple(dict.fromkeys((*report.rows, *brief.rows))),
        "sources": tuple(dict.fromkeys((*report.named, *brief.sources))),
    }
    check_size(len(fields["rows"]), len(fields["columns"]))
    return brief.model_copy(update=fields | {"web": brief.web or bool(report.web_queries)})


def _brief(
    subject: str, columns: Iterable[str], given: dict[str, Any], named: tuple[str, ...] = ()
) -> TableBrief:
    """`named` are an earlier version's sources. One that has gone since costs only its row."""
    if unknown := given.keys() - TableOptions.__annotations__.keys():
        raise UsageError(f"There is no option {min(unknown)!r}. docs/tables.md lists them.")
    columns, rows = _heads(columns, "column"), _heads(given.pop("rows", ()), "row")
    if not columns:
        raise UsageError('A table needs a column. Give each with --column "what to ask".')
    brief = make_brief(subject, **given)
    sources = tuple(dict.fromkeys((*named, *brief.sources)))
    if not (rows or sources):
        raise UsageError(
            "A table needs rows. Name documents with --sources, or things to look up with --row."
        )
    web = bool(given.get("web")) or not sources
    if web and not rows:
        raise UsageError(
            "A document's row rests on that document alone. Leave out --web, or name each --row."
        )
    check_size(len(rows), len(columns))
    fields = {"sources": sources, "web": web, "columns": columns, "rows": rows}
    return TableBrief.model_validate(dict(brief) | fields)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UsageError(
            f"That is {rows:,} rows by {columns:,} columns. A table is limited to {MAX_ROWS} rows, "
            f"{MAX_COLUMNS} columns and {MAX_CELLS:,} cells, so split it into several."
        )


def _heads(given: Iterable[str], kind: str) -> tuple[str, ...]:
    heads = tuple(dict.fromkeys(map(one_line, [given] if isinstance(given, str) else given)))
    if not all(any(map(str.isalnum, head)) for head in heads):
        raise UsageError(f"A {kind} is empty. Give it a few words, or leave it out.")
    if max(map(len, heads), default=0) > MAX_HEAD_CHARACTERS:
        raise UsageError(f"A {kind} is over {MAX_HEAD_CHARACTERS} characters. Shorten it.")
    return heads
