"""HTTP's rules (RFC 9111) for when a stored page may be used without asking its site.

Only a lifetime that the site states counts. The RFC also lets a cache guess one, but a guess
can give an old answer, and asking costs one short request.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.request import parse_http_list

from quoth.records import now

Headers = Mapping[str, str]

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_OF_ONE_ANSWER = ("date", "age")
_KEPT = (*_CONDITIONS, *_OF_ONE_ANSWER, "cache-control", "expires", "vary")
_ALWAYS_ASK = {"no-store", "no-cache"}


def caching_headers(given: Headers, earlier: Headers) -> dict[str, str]:
    """Return what to store of an answer's headers. Those of a 304 amend the `earlier` ones."""
    lasting = {name: text for name, text in earlier.items() if name not in _OF_ONE_ANSWER}
    return lasting | {name: given[name] for name in _KEPT if name in given}


def conditions(stored: Headers) -> dict[str, str]:
    """Return the request headers that let the site answer 304."""
    if "no-store" in _directives(stored):
        return {}
    tags = {ask: stored.get(name, "") for name, ask in _CONDITIONS.items()}
    return {ask: text for ask, text in tags.items() if text and text.isascii()}


def is_fresh(stored: Headers, received: datetime) -> bool:
    directives = _directives(stored)
    if directives.keys() & _ALWAYS_ASK or "*" in stored.get("vary", ""):
        return False
    sent = _moment(stored.get("date", "")) or received
    if "max-age" in directives:
        lifetime: float = _seconds(directives["max-age"])
    else:
        lifetime = ((_moment(stored.get("expires", "")) or sent) - sent).total_seconds()
    age_on_arrival = max((received - sent).total_seconds(), _seconds(stored.get("age", "")))
    return age_on_arrival + (now() - received).total_seconds() < lifetime


def may_be_used_stale(stored: Headers) -> bool:
    """Tell whether the page may stand in for itself while its site cannot be reached."""
    return not _directives(stored).keys() & {*_ALWAYS_ASK, "must-revalidate"}


def _directives(headers: Headers) -> dict[str, str]:
    listed = parse_http_list(headers.get("cache-control", "").lower())
    # Of a directive that is given twice, the first counts.
    pairs = (each.partition("=") for each in reversed(listed))
    return {name.strip(): value.strip('" ') for name, _, value in pairs}


def _seconds(text: str) -> int:
    first = text.partition(",")[0].strip()
    return int(first[:10]) if first.isdecimal() else 0


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
