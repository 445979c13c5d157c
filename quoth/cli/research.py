"""`research`, `update` and `resume`."""

from pathlib import Path
from typing import Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json
from quoth.cli.running import carry_out
from quoth.errors import UsageError

app = typer.Typer()


@app.command()
def research(
    topic: Annotated[list[str], typer.Argument(metavar="TOPIC", help="In quotes.")],
    sources: options.Sources = None,
    web: options.Web = False,
    my_files: options.MyFiles = False,
    plan: Annotated[Path | None, typer.Option(help="A file with one question a line.")] = None,
    review: Annotated[bool, typer.Option("--review", help="Edit and approve the plan.")] = False,
    depth: options.HowDeep = options.Depth.STANDARD,
    language: options.Language = None,
    since: options.Since = None,
    fresh: options.Fresh = False,
    formats: options.Formats = None,
    style: options.Style = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Write a checked report and notes. The word `research` may be left out."""
    if len(topic) > 1:
        raise UsageError(
            f'Put the topic in quotes: quoth "{" ".join(topic)}"\n'
            "A command comes before its options, and each source needs its own --sources."
        )
    carry_out(
        lambda assistant, on_event, user: assistant.research(
            topic[0],
            on_event=on_event,
            user=user,
            sources=sources or (),
            web=web,
            my_files=my_files,
            plan=plan,
            review=review,
            depth=depth.value,
            language=language,
            since=since,
            fresh=fresh,
            formats=formats or (),
            style=style,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        ),
        as_json,
    )


@app.command()
def update(
    report: Annotated[Path, typer.Argument(metavar="REPORT.md")],
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Read a report's sources again, and rewrite what has changed."""
    carry_out(
        lambda assistant, on_event, _: assistant.update(
            report,
            on_event=on_event,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        ),
        as_json,
    )


@app.command()
def resume(
    run: Annotated[str | None, typer.Argument(help="Default: the latest unfinished one.")] = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Finish a run that was interrupted or ran out of budget."""
    carry_out(
        lambda assistant, on_event, user: assistant.resume(
            run,
            on_event=on_event,
            user=user,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        ),
        as_json,
    )
