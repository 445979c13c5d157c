"""How one version of a text differs from another, sentence by sentence."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from quoth.document.blocks import Block
from quoth.document.claims import claims_of
from quoth.document.report import Change
from quoth.document.sentence import Sentence


def differences(old: Iterable[Block], new: Iterable[Block]) -> tuple[Change, ...]:
    before, after = list(_said(old)), list(_said(new))
    texts = [it.text for it in before], [it.text for it in after]
    matcher = SequenceMatcher(None, *texts, autojunk=False)
    return tuple(
        Change(
            kind="changed" if was and now else "added" if now else "removed", before=was, after=now
        )
        for kind, start, end, first, last in matcher.get_opcodes()
        if kind != "equal"
        for was, now in zip_longest(before[start:end], after[first:last])
    )


def _said(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """A cell comes after its row and column, without which it says nothing."""
    for claim in claims_of(blocks):
        sentence = claim.sentence
        yield sentence.changed(text=claim.statement, styled=()) if claim.heads else sentence
