"""What a run may ask of the person who started it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from quoth.handoffs import Plan
from quoth.records import Record


class Permission(Record):
    """Something that must not happen until the user says so."""

    role: str
    action: str
    """A tool's name, or a workflow's step."""
    details: str
    """The call's arguments, or the step's question."""


Approve = Callable[[Permission], Awaitable[bool | None]]
"""Returns the user's answer, or None if there turns out to be nobody."""


@dataclass(frozen=True)
class User:
    """Each interface fills in what it can ask. None means that nobody is there."""

    review: Callable[[Plan], Awaitable[Sequence[str]]] | None = None
    """Shows the plan, and returns the questions to research."""
    approve: Approve | None = None


NOBODY = User()
