"""Errors as HTTP: JSON for programs, and a page for people."""

from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from quoth.errors import ArchiveError, ConflictError, NotFoundError, QuothError, UsageError
from quoth.records import Record
from quoth.text.markup import printable
from quoth.web.rendering import render
from quoth.web.wording import in_app


class BusyError(QuothError):
    """The queue is full."""


class Problem(Record):
    detail: str
    """The cause and the remedy."""


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Refused. `detail` gives the cause and the remedy."}
}
_STATUS = (
    (NotFoundError, 404),
    (ConflictError, 409),
    (BusyError, 429),
    (ArchiveError, 503),
    (QuothError, 400),
)
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "30"}}
_PLAINER = {
    404: "There is nothing at this address.",
    413: "The request is too large. Send less at a time.",
    500: "Something went wrong inside Quoth. The server’s terminal shows the details.",
}


def refusal(request: Request, status: int, detail: str) -> Response:
    detail = printable(detail)
    if request.url.path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        is_from_a_page = "x-csrf-token" in request.headers
        return JSONResponse(
            {"detail": in_app(detail) if is_from_a_page else detail}, status, _HEADERS.get(status)
        )
    page = "sign-in.html" if status == 401 else "problem.html"
    return render(request, page, status, detail=detail, is_missing=status == 404)


async def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status = error.status_code
        response = refusal(request, status, _PLAINER.get(status, error.detail))
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return refusal(request, 415, "Send JSON, with `Content-Type: application/json`.")
        if (fault := error.errors()[0])["type"] == "json_invalid":
            where = f"{fault['ctx']['error']} at character {fault['loc'][-1] + 1}"
            return refusal(request, 422, f"The body is not JSON: {where}. Correct it.")
        return refusal(request, 422, str(UsageError.from_faults(error, "Correct the request.")))  # type: ignore[arg-type]
    status = next((status for kind, status in _STATUS if isinstance(error, kind)), 500)
    return refusal(request, status, _PLAINER[500] if status == 500 else str(error))


EXPLAINED = (HTTPException, RequestValidationError, QuothError, Exception)
"""The last is a bug, and is raised again after its answer, so that its traceback is logged."""
