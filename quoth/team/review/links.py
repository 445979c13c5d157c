"""Code writes every reference, so an address that a model wrote is never published."""

import re

from quoth.checking.quotations import CODE, URL, addresses_in
from quoth.text.markup import one_line

_ASIDE = re.compile(
    rf"[(（<](?:(?:see|source|via|见|来源)[:：]? ?)?{URL.pattern}[)）>]", re.IGNORECASE
)


def has_url(text: str) -> bool:
    """Code may hold an address that the source gives: there it is inert, and often needed."""
    return bool(URL.search(CODE.sub(" ", text)))


def without_asides(text: str) -> str:
    """Drop addresses in brackets, which a sentence reads as well without."""
    return re.sub(rf" ?{_ASIDE.pattern}", "", text, flags=re.IGNORECASE)


def without_urls(text: str) -> str:
    """Drop the addresses that `has_url` sees."""
    outside_code = rf"{CODE.pattern}|{URL.pattern}"
    kept = re.sub(outside_code, lambda it: it[0] if it[1] else "", without_asides(text), flags=re.I)
    return one_line(kept)


def without_addresses(text: str, mark: str = "") -> str:
    for address in sorted(set(addresses_in(text)), key=len, reverse=True):
        text = text.replace(address, mark)
    return one_line(text)
