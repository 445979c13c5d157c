"""Where the words of a claim stand in its source."""

import re
from collections.abc import Sequence

from quoth.checking.tokens import Token, stems_of, tokens_of
from quoth.text.sentences import Bounds
from quoth.text.terms import CJK

_MOST_PHRASES = 8
_NEIGHBOURS = 4


def places_of(name: str, text: str) -> list[Bounds]:
    if name.lower() not in text.lower():
        return []
    end = r"[\w-]" if name.startswith("-") else r"\w"
    pattern = re.escape(name) if CJK.match(name) else rf"(?<!\w){re.escape(name)}(?!{end})"
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE | re.ASCII)]


def neighbours(text: str, span: Bounds) -> set[str]:
    reach = _NEIGHBOURS * (2 if CJK.search(text) else 1)
    before = [token.stem for token in tokens_of(text) if token.end <= span[0]]
    after = [token.stem for token in tokens_of(text) if token.start >= span[1]]
    return {*before[-reach:], *after[:reach]}


def shared_phrases(claim: str, source: str) -> list[Bounds]:
    """Return the spans, in the claim, of the longest runs of words that both texts have."""
    tokens, theirs = tokens_of(claim), _joined(tokens_of(source))
    runs: list[list[Token]] = []
    for at, token in enumerate(tokens):
        if runs and runs[-1][-1] == tokens[at - 1] and _joined([*runs[-1], token]) in theirs:
            runs[-1].append(token)
        elif _joined([token]) in theirs:
            runs.append([token])
    phrases = [run for run in runs if len(run) > 1 or not CJK.match(run[0].stem)]
    longest = sorted(phrases, key=len, reverse=True)[:_MOST_PHRASES]
    return sorted((run[0].start, run[-1].end) for run in longest)


def in_order(claim: str, source: str) -> int:
    """Return the length of the longest sequence of words that both have in the same order."""
    theirs = stems_of(source)
    lengths = [0] * (len(theirs) + 1)
    for stem in stems_of(claim):
        above = lengths.copy()
        for at, other in enumerate(theirs):
            lengths[at + 1] = above[at] + 1 if stem == other else max(lengths[at], above[at + 1])
    return lengths[-1]


def _joined(run: Sequence[Token]) -> str:
    return f"|{'|'.join(token.stem for token in run)}|"
