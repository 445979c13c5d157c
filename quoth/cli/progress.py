"""What each role is doing: a live panel on a terminal, and plain lines anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from quoth.cli.common import err, printable, show_events, tell
from quoth.events import Event

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

_COLOURS = {"editor": "magenta", "researcher": "cyan", "checker": "green", "note-taker": "yellow"}
_ROWS = 12


class ProgressDisplay:
    """Called with each event of a run."""

    def __init__(self) -> None:
        self.run: str | None = None
        self._doing: dict[tuple[str, str], str] = {}
        self._live: Live | None = None

    def __enter__(self) -> None:
        if sys.stderr.isatty():
            from rich.live import Live
            from rich.spinner import Spinner

            self._spinner = Spinner("dots")
            self._live = Live(
                console=err(), get_renderable=self._panel, transient=True, redirect_stdout=False
            )
            self._live.start()

    def __exit__(self, *failure: object) -> None:
        if self._live:
            self._live.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Give the terminal to a question."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def __call__(self, event: Event) -> None:
        if event.kind == "started":
            self.run = self.run or event.run
        if self._live is None:
            self._print(event)
            return
        match event.kind:
            case "activity":
                self._doing[event.role, event.assignment] = event.text
            case "drafted":
                err().print(printable(event.text), markup=False, highlight=False, end="\n\n")
            case "progress" if event.done < event.total:
                self._doing["reading", ""] = f"{event.text}: {event.done:,} of {event.total:,}"
            case "progress":
                self._doing.pop(("reading", ""), None)
            case "handoff":
                self._doing.pop((event.sender, event.assignment), None)
                self._log(event.sender, event.receiver, event.text)
                if event.receiver in _COLOURS and event.sender not in ("researcher", "checker"):
                    self._doing[event.receiver, event.assignment] = event.text
            case "notice":
                err().print(printable(event.text), style="yellow")

    def _print(self, event: Event) -> None:
        """A writer's first checked paragraph stands for the rest, which would flood a log."""
        if event.kind == "drafted" and ("editor", event.assignment) not in self._doing:
            self._doing["editor", event.assignment] = event.text
            tell(f"editor {event.assignment} wrote: {event.text}")
        show_events(event)

    def _log(self, sender: str, receiver: str, text: str) -> None:
        from rich.text import Text

        route = Text.assemble((sender, _COLOURS.get(sender, "")), (f" → {receiver}", "dim"))
        route.align("left", 25)
        err().print(route + printable(text), no_wrap=True, overflow="ellipsis")

    def _panel(self) -> "Table":
        from rich.table import Table
        from rich.text import Text

        panel = Table.grid(padding=(0, 1), expand=True)
        panel.add_column(width=1)
        panel.add_column(width=23, no_wrap=True)
        panel.add_column(ratio=1, no_wrap=True)
        rows = list(self._doing.items())[-_ROWS:] or [(("coordinator", ""), "")]
        for (role, assignment), text in rows:
            name = Text.assemble((role, _COLOURS.get(role, "")), (f" {assignment}", "dim"))
            panel.add_row(self._spinner, name, Text(printable(text)))
        return panel
