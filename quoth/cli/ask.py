"""`ask`: one question, or a conversation."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, tell
from quoth.cli.running import answer_text, carry_out, show_result
from quoth.errors import UsageError

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.events import Event
    from quoth.handoffs import Run

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[
        list[str] | None, typer.Argument(metavar="[QUESTION]", help="Leave out to converse.")
    ] = None,
    about: Annotated[
        str | None, typer.Option(metavar="REPORT.md", help="Carry on this report's conversation.")
    ] = None,
    after: Annotated[
        str | None, typer.Option(metavar="RUN", help="Follow up this answer or report.")
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Only sources with this in their address. Repeatable."),
    ] = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print the conversation of --about or --after.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Answer from past research alone, cited and checked."""
    if show and (question or not (about or after)):
        raise UsageError("--show takes no question, and needs --about REPORT.md or --after RUN.")
    if show:
        turns = call(lambda assistant: assistant.conversation(about, run=after))
        print_json(turns) if as_json else say(_thread(turns) or "Nothing has been asked yet.")
    elif question:
        text = " ".join(question)
        carry_out(
            lambda assistant, on_event, _: assistant.ask(
                text, after=after, about=about, source=source or None, on_event=on_event
            ),
            as_json,
        )
    elif as_json:
        raise UsageError("--json takes one question. Give it, and follow up with --after RUN.")
    else:
        call(partial(_converse, about=about, after=after, source=source or None))


def _thread(turns: "list[Run]") -> str:
    return "\n\n".join(
        f"> {turn.topic}\n\n{answer_text(turn.result) or turn.result.message}" for turn in turns
    )


def _show_notices(event: "Event") -> None:
    if event.kind == "notice":
        tell(event.text)


async def _converse(
    assistant: "Assistant", about: str | None, after: str | None, source: list[str] | None
) -> None:
    from quoth.cli import asking

    if (about or after) and (turns := await assistant.conversation(about, run=after)):
        say(f"{_thread(turns)}\n")
    while question := await asking.ask("Ask a question, or press Enter to stop."):
        try:
            result = await assistant.ask(
                question, after=after, about=about, source=source, on_event=_show_notices
            )
        except UsageError as error:
            tell(error)
            continue
        show_result(result, as_json=False)
        after = result.run
