"""The data that every layer shares. Records hold no behaviour beyond reading themselves."""

import hashlib
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict


class Record(BaseModel):
    """An immutable value that survives a trip through JSON."""

    # Schemas are built on first use, which keeps the start of a command quick.
    model_config = ConfigDict(frozen=True, defer_build=True)


def now() -> datetime:
    return datetime.now(UTC)


def digest(*parts: str) -> str:
    """Return a short name that is the same whenever `parts` are."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def _names(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]
"""A list, or one line with commas."""
