"""`revise` and `versions`."""

from pathlib import Path
from typing import Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json, call, print_json, say
from quoth.cli.running import carry_out, changes_text
from quoth.errors import UsageError

app = typer.Typer()

ReportPath = Annotated[Path, typer.Argument(metavar="REPORT.md")]


@app.command()
def revise(
    report: ReportPath,
    instruction: Annotated[
        list[str], typer.Argument(metavar="INSTRUCTION", help='Such as "shorter", in quotes.')
    ],
    sources: options.Sources = None,
    web: Annotated[
        bool, typer.Option("--web", help="Search the web even if the report has private sources.")
    ] = False,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Change a report as told, researching more if need be, and show the difference."""
    carry_out(
        lambda assistant, on_event, _: assistant.revise(
            report,
            " ".join(instruction),
            sources=sources or (),
            web=web,
            on_event=on_event,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        ),
        as_json,
    )


@app.command()
def versions(
    report: ReportPath,
    compare: Annotated[
        int | None, typer.Option(metavar="N", help="Show what has changed since this version.")
    ] = None,
    to: Annotated[
        int | None, typer.Option(metavar="N", help="Compare with this, not the present one.")
    ] = None,
    restore: Annotated[
        int | None, typer.Option(metavar="N", help="Make this version the newest.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List a report's versions, compare two, or bring one back."""
    if (compare is not None and restore is not None) or (compare is None and to is not None):
        raise UsageError("Give --compare N, perhaps with --to N, or else --restore N.")
    found: object
    if compare is not None:
        found = changes = call(lambda assistant: assistant.compare_versions(report, compare, to))
        text = changes_text(changes) or "The text is the same."
    elif restore is not None:
        found = newest = call(lambda assistant: assistant.restore_version(report, restore))
        text = f"Restored version {restore}, as version {newest.number}."
    else:
        found = listed = call(lambda assistant: assistant.versions(report))
        text = "\n".join(
            f"{each.number:>3}  {each.saved.astimezone():%Y-%m-%d %H:%M}  {each.cause}"
            for each in listed
        )
    if as_json:
        print_json(found)
    else:
        say(text)
