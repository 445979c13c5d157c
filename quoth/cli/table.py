"""`quoth table`."""

from pathlib import Path
from typing import Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json
from quoth.cli.running import carry_out

app = typer.Typer()


@app.command()
def table(
    subject: Annotated[
        str, typer.Argument(help="In quotes. Or an earlier table's .md file, to add to it.")
    ],
    column: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What to ask of each row. Repeatable.")
    ] = None,
    row: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A thing to look up. Default: each of --sources."),
    ] = None,
    sources: options.Sources = None,
    web: options.Web = False,
    language: options.Language = None,
    since: options.Since = None,
    fresh: options.Fresh = False,
    formats: options.Formats = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Fill one checked cell for each row and column, and write a spreadsheet too."""
    carry_out(
        lambda assistant, on_event, _: assistant.table(
            Path(subject) if subject.endswith(".md") else subject,
            column or (),
            on_event=on_event,
            rows=row or (),
            sources=sources or (),
            web=web,
            language=language,
            since=since,
            fresh=fresh,
            formats=formats or (),
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        ),
        as_json,
    )
