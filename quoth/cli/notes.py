"""`quoth notes`: browse the notebook and its history."""

from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, tell

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.records.notes import Note

app = typer.Typer()
notes_app = typer.Typer()
app.add_typer(notes_app, name="notes")

Name = Annotated[str, typer.Argument(metavar="ID", help="A note's id, title or file name.")]

_CAUSES = {
    "research": "written by research",
    "file": "read from the file",
    "editor": "saved in Quoth",
    "restore": "restored",
    "merge": "two edits merged",
    "collision": "an edit that came too late, not applied",
    "forget": "a forgotten source removed",
}


@notes_app.callback(invoke_without_command=True)
def notes(
    context: typer.Context,
    tag: Annotated[str | None, typer.Option(help="Only notes with this tag.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 50,
    deleted: Annotated[bool, typer.Option("--deleted", help="List deleted notes.")] = False,
    as_json: Json = False,
) -> None:
    """List notes, the most recently changed first."""
    if context.invoked_subcommand:
        return

    async def listed(assistant: "Assistant") -> "list[Note]":
        found = await assistant.notes(tag, limit + 1, deleted=deleted)
        for problem in await assistant.note_problems():
            tell(f"Not a note: {problem}")
        return found

    found = call(listed)
    if as_json:
        print_json(found[:limit])
    elif found:
        say("\n".join(map(_line, found[:limit])))
    else:
        tell("No such notes." if tag or deleted else 'No notes yet. Start with: quoth "a topic"')
    if len(found) > limit:
        tell(f"These are the newest {limit}. See more with --limit.")


@notes_app.command()
def show(name: Name, as_json: Json = False) -> None:
    """Print a note."""
    note = call(lambda assistant: assistant.note(name))
    if note.deleted:
        tell(f"This note was deleted. Bring it back with: quoth notes restore {note.id}")
    for notice in note.notices:
        tell(f"Warning: {notice}")
    if as_json:
        print_json(note)
    else:
        say(note.text.rstrip())


@notes_app.command()
def history(name: Name, as_json: Json = False) -> None:
    """List a note's revisions, oldest first. --json gives their text too."""
    revisions = call(lambda assistant: assistant.note_history(name))
    if as_json:
        print_json(revisions)
        return
    for revision in revisions:
        saved = f"{revision.saved.astimezone():%Y-%m-%d %H:%M}"
        lines = len(revision.text.splitlines())
        say(f"{revision.number:>3}  {saved}  {lines:>4} lines  {_CAUSES[revision.cause]}")


@notes_app.command()
def restore(
    name: Name,
    revision: Annotated[int | None, typer.Argument(help="Default: undo a deletion.")] = None,
    as_json: Json = False,
) -> None:
    """Bring back a deleted note, or an earlier revision."""
    note = call(lambda assistant: assistant.restore_note(name, revision))
    if as_json:
        print_json(note)
    else:
        say(f"Restored “{note.title}” to notes/{note.file}, as revision {note.revision}.")


def _line(note: "Note") -> str:
    tags = "".join(f"  #{tag}" for tag in note.tags)
    return f"{note.id}  {note.updated.astimezone():%Y-%m-%d}  {note.title}{tags}"
