"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query

PAGE_SIZE = 40
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


def window(page: int, size: int = PAGE_SIZE) -> tuple[int, int]:
    """Return a limit and an offset. The one item too many shows that there is a next page."""
    return size + 1, (page - 1) * size


def paged(items: Sequence[object], page: int, size: int = PAGE_SIZE) -> dict[str, Any]:
    return {"items": items[:size], "page": page, "more": len(items) > size}
