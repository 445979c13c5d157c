"""Carrying a user's edits into a report's next version: a three-way merge, by sentence.

The user's file is the frame. Quoth's changes are made in it, and no other byte is touched.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

from quoth.publish.edits.numbering import as_in_file, continued
from quoth.publish.edits.pairing import Pairing
from quoth.publish.edits.tables import aligned
from quoth.publish.edits.units import TextUnit, edited_units, joined, own_units
from quoth.records import Record, digest
from quoth.text.terms import words

_WORDS_OF_A_SENTENCE = 3


class Written(Record):
    """What Quoth last wrote. Whatever differs from it in the file is the user's doing."""

    markdown: str
    struck: tuple[str, ...] = ()
    """Digests of the sentences that the user took out of earlier versions."""
    merged: str = ""
    """A digest of the run and its text, so that a resumed run does not merge the same twice."""


@dataclass(frozen=True)
class Merged:
    markdown: str
    written: Written
    collisions: tuple[str, ...] = ()
    """The user's sentences whose originals Quoth has changed or removed too."""


class Edits:
    def __init__(self, written: Written, file: str):
        self._ending = file[len(file.rstrip()) :]
        base = own_units(written.markdown)
        self.file = edited_units(file.rstrip(), {unit.key for unit in base})
        self.base = as_in_file(base, self.file)
        self.pairing = Pairing.of_edit(self.base, self.file)
        lost = (unit for at, unit in enumerate(self.base) if at not in self.pairing.became)
        self._lost = [unit for unit in lost if not (unit.is_reference or unit.is_notice)]
        sentences = (it for it in self._lost if len(it.words) >= _WORDS_OF_A_SENTENCE)
        struck = {*written.struck, *(_digest(it.words) for it in sentences if not it.introduces)}
        self.struck = struck - {_digest(it.words) for it in self.file}

    def has_struck(self, sentence: str) -> bool:
        wanted = words(sentence)
        was_lost = _holds(self._lost, wanted) and not _holds(self.file, wanted)
        return was_lost or _digest(wanted) in self.struck

    def has_reworded(self, sentence: str) -> bool:
        wanted = words(sentence)
        return _holds(self.base, wanted) and not _holds(self.file, wanted)

    def has_left(self, sentence: str) -> bool:
        """Say whether it stands as Quoth wrote it."""
        return not (self.has_reworded(sentence) or self.has_struck(sentence))

    def merged_with(self, new: str, label: str) -> Merged:
        """`label` is set between the user's wording of a sentence and Quoth's new one."""
        ours = continued(own_units(new), [*self.base, *self.file])
        merge = _Merge(self, ours, label)
        written = Written(markdown=f"{joined(ours)}\n", struck=tuple(sorted(self.struck)))
        text = joined(merge.units()) + self._ending
        return Merged(text, written, tuple(dict.fromkeys(merge.collisions)))


