"""Telling apart the ways in which a call fails, since each has its own remedy."""

import re
from enum import Enum, auto

_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|request too large|(?:prompt|input) is too long"
    r"|too many (?:input )?tokens|exceeds the max\w* number of tokens|maximum model length"
    r"|max_model_len"
)
_TOO_LARGE = re.compile(r"too large|too long|context[ _]")
"""Tells an overflow from a 429 that counts a minute's tokens."""
_STATED_WINDOW = re.compile(
    r"(?:\"n_ctx\":|context (?:length|size|window)(?: is| of)?(?: only)?|limit|allowed"
    r"|max_model_len(?:=max_total_tokens)?)[ (:=]{0,3}(\d[\d,]{3,9})"
)
_SPENT = re.compile(
    r"insufficient[ _](?:quota|balance|credits)|credit balance|per-?day|budget limit exceeded"
    r"|key limit exceeded"
)
_IN_FLIGHT = "openrouter_in_flight_budget"
"""With this, a 402 only says that too many calls are under way."""
_FILTERED = re.compile(r"flagged|request blocked|content_filter|content_policy_violation")
_BAD_KEY = re.compile(r"(?:invalid|incorrect|valid)[ _]api[ _]key|api[ _]key[ _](?:not v|inv)alid")
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such) model"
    r"|model.{0,100}(?:not found|not exist)|not a valid model"
    r"|deploymentnotfound|\"model: |no endpoints found"
)
_NO_TOOLS = re.compile(r"--jinja|support tool|tool.call.parser|support the provided")
_BUSY = re.compile(r"rate_limit|overloaded|resource_exhausted|too_many_requests")
"""A stream that has begun with status 200 can say so only in words."""
_USE_RESPONSES = re.compile(
    r"v1/responses|responses api|chatcompletion operation does not work"
    r"|requested operation is unsupported"
)
_UNPARSED = re.compile(r"failed to parse|error parsing tool call|tool_use_failed")


class Failure(Enum):
    KEY = auto()
    QUOTA = auto()
    MODEL = auto()
    ADDRESS = auto()
    """Something answers at the base URL, but not as a model's server."""
    OVERFLOW = auto()
    REJECTED = auto()
    """The server dislikes something in the request."""
    FILTERED = auto()
    """Its owner's rules on content stopped this one prompt or reply."""
    BUSY = auto()
    DOWN = auto()
    SLOW = auto()
    GARBLED = auto()
    """The server works, but this reply is of no use."""
    ADAPTED = auto()
    """The reply taught us how to ask better."""


SETTINGS_AT_FAULT = (Failure.KEY, Failure.QUOTA, Failure.MODEL, Failure.ADDRESS)


class CallError(Exception):
    """One failed attempt. The message completes "The model ..."."""

    def __init__(self, kind: Failure, what: str, body: str = "", wait: float | None = None) -> None:
        super().__init__(what)
        self.kind = kind
        self.body = body.lower()
        self.wait = wait
        """How long the server asked us to wait."""

    @property
    def stated_window(self) -> int | None:
        match = _STATED_WINDOW.search(self.body)
        return int(match[1].replace(",", "")) if match else None

    @property
    def wants_responses(self) -> bool:
        """Whether the server says that the model needs OpenAI's Responses API."""
        return _USE_RESPONSES.search(self.body) is not None

    def names(self, word: str) -> bool:
        return re.search(rf"(?<![a-z_])(?:{word})(?![a-z_])", self.body) is not None


def kind_of(status: int, body: str) -> Failure:
    """Go by the words as well as the status: servers agree on neither."""
    body = body.lower()
    busy = status in (429, 503, 529) or _BUSY.search(body)
    for kind, fits in (
        (Failure.BUSY, _IN_FLIGHT in body),
        (Failure.FILTERED, status in (200, 400, 403) and _FILTERED.search(body)),
        (Failure.QUOTA, status == 402 or _SPENT.search(body)),
        (Failure.KEY, status == 401 or _BAD_KEY.search(body)),
        (Failure.BUSY, busy and not _TOO_LARGE.search(body)),
        (Failure.OVERFLOW, status == 413 or _OVERFLOW.search(body)),
        (Failure.REJECTED, _NO_TOOLS.search(body)),
        (Failure.MODEL, status < 500 and _NO_MODEL.search(body)),
        (Failure.GARBLED, _UNPARSED.search(body)),
        (Failure.KEY, status == 403),
        (Failure.ADDRESS, status in (404, 405) or 300 <= status < 400),
        (Failure.BUSY, busy),
        (Failure.REJECTED, 400 <= status < 500 and status not in (408, 409)),
    ):
        if fits:
            return kind
    return Failure.DOWN
