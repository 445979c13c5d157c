"""`quoth reports`: find, rename, delete and restore reports."""

import shlex
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quoth.cli.common import Json, call, print_json, say, tell

if TYPE_CHECKING:
    from quoth.records.reports import ReportSummary

app = typer.Typer()
reports_app = typer.Typer()
app.add_typer(reports_app, name="reports")

Name = Annotated[str, typer.Argument(metavar="REPORT", help="Its name, or its Markdown's path.")]


@reports_app.callback(invoke_without_command=True)
def reports(
    context: typer.Context,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only those with these words.")] = "",
    sort: Annotated[
        Literal["best", "newest", "oldest", "title"],
        typer.Option(help="With no --search, the best is the newest."),
    ] = "best",
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only those written since then.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 20,
    deleted: Annotated[bool, typer.Option("--deleted", help="List deleted reports.")] = False,
    as_json: Json = False,
) -> None:
    """List reports, or search them."""
    if context.invoked_subcommand:
        return
    found = call(lambda it: it.reports(search, limit + 1, sort=sort, since=since, deleted=deleted))
    if as_json:
        print_json(found[:limit])
    elif found:
        say("\n".join(map(_lines, found[:limit])))
    elif search or since or deleted:
        tell("No such reports.")
    else:
        tell('No reports yet. Start with: quoth "a topic"')
    if len(found) > limit:
        tell(f"These are the first {limit}. See more with --limit.")


@reports_app.command()
def rename(
    name: Name, title: Annotated[str, typer.Argument(help="The new title.")], as_json: Json = False
) -> None:
    """Give a report another title. Its files keep their names."""
    report = call(lambda assistant: assistant.rename_report(name, title))
    undo = shlex.join([report.name, report.former_title])
    _done(report, as_json, f"Renamed it “{report.title}”. To undo: quoth reports rename {undo}")


@reports_app.command()
def delete(
    name: Name,
    for_good: Annotated[
        bool, typer.Option("--for-good", help="Erase one that is deleted already, with no undo.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Move a report to reports/deleted/. Its notes and sources stay."""
    if for_good:
        report = call(lambda assistant: assistant.erase_report(name))
        _done(report, as_json, f"Erased “{report.title}”, with its earlier versions.")
    else:
        report = call(lambda assistant: assistant.delete_report(name))
        undo = f"quoth reports restore {shlex.quote(report.name)}"
        _done(report, as_json, f"Deleted “{report.title}”. To undo: {undo}")


@reports_app.command()
def restore(name: Name, as_json: Json = False) -> None:
    """Bring back a deleted report."""
    report = call(lambda assistant: assistant.restore_report(name))
    _done(report, as_json, f"Restored “{report.title}” to {report.path}")


def _done(report: "ReportSummary", as_json: bool, message: str) -> None:
    if as_json:
        print_json(report)
    else:
        say(message)


def _lines(report: "ReportSummary") -> str:
    return f"{report.created.astimezone():%Y-%m-%d}  {report.title}\n{'':12}{report.path}"
