"""A source as the ranker sees it. Several researchers read one page, and it is analysed once."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from quoth.records.documents import Link, Passage, Snapshot, Source
from quoth.retrieval.keywords import bag, language_for
from quoth.retrieval.usable import links_in, usable
from quoth.text.terms import STOP_WORDS, words

_REMEMBERED_PAGES = 100
_THIN_PAGE_TERMS = 50


class Lead(NamedTuple):
    """A link to another page."""

    url: str
    text: str


@dataclass(frozen=True)
class Page:
    source: Source
    passages: Sequence[Passage]
    leads: Sequence[Sequence[Lead]]
    """For each passage."""
    links: Sequence[Lead] = ()
    """All of them, with those in lists of contents."""

    @cached_property
    def language(self) -> str:
        spread = self.passages[:: len(self.passages) // 8 + 1]
        return language_for(" ".join(passage.text[:400] for passage in spread))

    @cached_property
    def name(self) -> Counter[str]:
        return bag(self.source.identity, self.language)

    @cached_property
    def bodies(self) -> list[Counter[str]]:
        return [bag(passage.with_heads(), self.language) for passage in self.passages]

    @cached_property
    def in_context(self) -> list[Counter[str]]:
        """Each passage's terms, with those of its source's name and its headings."""
        placed = [body.copy() for body in self.bodies]
        for counts, passage in zip(placed, self.passages, strict=True):
            counts.update(bag(passage.place, self.language))
        return placed

    def only_repeats(self, query: str) -> bool:
        """Say whether this is a short web page that spells out the query and adds little."""
        distinct: set[str] = set()
        for body in self.bodies:
            distinct.update(body.keys() - bag(query, self.language).keys() - STOP_WORDS)
            if self.source.private or len(distinct) >= _THIN_PAGE_TERMS:
                return False
        asked = words(query)
        text = " ".join(word for passage in self.passages for word in words(passage.text))
        return len(asked) > 2 and " ".join(asked) in text


_analysed: OrderedDict[Source, Page] = OrderedDict()
_analysing = Lock()


def page_of(snapshot: Snapshot) -> Page:
    with _analysing:
        page = _analysed.pop(snapshot.source, None) or _analyse(snapshot)
        _analysed[snapshot.source] = page
        if len(_analysed) > _REMEMBERED_PAGES:
            _analysed.popitem(last=False)
        return page


def pages_of(passages: Iterable[Passage]) -> list[Page]:
    """Return loose passages as parts of their pages."""
    by_source: dict[str, list[Passage]] = {}
    for passage in sorted(passages, key=lambda passage: passage.start):
        by_source.setdefault(passage.source.id, []).append(passage)
    return [Page(own[0].source, own, [()] * len(own)) for own in by_source.values()]


def _analyse(snapshot: Snapshot) -> Page:
    def leads(links: Iterable[Link]) -> list[Lead]:
        outward = (link for link in links if link.url != snapshot.source.url)
        return [Lead(link.url, snapshot.text[link.start : link.end]) for link in outward]

    passages = usable(snapshot)
    within = [leads(links_in(passage, snapshot.links)) for passage in passages]
    return Page(snapshot.source, passages, within, leads(snapshot.links))
