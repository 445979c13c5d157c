"""A heading is not checked as a claim, so it may bring no figure, quotation or link of its own."""

import re
from collections.abc import Sequence

from quoth.checking.exact import unsourced_numbers
from quoth.checking.quotations import QUOTATION, quotation_faults
from quoth.checking.spelling import plain
from quoth.team.review.links import without_addresses
from quoth.text.markup import one_line

_LONGEST = 300
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_NUMBERING = re.compile(r"^(?:step )?\d{1,2}[.):] ", re.IGNORECASE)
_LEFT_OVER = re.compile(r"[(（]\W*[)）]|(?:\b(?:by|of|in|to|at|see) *|[\s:：,，–—-])+$")


def clean_heading(heading: str, passages: Sequence[str]) -> str:
    """Return the heading without whatever `passages` do not vouch for."""
    written = unnumbered(_MARKDOWN_LINK.sub(r"\1", one_line(heading)[:_LONGEST]))
    text = _without_numbers(_without_misquotations(without_addresses(written), passages), passages)
    return text if text == written else one_line(_LEFT_OVER.sub("", text))


def unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def _without_misquotations(text: str, passages: Sequence[str]) -> str:
    if any(quotation_faults(plain(text), plain("\n".join(passages)))):
        return QUOTATION.sub(lambda quoted: quoted[quoted.lastindex or 0], text)
    return text


def _without_numbers(text: str, passages: Sequence[str]) -> str:
    spelled = plain(text)
    faults = unsourced_numbers(spelled, [*map(plain, passages)])
    cut = {at for place, finding in faults if not finding.publishable for at in place}
    return "".join(each for at, each in enumerate(spelled) if at not in cut) if cut else text
