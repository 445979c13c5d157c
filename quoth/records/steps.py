"""The journal's rows: what a run did, stored so that it can be traced and resumed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Protocol

from pydantic import JsonValue

from quoth.records import Record

# Longer silences, such as a wait for approval or a restart, count as this long.
_LONGEST_GAP_SECONDS = 2.0


class Usage(Record):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In US dollars. None when a model's price is unknown."""
    assumed_cost: float = 0.0
    """What stands in for an unknown cost, at a cautious price."""

    @property
    def counted_cost(self) -> float:
        """What counts against the limit on money."""
        return self.assumed_cost if self.cost is None else self.cost

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        cost, known = self.counted_cost + other.counted_cost, None not in (self.cost, other.cost)
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=cost if known else None,
            assumed_cost=0.0 if known else cost,
        )


Cause = Literal["budget", "model", "search", "source"]


class Shortfall(Record):
    """Why some of a run's work could not be done. A run that has one is never complete."""

    cause: Cause
    message: str
    """What happened, and what the user can do."""
    remedy: str = ""
    """What to do in place of resuming, if that would meet the same fault."""

    def after(self, other: "Shortfall") -> "Shortfall":
        said = filter(None, (other.message, other.remedy, self.message))
        return self.model_copy(update={"message": " ".join(said)})


class Step(Record):
    key: str
    """Made of the step's place and a digest of its input, never of the order of arrival."""
    role: str
    assignment: str = ""
    turn: int = 0
    kind: Literal["model", "tool", "handoff"]
    name: str
    input: JsonValue = None
    output: JsonValue = None
    error: str | None = None
    started: datetime
    seconds: float = 0.0
    usage: Usage = Usage()


def working_spans(steps: Sequence[Step]) -> list[tuple[float, float]]:
    """Return when each step began and ended, in seconds of work since the first began."""
    spans, busy_until, cut = [], 0.0, 0.0
    for step in steps:
        start = (step.started - steps[0].started).total_seconds() - cut
        silence = max(0.0, start - busy_until - _LONGEST_GAP_SECONDS)
        cut, start = cut + silence, start - silence
        spans.append((start, start + (0.0 if step.role == "user" else step.seconds)))
        busy_until = max(busy_until, spans[-1][1])
    return spans


class Journal(Protocol):
    """One run's steps."""

    async def get(self, key: str) -> Step | None: ...

    async def put(self, step: Step) -> None:
        """Store the step durably, in place of any with the same key."""


class MemoryJournal:
    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}

    async def get(self, key: str) -> Step | None:
        return self.steps.get(key)

    async def put(self, step: Step) -> None:
        self.steps[step.key] = step
