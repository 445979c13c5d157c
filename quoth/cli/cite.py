"""`quoth cite`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json, print_json, say, tell
from quoth.cli.running import carry_out, show_result, spent
from quoth.cli.verify import labelled

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.commands.cite.outcome import Citations, Sourced
    from quoth.events import Emit
    from quoth.handoffs import Result
    from quoth.team.user import User

app = typer.Typer()


@app.command()
def cite(
    draft: Annotated[Path, typer.Argument(metavar="DRAFT", help="Your Markdown or Word file.")],
    sources: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH_OR_URL", help="Look here, and not in the archive. Repeatable."),
    ] = None,
    web: Annotated[
        bool,
        typer.Option("--web", help="Search the web for the rest, with queries that you approve."),
    ] = False,
    style: options.Style = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file or folder. Default: beside the draft."),
    ] = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Find sources for your draft, and write a cited copy. Exit with 1 if a claim has none."""

    async def work(assistant: "Assistant", on_event: "Emit", user: "User") -> "Result":
        run = await assistant.submit_cite(
            draft,
            sources=sources or (),
            web=web,
            style=style,
            output=output,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        )
        return await assistant.resume(run.id, on_event=on_event, user=user)

    carry_out(work, as_json, show_citations)


def show_citations(result: "Result", as_json: bool) -> None:
    from quoth.commands.cite.outcome import OUTPUT, Citations

    if OUTPUT not in result.outputs:
        show_result(result, as_json)
        return
    found = Citations.of(result)
    if as_json:
        print_json(found)
    else:
        say("\n".join((*_lines(found), f"Run     {result.run}, {spent(result.usage)}")))
    if result.message:
        tell(result.message)
    if not found.ok:
        raise typer.Exit(1)


def _lines(found: "Citations") -> Iterator[str]:
    # What needs attention comes last, where a terminal shows it.
    for standing in ("supported", "unfound", "contradicted"):
        yield from (line for each in found.having(standing) for line in _claim(each))
    for each in found.unread:
        yield from (labelled("not used", each.url), labelled("", each.reason))
    yield from (labelled("not sent", query) for query in found.proposed)
    others = f" {len(found.uncited):,} not checked, as stating no fact." * bool(found.uncited)
    yield from ("", f"Claims  {found.summary}.{others}", f"Copy    {found.cited_copy}")


def _claim(claim: "Sourced") -> Iterator[str]:
    yield labelled(claim.standing.upper() if claim.failed else claim.standing, claim.text)
    if claim.failed:
        yield labelled("", claim.reason)
    near = "Nearest: " * (claim.standing == "unfound")
    for passage in claim.passages:
        page = f", p. {passage.page}" if passage.page else ""
        yield labelled("", f"{near}“{passage.with_heads()}”".replace("\t", " | "))
        yield labelled("", f"{passage.source.title}{page}, {passage.source.url}")
    yield ""
