"""`quoth verify`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, show_events

if TYPE_CHECKING:
    from quoth.commands.verify.outcome import Verification, Verified

app = typer.Typer()


@app.command()
def verify(
    report: Annotated[Path, typer.Argument(metavar="REPORT.md", help="Ours or another tool's.")],
    live: Annotated[
        bool, typer.Option("--live", help="Fetch the sources again, and list quotes that are gone.")
    ] = False,
    judge: Annotated[
        bool, typer.Option("--judge", help="Have the chat model read every sentence.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check each sentence of a report against its source. Exit with 1 if any fails."""
    outcome = call(
        lambda assistant: assistant.verify(report, live=live, judge=judge, on_event=show_events)
    )
    if as_json:
        print_json(outcome)
    else:
        say("\n".join(_lines(outcome)))
    if not outcome.ok:
        raise typer.Exit(1)


def _lines(outcome: "Verification") -> Iterator[str]:
    # What needs attention comes last, where a terminal shows it.
    for sentence in sorted(outcome.sentences, key=lambda each: each.failed):
        yield from _sentence(sentence)
    for gone in outcome.gone:
        yield from (labelled("GONE", f"“{gone.quote}”"), labelled("", gone.url))
    for unread in outcome.unread:
        yield from (labelled("UNREAD", unread.url), labelled("", unread.reason))
    for alert in reversed(outcome.alerts):
        if not alert.is_unchecked:
            label = "NOTICE" if alert.kind == "notice" else "new text"
            yield from (labelled(label, f"“{alert.text}”"), labelled("", alert.url))
    yield ""
    if outcome.unstored:
        yield (
            f"Sources not in this archive: {len(outcome.unstored)}. "
            "The passages in the report's record stood in for them."
        )
    yield _summary(outcome)


def _sentence(sentence: "Verified") -> Iterator[str]:
    verdict = sentence.verdict.value
    text = f"{sentence.text}{' (edited)' if sentence.edited else ''}"
    yield labelled(verdict.upper() if sentence.failed else verdict, text)
    if verdict != "supported":
        yield labelled("", sentence.reason)
    if sentence.failed:
        yield from (labelled("", url) for url in sentence.sources)


def labelled(label: str, text: str) -> str:
    return f"{label:<13}{' '.join(text.split())}"


def _summary(outcome: "Verification") -> str:
    counts = outcome.counts | {
        "uncited and not checked": len(outcome.uncited),
        "quotes gone": len(outcome.gone),
        "sources unread": len(outcome.unread),
        "notices in sources": sum(alert.kind == "notice" for alert in outcome.alerts),
    }
    failed = counts.pop("failed")
    facts = ", ".join(f"{name} {n}" for name, n in counts.items() if n or name == "supported")
    blame = f" on {failed} of {len(outcome.sentences)} sentences" if failed else ""
    return f"{'Passed' if outcome.ok else 'Failed'}{blame}: {facts}."
