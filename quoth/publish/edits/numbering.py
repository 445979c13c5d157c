"""Giving Quoth's footnotes the numbers that they have in the user's file.

The user's own sentences cite by those numbers too, so it is never the file that is renumbered.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from quoth.publish.edits.units import CITATION, LISTED, TextUnit, likeness
from quoth.publish.references import DOT

_THE_SAME_NOTE = 0.4
_OF_A_SOURCE = re.compile(r"\[.*?(?<!\\)\]\((\S+?)\)")


def as_in_file(written: Sequence[TextUnit], file: Sequence[TextUnit]) -> list[TextUnit]:
    """The user may have renumbered the footnotes, edited one, or given its number to their own."""
    numbers, fresh = _shared(written, file), _unused(*written, *file)
    theirs = {unit.label: unit for unit in file}
    for note in written:
        if note.label and note.label not in numbers:
            is_own = likeness(note, theirs.get(note.label, note)) >= _THE_SAME_NOTE
            is_free = is_own and note.label not in numbers.values()
            numbers[note.label] = note.label if is_free else next(fresh)
    return _renumbered(written, numbers)


def continued(new: Sequence[TextUnit], earlier: Sequence[TextUnit]) -> list[TextUnit]:
    """A footnote that quotes other words is another footnote, and gets the next number."""
    numbers, fresh = _shared(new, earlier), _unused(*earlier)
    added = {it.label: next(fresh) for it in new if it.label and it.label not in numbers}
    units = _renumbered(new, numbers | added)
    notes = iter(sorted((it for it in units if it.label), key=lambda it: int(it.label or 0)))
    return [replace(it, text=next(notes).text) if it.label else it for it in units]


def _shared(units: Sequence[TextUnit], others: Sequence[TextUnit]) -> dict[str, str]:
    labels: dict[str, dict[str, None]] = {}
    for other in others:
        if other.label and _is_number(other.label):
            labels.setdefault(_quotation(other), {})[other.label] = None
    numbers: dict[str, str] = {}
    for note in units:
        free = (it for it in labels.get(_quotation(note), ()) if it not in numbers.values())
        if note.label and (label := next(free, None)):
            numbers[note.label] = label
    return numbers


def _quotation(note: TextUnit) -> str:
    """The quote and its source without the dates that follow, or else the source's address."""
    text = " ".join(note.text.partition(":")[2].split())
    return found[1] if (found := _OF_A_SOURCE.match(text)) else text.partition(DOT)[0]


def _unused(*units: TextUnit) -> Iterator[str]:
    used = (label for unit in units for label in (unit.label or "", *unit.cites))
    return map(str, count(max(map(int, filter(_is_number, used)), default=0) + 1))


def _is_number(label: str) -> bool:
    return bool(CITATION.fullmatch(f"[^{label}]"))


def _renumbered(units: Sequence[TextUnit], numbers: Mapping[str, str]) -> list[TextUnit]:
    def cite(found: re.Match[str]) -> str:
        return f"[^{numbers[found['number']]}]" if found["number"] in numbers else found.group()

    def list_under(found: re.Match[str]) -> str:
        return f"({numbers.get(found['number'], found['number'])})"

    def text(unit: TextUnit) -> str:
        return (
            LISTED.sub(list_under, unit.text) if unit.is_listed else CITATION.sub(cite, unit.text)
        )

    return [it if it.is_code else replace(it, text=text(it)) for it in units]
