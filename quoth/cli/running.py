"""Carrying out a run in the terminal: its progress, its result and its exit status."""

import shlex
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

import typer

from quoth.cli.common import EXIT_INTERRUPTED, call_quietly, print_json, say, tell
from quoth.errors import QuothError
from quoth.text.ages import with_age
from quoth.text.counts import counted

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.document.grid import Grid
    from quoth.document.report import Change
    from quoth.document.sentence import Sentence
    from quoth.events import Emit
    from quoth.handoffs import Result
    from quoth.records.documents import Source
    from quoth.records.steps import Usage
    from quoth.team.user import User

_EXIT_STATUS = {"failed": 1, "no_evidence": 3}
_ROWS_SHOWN = 12


def carry_out(
    command: "Callable[[Assistant, Emit, User], Awaitable[Result]]",
    as_json: bool,
    show: "Callable[[Result, bool], None] | None" = None,
) -> None:
    from quoth.cli.asking import at_terminal
    from quoth.cli.progress import ProgressDisplay
    from quoth.handoffs import Result

    progress = ProgressDisplay()
    try:
        with progress:
            result = call_quietly(
                lambda assistant: command(assistant, progress, at_terminal(progress))
            )
    except KeyboardInterrupt:
        tell(f"Interrupted. {_how_to_resume(progress.run)}".strip())
        raise typer.Exit(EXIT_INTERRUPTED) from None
    except (QuothError, OSError, sqlite3.OperationalError) as error:
        if progress.run:
            error.add_note(_how_to_resume(progress.run))
            if as_json:
                print_json(Result(run=progress.run, status="failed", message=str(error)))
        raise
    (show or show_result)(result, as_json)
    raise typer.Exit(_EXIT_STATUS.get(result.status, 0))


def show_result(result: "Result", as_json: bool) -> None:
    if result.message:
        is_cut_short = result.status == "partial" and result.report
        tell(f"Partial report. {result.message}" if is_cut_short else result.message)
    if result.status in _EXIT_STATUS and result.searched:
        tell("Searched for:\n" + "\n".join(f"  {query}" for query in result.searched))
    if result.to_research:
        tell(f"To look into it, run: quoth research {shlex.quote(result.to_research)}")
    if as_json:
        print_json(result)
    elif result.status not in _EXIT_STATUS:
        say(_summary(result))


def _summary(result: "Result") -> str:
    told = changes_text(result.changes) or (
        _filled(result.table) if result.table else answer_text(result)
    )
    lines = ["", told, ""] if told else []
    if result.report:
        lines += [f"Report  {result.report}", f"        {result.report.with_suffix('.html')}"]
    if result.report and result.table:
        lines.append(f"        {result.report.with_suffix('.xlsx')}")
    lines += (f"{'' if at else 'Notes':8}{note}" for at, note in enumerate(result.notes))
    facts = [result.run, f"{result.seconds:.1f} s", spent(result.usage)]
    if result.reused_sources:
        facts.append(f"{counted(result.reused_sources, 'source')} known from earlier research")
    return "\n".join([*lines, f"Run     {', '.join(facts)}"])


def _filled(table: "Grid") -> str:
    """A grid would not fit a terminal, so each row is a list."""
    lines: list[str] = []
    for row in table.rows[:_ROWS_SHOWN]:
        cells = zip(table.columns, row.cells, strict=True)
        lines += (row.label, *(f"  {column}: {cell.text}" for column, cell in cells))
    more = len(table.rows[_ROWS_SHOWN:])
    return "\n".join([*lines, f"… and {more} more rows"] if more else lines)


def changes_text(changes: "Sequence[Change]") -> str:
    sides = (
        (sign, side) for each in changes for sign, side in (("-", each.before), ("+", each.after))
    )
    return "\n".join(
        f"{sign} {side.marked if side.needs_mark else side.text}" for sign, side in sides if side
    )


def answer_text(result: "Result") -> str:
    from quoth.records.notes import as_the_users

    parts = (*map(as_the_users, result.from_notes), _cited(result))
    return "\n\n".join(filter(None, parts)) or result.answer


def _cited(result: "Result") -> str:
    """Return an answer that has no report, with the sources that a report would hold."""
    from quoth.document.blocks import Paragraph
    from quoth.document.markdown import as_text

    sources = {item.id: item.passage.source for item in result.evidence}
    numbers: dict[str, int] = {}
    references: dict[int, Source] = {}

    def marks(sentence: "Sentence") -> str:
        cited = [sources[name] for name in sentence.evidence if name in sources]
        own = {numbers.setdefault(source.id, len(numbers) + 1): source for source in cited}
        references.update(own)
        return "".join(f"[{number}]" for number in own)

    text = as_text(result.blocks or [Paragraph((each,)) for each in result.sentences], marks)
    listed = (
        f"[{n}] {s.title}, {s.url} (read {with_age(s.retrieved.date())})"
        for n, s in references.items()
    )
    return "\n".join([text, "", *listed]).strip()


def spent(usage: "Usage") -> str:
    if not usage.calls:
        return "0 tokens (no chat model was called)"
    price = "price unknown" if usage.cost is None else f"${usage.cost:.3f}"
    calls = counted(usage.calls, "call")
    return f"{usage.tokens:,} tokens in {calls}, {price}"


def _how_to_resume(run: str | None) -> str:
    return f"Nothing is lost: `quoth resume {run}` carries on." if run else ""
