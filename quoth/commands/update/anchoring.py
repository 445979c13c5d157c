"""Finding a report's evidence again in the present text of its sources."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache

from quoth.checking.sums import run_again
from quoth.records.documents import Evidence, Passage, Snapshot
from quoth.retrieval.usable import usable
from quoth.text.terms import words

_SHORTLIST = 5
_STILL_THE_SAME = 0.5


def anchor(evidence: Sequence[Evidence], pages: Mapping[str, Snapshot]) -> list[Evidence]:
    """Return the evidence as it reads now, under its old ids. What has gone is left out.

    `pages` is keyed by the old URL. A source that is not there could not be read, and stands.
    """
    passages = cache(lambda url: usable(pages[url]))
    anchored = []
    for item in evidence:
        old = item.passage
        page = pages.get(old.source.url)
        if page is None:
            anchored.append(item)
        elif page.source.id == old.source.id:
            anchored.append(
                Evidence(id=item.id, passage=old.model_copy(update={"source": page.source}))
            )
        elif old.query:
            anchored += [Evidence(id=item.id, passage=new)] if (new := run_again(old, page)) else []
        elif new := _moved(old, page) or _successor(old, passages(old.source.url)):
            anchored.append(Evidence(id=item.id, passage=new))
    return anchored


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, words(one), words(other), autojunk=False).ratio()


def _moved(old: Passage, page: Snapshot) -> Passage | None:
    start = page.text.find(old.text)
    if start < 0 or page.page_starts:
        return None
    return old.model_copy(update={"source": page.source, "start": start})


def _successor(old: Passage, passages: Sequence[Passage]) -> Passage | None:
    wording = set(words(old.text))
    near = sorted(passages, key=lambda each: -len(wording.intersection(words(each.text))))
    scores = {at: _kept(old.text, each.text) for at, each in enumerate(near[:_SHORTLIST])}
    best = max(scores, key=scores.__getitem__, default=None)
    return None if best is None or scores[best] < _STILL_THE_SAME else near[best]


def _kept(old: str, new: str) -> float:
    """Return how much of the shorter text the two share, since an edit can move a cut."""
    before, after = words(old), words(new)
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / max(
        1, (len(before) + min(len(before), len(after))) / 2
    )
