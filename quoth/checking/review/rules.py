"""What code has the last word on, whoever judged a sentence: addresses, quotations and figures."""

from collections.abc import Sequence
from functools import lru_cache

from quoth.checking.dates import Date
from quoth.checking.exact import language
from quoth.checking.figures import Figure
from quoth.checking.finding import Fault, Finding, unconfirmed
from quoth.checking.numbers import Numbers, missing_values, numbers_in
from quoth.checking.quotations import CODE, URL, address_faults, altered_quotations
from quoth.checking.review.known import Known
from quoth.checking.review.working import Working
from quoth.checking.spelling import plain, shown

_plain_source = lru_cache(maxsize=512)(plain)
_LINK = unconfirmed(Fault.LINK, "It gives a web address. References come only from citations.")


class ExactRules:
    """The rules for one text, against some passages, the user's request and any arithmetic."""

    def __init__(
        self, text: str, known: Known, cited: Sequence[str], expressions: Sequence[str] = ()
    ):
        self._text = plain(text)
        self._sources = list(map(_plain_source, (*known.texts(cited), known.request)))
        pages = (f"p. {it.passage.page}" for it in known.evidence(cited) if it.passage.page)
        given = list(map(_numbers, (*self._sources, *pages)))
        working = Working([*known.expressions(cited), *expressions], given)
        lacking = missing_values(_numbers(self._text), given)
        worked = {each: working.giving(each) for each in lacking}
        self.working = tuple(dict.fromkeys(filter(None, worked.values())))
        self.unsourced: list[Figure | Date] = [
            each for each in lacking if not (worked[each] or working.has_constant(each))
        ]

    @property
    def unsourced_text(self) -> list[str]:
        return [self._text[each.start : each.end].strip() for each in self.unsourced]

    def address_fault(self) -> Finding | None:
        """Code may hold an address that a source gives: there it is inert, and often needed."""
        if URL.search(CODE.sub(" ", self._text)):
            return _LINK
        return next(address_faults(self._text, "\n".join(self._sources)), None)

    def fault(self, *, quotes: bool = True) -> Finding | None:
        altered = altered_quotations(self._text, "\n".join(self._sources))
        quotation = next(altered, None) if quotes else None
        figures = (
            unconfirmed(
                Fault.NUMBER, f"{shown(text)} is not in the source, nor worked out from it."
            )
            for text in self.unsourced_text
        )
        return self.address_fault() or quotation or next(figures, None)


def code_fault(code: str, known: Known) -> Finding | None:
    """An example may choose its own numbers and strings, but no address."""
    sources = "\n".join((*known.texts(known.everything), known.request))
    return next(address_faults(plain(code), plain(sources), is_code=True), None)


def _numbers(text: str) -> Numbers:
    return numbers_in(text, language(text))
