"""Errors, sorted by who can fix them. Anything else is a bug and keeps its traceback."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from pydantic import ValidationError


class QuothError(Exception):
    """The user can fix this. The message names the cause and the remedy."""

    exit_status = 1


class UsageError(QuothError):
    """A wrong argument, setting or input file."""

    exit_status = 2

    @classmethod
    def from_faults(cls, error: "ValidationError", remedy: str) -> Self:
        """Name each key that failed validation. Values are left out: one may be a secret."""
        faults = (
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
            for fault in error.errors()
        )
        return cls(f"{'; '.join(faults)}. {remedy}")


class NotFoundError(UsageError):
    """No run, note or report has that name."""


class ConflictError(UsageError):
    """The request is sound, but not in the present state of things."""


class ArchiveError(QuothError):
    """The archive cannot be read or written, for a reason outside Quoth."""


class ToolError(Exception):
    """The model can fix this. The message is the tool's result, and says what to do instead."""


class PassingToolError(ToolError):
    """A fault that may have passed by the time a run is resumed, so the call is made again."""
