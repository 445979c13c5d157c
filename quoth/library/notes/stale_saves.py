"""Telling a save from an editor that had not seen Quoth's latest changes to the note."""

from collections.abc import Sequence
from itertools import pairwise

from quoth.library.notes.page import NotePage
from quoth.library.notes.statements import statements_of
from quoth.records.notes import Note, Revision


def stale_base(note: Note, history: Sequence[Revision], saved: NotePage) -> str | None:
    """Return the text that an edit began from, if Quoth has changed the note since then."""
    past = [each for each in history if each.cause != "collision"]
    if any(each.text == saved.text for each in past):
        return None  # The user went back to an old version on purpose.
    current = NotePage(note.text).revision
    if not current:
        return _by_lines(past, saved)
    if saved.id != note.id or not 0 < saved.revision < current:
        return None
    return next(
        (r.text for r in reversed(past) if NotePage(r.text).revision == saved.revision), None
    )


def _by_lines(past: Sequence[Revision], saved: NotePage) -> str | None:
    """With no revision number to go by, step back over the runs that left no trace in the save."""
    base = None
    for new, old in pairwise(reversed(past)):
        if new.cause not in ("research", "merge") or not _is_unseen(old.text, new.text, saved.text):
            break
        base = old.text
    return base


def _is_unseen(old: str, new: str, saved: str) -> bool:
    before, after, kept = _lines(old), _lines(new), _lines(saved)
    if (after - before) & kept:
        return False
    # A statement that a run only marked, and that is now gone in both forms, was deleted.
    return bool(_said(new) - _said(old) or (before - after) & kept)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if line.strip("> \t")}


def _said(text: str) -> set[str]:
    return {statement.text for statement in statements_of(text)}