class _Merge:
    def __init__(self, edits: Edits, new: list[TextUnit], label: str):
        self._edits, self._label = edits, label
        self._base, self._file, self._new = aligned(edits.base, edits.file, new, edits.pairing)
        is_as_it_was = (self._base, self._file) == (edits.base, edits.file)
        self._edit = edits.pairing if is_as_it_was else Pairing.of_edit(self._base, self._file)
        self._rewrite = Pairing.of_rewrite(self._base, self._new)
        self._own = {it.key for at, it in enumerate(self._file) if at not in self._edit.was}
        self.collisions: list[str] = []

    def units(self) -> Iterator[TextUnit]:
        added = self._added()
        placed = [(unit, True) for unit in added[-1]]
        for at, unit in enumerate(self._file):
            now = [] if self._is_carried(self._edit.was.get(at)) else self._now(at, unit)
            placed += [(each, bool(now)) for each in now or [unit]]
            placed += [(each, True) for each in added[at]]
        # A footnote stays while anything cites it, but comes back only for Quoth's new words.
        shown, in_file = [it for it, stays in placed if stays], {it.text for it in self._edits.file}
        cited = {label for unit in shown for label in unit.cites}
        wanted = {label for unit in shown if unit.text not in in_file for label in unit.cites}
        wanted |= {unit.label for unit in self._file if unit.label}
        missing = None
        for unit, stays in placed:
            if unit.label and unit.label not in wanted:
                continue
            moved_up = unit.in_place_of(missing) if missing else unit
            missing = None if stays or unit.label in cited else moved_up
            yield from [] if missing else [moved_up]

    def _now(self, at: int, unit: TextUnit) -> list[TextUnit]:
        """Return what stands in the place of one of the file's units."""
        origin = self._edit.was.get(at)
        if origin is None:
            return [unit]
        old, to = self._base[origin], self._rewrite.became.get(origin)
        is_edited = unit.content != old.content
        if to is None:
            self.collisions += [unit.text] if is_edited and not unit.is_reference else []
            return [unit] if is_edited else []
        new = self._new[to]
        is_in_place = origin not in self._edit.moved and origin not in self._rewrite.moved
        if is_in_place and unit.lead == old.lead:
            unit = replace(unit, lead=new.lead, opens=new.opens)
        if new.content in (old.content, unit.content):
            return [unit]
        if not is_edited:
            return [replace(unit, text=new.text)]
        if old.lists_facts and (text := _with_both_edits(old.text, unit.text, new.text)):
            return [replace(unit, text=text)]
        if new.key in (old.key, unit.key) or new.key in self._own or unit.is_listed:
            return [unit]
        self.collisions.append(unit.text)
        return [unit, *self._beside(new)]

    def _beside(self, new: TextUnit) -> list[TextUnit]:
        if new.text.startswith("|"):
            return [TextUnit("\n", f"| {self._label}{new.text[1:]}", opens=True)]
        if new.is_code:
            return [TextUnit("\n\n", self._label, opens=True), replace(new, lead="\n\n")]
        if new.is_heading:
            return [replace(new, lead="\n\n")]
        return [TextUnit(" ", f"{self._label} {new.text}", opens=False)]

    def _added(self) -> dict[int, list[TextUnit]]:
        """Return Quoth's new units, by the place in the file of the unit that each follows."""
        added: dict[int, list[TextUnit]] = defaultdict(list)
        after, missing, introductions = -1, None, list[TextUnit]()
        for to, unit in enumerate(self._new):
            origin = self._rewrite.was.get(to)
            place = self._already_there(unit, after) if origin is None else self._place(origin)
            shown = unit.in_place_of(missing) if missing else unit
            if place is not None:
                after, missing, introductions = place, None, []
            elif origin is not None and self._is_carried(origin):
                at = self._edit.became[origin]
                first, *rest = self._now(at, self._file[at])
                after = self._past_the_users_own(after)
                added[after] += [replace(first, lead=shown.lead, opens=shown.opens), *rest]
                missing = None
            elif not self._is_added(unit, origin):
                missing = shown
                if unit.introduces and origin not in self._edit.became:
                    introductions = [*([] if unit.is_heading else introductions[:1]), shown]
            else:
                # New text does not go without the heading under which it belongs.
                is_introduced = introductions and not (unit.is_heading or unit.label)
                units = [*introductions, unit] if is_introduced else [shown]
                if is_introduced and not unit.opens and introductions[-1].is_heading:
                    units[-1] = shown
                if units[0].opens and not units[0].is_notice:
                    after = self._past_the_users_own(after)
                added[after] += units
                missing, introductions = None, []
        return added

    def _already_there(self, unit: TextUnit, after: int) -> int | None:
        """The user may have added the same, or Quoth itself before it was stopped."""
        file = self._file
        near = (
            range(len(file))
            if unit.label
            else range(after + 1, self._past_the_users_own(after) + 1)
        )
        return next((at for at in near if file[at].key == unit.key), None)

    def _is_carried(self, origin: int | None) -> bool:
        """Whether it goes to another place in the new layout, and takes the user's edits along."""
        is_there = origin in self._edit.became and origin not in self._edit.moved
        is_note = origin is None or self._base[origin].label
        return is_there and not is_note and origin in self._rewrite.moved

    def _place(self, origin: int) -> int | None:
        is_moved = origin in self._edit.moved or origin in self._rewrite.moved
        return None if is_moved else self._edit.became.get(origin)

    def _is_added(self, unit: TextUnit, origin: int | None) -> bool:
        """A struck sentence stays struck, even in new words. A notice that says more returns."""
        if origin is None:
            return unit.label is not None or _digest(unit.words) not in self._edits.struck
        if origin in self._edit.became:
            return False
        return bool(unit.label) or (unit.is_notice and unit.key != self._base[origin].key)

    def _past_the_users_own(self, at: int) -> int:
        while at + 1 < len(self._file) and at + 1 not in self._edit.was:
            at += 1
        return at


def _with_both_edits(old: str, *edited: str) -> str | None:
    """Merge word by word, unless both edits touch the same words."""
    base, *versions = (re.findall(r"\w+|\W", text) for text in (old, *edited))
    changes = sorted(
        {
            (start, end, "".join(version[first:last]))
            for version in versions
            for kind, start, end, first, last in SequenceMatcher(
                None, base, version, autojunk=False
            ).get_opcodes()
            if kind != "equal"
        }
    )
    if any(end > start for (_, end, _), (start, _, _) in pairwise(changes)):
        return None
    for start, end, text in reversed(changes):
        base[start:end] = [text]
    return "".join(base)


def _holds(units: Iterable[TextUnit], wanted: list[str]) -> bool:
    text = " ".join(
        word for unit in units if not (unit.is_reference or unit.is_notice) for word in unit.words
    )
    return f" {' '.join(wanted)} " in f" {text} "


def _digest(wording: list[str]) -> str:
    return digest(*wording)
