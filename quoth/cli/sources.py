"""`quoth sources`: list what is stored, and read it."""

from typing import Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, tell

app = typer.Typer()
sources_app = typer.Typer()
app.add_typer(sources_app, name="sources")


@sources_app.callback(invoke_without_command=True)
def sources(
    context: typer.Context,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Of the title or address.")] = "",
    everything: Annotated[bool, typer.Option("--all", help="What research read too.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List your files and the pages that you added, the most recently read first."""
    if context.invoked_subcommand:
        return
    found = call(lambda assistant: assistant.sources(search, limit, everything=everything))
    if as_json:
        print_json(found)
    elif found:
        say("\n".join(f"{each.id}  {each.title}\n{'':18}{each.url}" for each in found))
    else:
        tell("No such sources. `quoth add` files one, and --all lists what research read.")


@sources_app.command()
def show(
    name: Annotated[str, typer.Argument(metavar="ID", help="A source's or hit's id, URL or path.")],
    quote: Annotated[str, typer.Option(help="Show the part that has these words.")] = "",
    start: Annotated[int | None, typer.Option(min=0, help="Begin at this character.")] = None,
    as_json: Json = False,
) -> None:
    """Print a source's stored text, a part at a time."""
    part = call(lambda assistant: assistant.read_source(name, start, quote=quote))
    if as_json:
        print_json(part)
    else:
        say(part.text)
    if quote and not part.quoted:
        tell("The stored text does not have that quote.")
    if part.end < part.length:
        tell(f"Read on with: quoth sources show {part.source.id} --start {part.end}")
