"""Which sentences of a passage a footnote or a note shows."""

import re
from collections.abc import Sequence

from quoth.document.sentence import Sentence
from quoth.records.documents import Evidence
from quoth.text.sentences import Bounds, sentence_spans
from quoth.text.terms import terms

_MOST_SENTENCES_A_CLAIM = 3
_LEAST_SHARE_OF_TERMS = 0.3


def excerpts(evidence: Evidence, claims: Sequence[Sentence]) -> tuple[Bounds, ...]:
    """Return the parts of the passage that bear on `claims`, in order, with neighbours joined."""
    passage, spans = evidence.passage.text, list[Bounds]()
    for claim in claims:
        pointed = [(start, end) for name, start, end in claim.grounds if name == evidence.id]
        spans += pointed or _bearing_on(claim, passage)
    if spans and evidence.passage.query:  # Only its heads say what a result's figures are.
        spans.append((0, len(passage.partition("\n")[0])))
    joined: list[Bounds] = []
    for start, end in sorted(spans) or [(0, len(passage))]:
        if joined and not passage[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return tuple(joined)


def locate(quote: str, passage: str, start: int = 0) -> Bounds | None:
    """Return where `quote` stands in `passage`, however either is spaced."""
    found = re.compile(r"\s+".join(map(re.escape, quote.split()))).search(passage, start)
    return found.span() if found and found.group() else None


def _bearing_on(claim: Sentence, passage: str) -> list[Bounds]:
    if claim.kind == "quote" and (found := locate(claim.text, passage)):
        return [found]
    wanted = set(terms(claim.text))
    chosen, covered = _covering(wanted, passage)
    if len(claim.evidence) > 1:
        return chosen
    # A translation, for one, shares too few words with its source to point at a sentence.
    return chosen if len(covered) > _LEAST_SHARE_OF_TERMS * len(wanted) else [(0, len(passage))]


def _covering(wanted: set[str], passage: str) -> tuple[list[Bounds], set[str]]:
    """Return the few sentences that hold most of `wanted`, and what they hold."""
    holds = {span: wanted & set(terms(passage[slice(*span)])) for span in sentence_spans(passage)}
    chosen: list[Bounds] = []
    covered: set[str] = set()
    while holds and len(chosen) < _MOST_SENTENCES_A_CLAIM:
        best = max(holds, key=lambda span: _weight(holds[span] - covered))
        if _weight(holds[best] - covered) < (2 if chosen else 1):
            break
        chosen.append(best)
        covered |= holds.pop(best)
    return chosen, covered


def _weight(found: set[str]) -> int:
    """One more word does not earn a sentence its place, but one more figure does."""
    return sum(2 if any(map(str.isdigit, term)) else 1 for term in found)
