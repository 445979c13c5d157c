"""Telling a page that was rewritten from another that is served in its place."""

from itertools import pairwise

from quoth.text.markup import one_line
from quoth.text.terms import terms

_STILL_ITSELF = 0.25
_LONGEST_ERROR_PAGE = 2000
SHOWN_CHARACTERS = 400


def is_error_page(before: str, text: str) -> bool:
    """A front page may lose all its words overnight, but it does not shrink to a few lines."""
    return len(text) < min(_LONGEST_ERROR_PAGE, len(before) / 2) and is_another(before, text)


def is_another(before: str, text: str) -> bool:
    """A page that was rewritten keeps its length and many terms. Another keeps neither."""
    known = set(terms(before))
    kept = len(known.intersection(terms(text))) / max(1, len(known))
    return kept * min(1, len(text) / len(before)) < _STILL_ITSELF


def keeps_wording(before: str, text: str) -> bool:
    """A site's pages share many terms, but only a page that has moved has them in their order."""
    known = set(pairwise(terms(before)))
    return len(known.intersection(pairwise(terms(text)))) >= _STILL_ITSELF * len(known)


def shown_instead(text: str) -> str:
    return f"It now shows something else: “{clipped(text)}”"


def clipped(text: str) -> str:
    text = one_line(text)
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"
