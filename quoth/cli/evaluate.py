"""`eval`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json, call_quietly, print_json, say, show_events

if TYPE_CHECKING:
    from quoth.evals.grading import Scorecard

app = typer.Typer()

_COLUMN = 34


@app.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="Cases in JSON.")],
    threshold: Annotated[float, typer.Option(help="Exit with 1 below this pass rate.")] = 1.0,
    with_cards: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Compare with these role cards.")
    ] = None,
    with_descriptions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with these tool descriptions.")
    ] = None,
    with_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare with this model.")
    ] = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Run regression cases, and compare two sets of cards, tool descriptions or models."""
    scorecard = call_quietly(
        lambda assistant: assistant.eval(
            file,
            threshold=threshold,
            with_cards=with_cards,
            with_descriptions=with_descriptions,
            with_model=with_model,
            on_event=show_events,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        )
    )
    if as_json:
        print_json(scorecard)
    else:
        say("\n".join(line.rstrip() for line in _lines(scorecard)))
    raise typer.Exit(0 if scorecard.passed else 1)


def _lines(scorecard: "Scorecard") -> Iterator[str]:
    scores = scorecard.setups

    def row(name: str, *cells: str) -> str:
        return f"{name[:43]:45}" + "".join(f"{cell:{_COLUMN}}  " for cell in cells)

    yield row("", *(score.label for score in scores))
    for number, sides in enumerate(zip(*(score.cases for score in scores), strict=True), start=1):
        cells = (f"{'pass' if s.passed else 'FAIL'}  {' > '.join(s.tools) or '-'}" for s in sides)
        yield row(f"{number:2} {sides[0].name}", *cells)
        for score, side in zip(scores, sides, strict=True):
            whose = f"{score.label}: " if len(scores) > 1 else ""
            yield from (f"     {whose}{reason}" for reason in side.reasons)
    yield ""
    passes = (
        f"{sum(c.passed for c in s.cases)} of {len(s.cases)} ({s.pass_rate:.0%})" for s in scores
    )
    yield row("Passed", *passes)
    yield row("Mean steps", *(f"{score.mean_steps:.1f}" for score in scores))
    yield row("Mean tokens", *(f"{score.mean_tokens:,.0f}" for score in scores))
    if not scorecard.passed:
        yield f"That is below the threshold of {scorecard.threshold:.0%}."
    yield f"`quoth trace {scorecard.run}` shows each step."
