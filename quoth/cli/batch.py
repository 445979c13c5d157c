"""`quoth batch`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import options
from quoth.cli.common import EXIT_INTERRUPTED, Json, call, print_json, say, tell
from quoth.cli.running import spent

if TYPE_CHECKING:
    from quoth.commands.batch import Entry, Summary
    from quoth.events import Event

app = typer.Typer()


@app.command()
def batch(
    file: Annotated[Path, typer.Argument(help="A topic a line, or CSV with a `topic` column.")],
    jobs: Annotated[int, typer.Option(help="How many topics to work on at once.")] = 4,
    again: Annotated[bool, typer.Option("--again", help="Redo finished topics too.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the topics, and where each stands.")
    ] = False,
    sources: options.Sources = None,
    web: options.Web = False,
    my_files: options.MyFiles = False,
    plan: Annotated[Path | None, typer.Option(help="Questions to ask of every topic.")] = None,
    depth: options.HowDeep = options.Depth.STANDARD,
    language: options.Language = None,
    since: options.Since = None,
    fresh: options.Fresh = False,
    formats: options.Formats = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Research each topic in a file. Limits are per topic. Run it again to do what is left."""
    try:
        summary = call(
            lambda assistant: assistant.batch(
                file,
                jobs=jobs,
                again=again,
                dry_run=dry_run,
                on_event=_Lines(),
                sources=sources or (),
                web=web,
                my_files=my_files,
                plan=plan,
                depth=depth.value,
                language=language,
                since=since,
                fresh=fresh,
                formats=formats or (),
                max_tokens=max_tokens,
                max_cost=max_cost,
                max_seconds=max_seconds,
            )
        )
    except KeyboardInterrupt:
        tell(f"Interrupted. Nothing is lost: {_same_command(again)} carries on.")
        raise typer.Exit(EXIT_INTERRUPTED) from None
    if as_json:
        print_json(summary)
    else:
        say("\n".join([*map(_row, summary.entries), "", _totals(summary, dry_run)]))
    if not dry_run and any(_status(entry) == "failed" for entry in summary.entries):
        tell(f"Some topics failed, and {_same_command(again)} tries only those again.")
        raise typer.Exit(1)


class _Lines:
    """A line when a topic begins, and another when it ends."""

    def __init__(self) -> None:
        self._topics: dict[str, str] = {}
        self._ended = ""

    def __call__(self, event: "Event") -> None:
        match event.kind:
            case "started":
                self._topics[event.run] = event.topic
                tell(f"Run {event.run}: {event.topic}")
            case "finished":
                result = event.result
                why = f" ({result.message})" if result.status == "failed" else ""
                self._ended = f"{_words(result.status)}: {self._topics.pop(result.run)}{why}"
            case "progress" if event.done:
                tell(f"[{event.done}/{event.total}] {self._ended or 'finished earlier'}")
            case "notice":
                tell(event.text)


def _row(entry: "Entry") -> str:
    result = entry.result
    head = f"{_words(_status(entry)):12}{result.run if result else '':11}{entry.topic}"
    details = (str(result.report or ""), result.message.partition("\n")[0]) if result else ()
    return "\n".join([head, *(f"{'':23}{detail}" for detail in details if detail)])


def _totals(summary: "Summary", dry_run: bool) -> str:
    counts = Counter(map(_status, summary.entries))
    parts = [", ".join(f"{count:,} {_words(status)}" for status, count in counts.items())]
    if not dry_run:
        if earlier := sum(entry.earlier for entry in summary.entries):
            parts.append(f"{earlier:,} had finished earlier (--again does them again)")
        parts.append(f"{summary.seconds:.1f} s, {spent(summary.usage)}")
    return ". ".join(parts)


def _status(entry: "Entry") -> str:
    return entry.result.status if entry.result else "to do"


def _words(status: str) -> str:
    return status.replace("_", " ")


def _same_command(again: bool) -> str:
    return "the same command without --again" if again else "the same command"
