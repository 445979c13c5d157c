"""What the device can settle with no model: addresses, quotations, figures and names."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from quoth.checking.dates import Date
from quoth.checking.figures import Figure
from quoth.checking.finding import Fault, Finding, unconfirmed
from quoth.checking.names import name_faults
from quoth.checking.numbers import (
    Numbers,
    missing_values,
    needs_source,
    numbers_in,
    source_of,
    unsourced_dates,
)
from quoth.checking.quotations import address_faults, quotation_faults
from quoth.checking.spelling import plain, shown
from quoth.checking.tables import with_tabs, written_out
from quoth.text.language import language_of

language = lru_cache(maxsize=1024)(language_of)


def exact_fault(claim: str, passages: Sequence[str]) -> Finding | None:
    """Return the gravest breach of an exact rule, if there is one."""
    faults = _faults(plain(claim), [with_tabs(plain(each)) for each in passages])
    return min(faults, key=lambda it: it.publishable, default=None)


def is_translated(claim: str, passages: Sequence[str]) -> bool:
    return any(language(passage) != language(claim) for passage in passages)


def numbers_of(text: str) -> Numbers:
    """Read each cell of a table with its scale and its unit."""
    return numbers_in(written_out(text, language(text)), language(text))


def unmatched(claim: str, passages: Sequence[str]) -> list[Figure | Date]:
    """Return the figures and dates that no passage has in just that size and unit."""
    ours, evidence = numbers_of(claim), list(map(numbers_of, passages))

    def is_matched(figure: Figure) -> bool:
        ways = ours.ways_to_read(figure)
        return any(any(source_of(way, source)) for way in ways for source in evidence)

    figures = (it for it in ours.figures if needs_source(it, ours) and not is_matched(it))
    return [*figures, *unsourced_dates(ours, evidence)]


def _faults(claim: str, passages: list[str]) -> Iterator[Finding]:
    evidence = "\n".join(passages)
    yield from address_faults(claim, evidence)
    # Across languages ordinary names are translated too, and in German every noun has a capital.
    capitals = language(claim) != "de" and not is_translated(claim, passages)
    yield from quotation_faults(claim, evidence, titles=capitals)
    ours = numbers_of(claim)
    missing = missing_values(ours, [numbers_in(each, language(each)) for each in passages])
    for each in (*missing, *unmatched(claim, passages)):
        written = shown(ours.text[each.start : each.end])
        if each in missing:
            yield unconfirmed(Fault.NUMBER, f"{written} is not in the source.")
        else:
            yield unconfirmed(
                Fault.WORDING, f"The source does not give {written} in just this form."
            )
    yield from name_faults(ours.undated, evidence, capitals=capitals)
