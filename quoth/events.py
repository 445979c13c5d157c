"""What a run tells its watchers. Interfaces only render these."""

import asyncio
from collections.abc import Callable
from typing import Literal

from quoth.handoffs import Result
from quoth.records import Record


class Started(Record):
    kind: Literal["started"] = "started"
    run: str
    topic: str


class Activity(Record):
    """What a role is doing now."""

    kind: Literal["activity"] = "activity"
    role: str
    assignment: str
    text: str


class Handed(Record):
    kind: Literal["handoff"] = "handoff"
    sender: str
    receiver: str
    assignment: str
    name: str
    text: str


class Drafted(Record):
    """A heading, paragraph, list or table that has had its check, as Markdown without citations."""

    kind: Literal["drafted"] = "drafted"
    assignment: str
    text: str


class Progress(Record):
    kind: Literal["progress"] = "progress"
    text: str
    done: int
    total: int


class Notice(Record):
    """Something that the user should know, which does not stop the run."""

    kind: Literal["notice"] = "notice"
    text: str


class Finished(Record):
    kind: Literal["finished"] = "finished"
    result: Result


Event = Started | Activity | Handed | Drafted | Progress | Notice | Finished
Emit = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The watcher of a run that nobody watches."""


def describe(event: Event) -> str | None:
    """Return the event as a plain line, if it has something to say."""
    match event.kind:
        case "started":
            return f"Run {event.run}"
        case "activity":
            return f"{f'{event.role} {event.assignment}'.strip()}: {event.text}"
        case "handoff":
            return f"{event.sender} -> {event.receiver}: {event.text}"
        case "notice":
            return event.text
        case "progress" if event.done == event.total or event.done % 500 == 0:
            return f"{event.text}: {event.done:,} of {event.total:,}"
    return None


def as_notices(emit: Emit) -> Callable[[str], None]:
    """Return a listener for code that speaks in plain text, such as a model's first download."""
    return lambda text: emit(Notice(text=text))


def from_threads(emit: Emit) -> Emit:
    """Return an `emit` that any thread may call. Watchers hear events on the loop alone."""
    loop = asyncio.get_running_loop()

    def relay(event: Event) -> None:
        loop.call_soon_threadsafe(emit, event)

    return relay
