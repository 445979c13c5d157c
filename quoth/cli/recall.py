"""`quoth recall`, `add`, `index` and `forget`: what memory finds, gains and loses."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, show_events, tell
from quoth.text.ages import with_age

if TYPE_CHECKING:
    from quoth.records.notes import Hit

app = typer.Typer()

_SHOWN_CHARACTERS = 400
_NOTHING_ADDED = 3


@app.command()
def recall(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words or a question.")],
    limit: Annotated[int, typer.Option(help="How many results.")] = 10,
    tag: Annotated[str | None, typer.Option(help="Only notes with this tag.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only what was retrieved since then.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="Only sources whose address or path holds this.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Search past research by words and meaning, with no chat model and no web."""
    words = " ".join(query)
    hits = call(lambda it: it.recall(words, limit, tag, since, source, on_event=show_events))
    if as_json:
        print_json(hits)
    elif hits:
        say("\n\n".join(map(_shown, hits)))
    else:
        tell("Nothing in memory bears on that. Research it, or `quoth add` a document.")


@app.command()
def add(
    named: Annotated[
        list[str], typer.Argument(metavar="PATH_OR_URL...", help="Files, folders or pages.")
    ],
    as_json: Json = False,
) -> None:
    """File documents and pages, for recall, ask and research with --my-files."""
    added = call(lambda assistant: assistant.add(named, on_event=show_events))
    read = {source.url for source in added.sources}
    for each in added.skipped:
        tell(f"{'' if each.url in read else 'Skipped '}{each.url}: {each.reason}")
    if as_json:
        print_json(added)
    else:
        for source in added.sources:
            say(f"{source.id}  {source.title}")
        skipped = sum(each.url not in read for each in added.skipped)
        tell(f"Added {len(added.sources):,}, skipped {skipped:,}.")
    if added.waiting:
        tell(f"{added.waiting:,} passages are found by keyword only so far. Run `quoth index`.")
    if not added.sources:
        raise typer.Exit(_NOTHING_ADDED)


@app.command()
def index() -> None:
    """Make every stored page searchable by meaning. You may stop it and start it again."""
    call(lambda assistant: assistant.index(on_event=show_events))
    say("Memory is up to date.")


@app.command()
def forget(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="A note's id or title; a source's id, URL or path.")
    ],
    as_json: Json = False,
) -> None:
    """Delete a note or a source for good, with its history. This cannot be undone."""
    forgotten = call(lambda assistant: assistant.forget(name))
    if as_json:
        print_json(forgotten)
        return
    say(f"Forgot {forgotten.what}.")
    _list("Its statements were removed from these notes:", forgotten.notes)
    _list("A quote was cut from a line of yours. Your own words stay, in:", forgotten.shortened)
    _list("These reports still quote it:", forgotten.reports)
    _list("These backups still hold it:", forgotten.backups)
    _list("These other files still hold some of it:", forgotten.files)
    _list("These stored sources have its words too. Forget each by its URL:", forgotten.sources)


def _list(heading: str, items: Iterable[object]) -> None:
    if lines := [f"  {item}" for item in items]:
        say("\n".join([heading, *lines]))


def _shown(hit: "Hit") -> str:
    text = " ".join(hit.text.split())
    if len(text) > _SHOWN_CHARACTERS:
        text = f"{text[:_SHOWN_CHARACTERS].rstrip()}…"
    lines = textwrap.wrap(text if hit.confirmed else f"{text} (unconfirmed)", 96)
    lines += (f"{hit.source}, {with_age(hit.date)}", *(f"Warning: {each}" for each in hit.notices))
    body = textwrap.indent("\n".join(lines), "  ")
    return f"{hit.title}  [{hit.kind} {hit.id}]\n{body}"
