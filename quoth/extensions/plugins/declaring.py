"""The decorator by which a plugin's typed function becomes a tool."""

from collections.abc import Callable
from typing import Any, TypedDict, TypeVar, Unpack, overload

from pydantic import Field

from quoth.definitions import Definition

F = TypeVar("F", bound=Callable[..., Any])

_MARK = "_quoth_traits"


class Traits(Definition):
    side_effects: bool = False
    """Whether each call waits for the user's approval."""
    public: bool = False
    """Whether what it returns may shape a web query."""
    timeout: float = Field(60, gt=0, le=86_400)


class _Traits(TypedDict, total=False):
    side_effects: bool
    public: bool
    timeout: float


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(**traits: Unpack[_Traits]) -> Callable[[F], F]: ...
def tool(function: F | None = None, /, **traits: Unpack[_Traits]) -> F | Callable[[F], F]:
    """Mark a function as a tool. Its signature and docstring are what a model is told of it."""

    def mark(marked: F) -> F:
        setattr(marked, _MARK, Traits(**traits))
        return marked

    return mark(function) if function else mark


def traits_of(value: object) -> Traits | None:
    found = getattr(value, _MARK, None)
    return found if isinstance(found, Traits) else None
