"""Quoth: a research assistant that checks every sentence against a stored source."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.checking import check
    from quoth.document.sentence import Verdict
    from quoth.errors import QuothError
    from quoth.team.user import User

__all__ = ["Assistant", "QuothError", "User", "Verdict", "check"]

# Loaded on first use: every command and every parser process imports this package.
_HOMES = {
    "Assistant": "assistant",
    "QuothError": "errors",
    "User": "team.user",
    "Verdict": "document.sentence",
    "check": "checking",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'quoth' has no attribute {name!r}")
    return resolve_name(f"quoth.{_HOMES[name]}:{name}")
