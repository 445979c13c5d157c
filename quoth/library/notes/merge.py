"""Joining two edits of one text, so that neither loses a line."""

from difflib import SequenceMatcher
from typing import NamedTuple

from quoth.library.notes.page import NotePage


class _Edit(NamedTuple):
    kept: set[int]
    added_before: dict[int, list[str]]


def merge_pages(base: NotePage, edited: NotePage, extended: NotePage) -> NotePage:
    """Tags are joined first, because front matter with two `tags` lines is not valid."""
    added = [tag for tag in extended.tags if tag not in base.tags]
    return NotePage(merge(base.with_tags(added).text, edited.with_tags(added).text, extended.text))


def merge(base: str, first: str, second: str) -> str:
    """Apply both edits of `base`. Where they rewrite the same lines, both versions are kept."""
    lines = _lines(base)
    one, other = _edit(lines, _lines(first)), _edit(lines, _lines(second))
    merged: list[str] = []
    for at in range(len(lines) + 1):
        ours, theirs = one.added_before.get(at, []), other.added_before.get(at, [])
        merged += ours if ours == theirs else ours + theirs
        if at in one.kept and at in other.kept:
            merged.append(lines[at])
    return "\n".join(merged) + "\n"


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _edit(before: list[str], after: list[str]) -> _Edit:
    edit = _Edit(set(), {})
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            edit.kept.update(range(start, end))
        else:
            edit.added_before[end] = after[new_start:new_end]
    return edit
