"""The sentences or rows that answer one question: one for each thing that it asks for."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import product
from math import log1p

from quoth.records.documents import Evidence, Passage, Source
from quoth.retrieval.pages import pages_of
from quoth.retrieval.passages import counterparts, is_aside, whole
from quoth.retrieval.queries import facets, keywords, matter, years
from quoth.retrieval.relevance import relevance
from quoth.retrieval.subject import subject
from quoth.team.answerable import Asked
from quoth.team.quotes.excerpts import (
    Excerpt,
    blocks_of,
    excerpts,
    novelty,
    paragraph_of,
    word_count,
)
from quoth.team.quotes.layout import heading_of
from quoth.team.quotes.standing import Standing
from quoth.text.terms import coverage, terms, words

_PASSAGES = 5
_EXCERPTS_A_PASSAGE = 3
_MOST_EXCERPTS = 6
_MOST_WORDS = 120
_ROOM_FOR_BOTH = 80
_SHORT_LIST = 4
_ROWS = 3
_LEAD_CHARACTERS = 250
_TOTAL = "total"
_ROOT = 6
"""Letters. Stemming does not take "diagnosis" and "diagnosed" for one word."""
_LABELLED = 0.7
_OF_ITS_PASSAGE = 0.7
_OF_A_FIGURES_PASSAGE = 0.4
# In the judge's log odds.
_FOR_ALL_ITS_WORDS = 6.0
_FOR_A_FIGURE = 3.0
_FOR_ITS_HEADING = 4.0
_FOR_ITS_OWN_WORDS = 2.0
_FOR_SHOWING_HOW = 1.5
_BESIDE_THE_TEXT = 3.0
_FOR_A_LEAD = 1.5
_FAR_DOWN = 1.0
_SURE = 7.0
_SAID_BEFORE = 3.0
_AS_GOOD = 1.5
_GOOD_ENOUGH = 9.0

_WANTS_A_FIGURE = re.compile(
    r"\bhow (?:many|much|long|old|big|far)\b|^when\b|\bwie (?:viel|lang|hoch)|多[少久]|几",
    re.IGNORECASE,
)
_WANTS_STEPS = re.compile(
    r"\bhow (?:to|do [Iw]|can [Iw])|\b(?:step|command|example)|怎[么样]|如何", re.I
)
_WHAT = re.compile(r"what(?:'s| is| was| were| \w+ does)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+|[二三四五六七八九十百]")
_COUNT = re.compile(r"how many", re.IGNORECASE)
_AMOUNT = re.compile(r"[$€£¥\t] ?\(?\d+|[\d.]+ ?%|\d+[.,]\d+|\b\d{2,3} [a-z]")
_EXPLAIN = re.compile(r"wh[oy]|how (?!m)|describe|explain", re.IGNORECASE)
_WHO = re.compile(r"wh(?:o|en|ere) (?!should|can|do\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    asked: Asked
    evidence: Sequence[Evidence]
    standing: Standing
    told: Collection[Excerpt] = ()
    """What has been quoted as the answer to earlier questions."""
    is_brief: bool = False
    """Whether a sentence will do, if it surely answers."""
    _fit: dict[Excerpt, float] = field(default_factory=dict, init=False)
    """How well each excerpt answers by itself."""

    @cached_property
    def opening(self) -> list[Excerpt]:
        """The best excerpt, and then the best for each side and item that it leaves out."""
        ranked = sorted(self._odds, key=lambda each: -self._odds[each])
        current = [each for each in ranked if not self.is_superseded(each.passage.source)]
        if not current:
            return []
        chosen = self._for_each_side(current)
        if self._wants_a_figure(chosen[0].passage):
            # Prose rounds its figures, or gives a part for the whole.
            rows = [each for each in current if each in self._rows]
            chosen += self._for_each_side(sorted(rows, key=lambda it: -self._match(it)))
            chosen = _without_repeats(chosen)
        elif not (self._is_pointed or self.is_brief):
            chosen = self._with_close_seconds(chosen, current)
        return list(dict.fromkeys(it for each in chosen for it in self._with_enough(each)))

    def _for_each_side(self, ranked: Sequence[Excerpt]) -> list[Excerpt]:
        chosen: list[Excerpt] = []
        told: set[tuple[str, str]] = set()
        for each in ranked:
            is_good = self._odds[each] > self._odds[ranked[0]] - _GOOD_ENOUGH
            if not chosen or (
                is_good and len(chosen) < _MOST_EXCERPTS and self._tells(each) - told
            ):
                chosen.append(self._newest_like(each, ranked))
                told |= self._tells(each)
        return chosen

    def _with_close_seconds(
        self, chosen: list[Excerpt], ranked: Sequence[Excerpt]
    ) -> list[Excerpt]:
        """Where the judge can hardly choose, and there is room, the reader gets both."""
        for each in ranked:
            is_close = self._odds[each] > self._odds[ranked[0]] - _AS_GOOD
            shown = {it for own in (*chosen, each) for it in self._with_enough(own)}
            is_short = sum(word_count(it.text) for it in shown) <= _ROOM_FOR_BOTH
            chosen = (
                [*chosen, each]
                if is_close and is_short and novelty(each.passage, chosen)
                else chosen
            )
        return chosen

    @cached_property
    def earlier(self) -> list[Excerpt]:
        """What a superseded version of the answer's source said instead."""
        ranked = sorted(self._odds, key=lambda each: -self._odds[each])
        alike = [
            (new, old)
            for new, old in product(self.opening[:1], ranked)
            if _supersedes(new.passage.source, old.passage.source)
            and old.passage.headings[-1:] == new.passage.headings[-1:]
        ]
        return [
            it
            for new, old in alike[:1]
            if old.text not in new.passage.text
            for it in self._with_enough(old)
        ]

    @cached_property
    def is_lookup(self) -> bool:
        """Whether it asks for one name, date or figure, and has got it."""
        request = self.asked.request
        if request != self.asked.question or facets(request) or not self.opening:
            return False
        wants_a_figure = _WANTS_A_FIGURE.search(request) or _WHAT.match(request)
        return bool(_WHO.match(request) or (wants_a_figure and self._has_figure(self.opening[0])))

    def is_superseded(self, source: Source) -> bool:
        """A question about a past year may well want the version of that time."""
        return source in self._superseded

    @cached_property
    def _superseded(self) -> set[Source]:
        if years(self.asked.topic, spans=True):
            return set()
        sources = {passage.source for passage in self.asked.usable}
        return {old for new, old in product(sources, sources) if _supersedes(new, old)}

    @cached_property
    def further(self) -> list[list[Passage]]:
        """What else is worth reading on it, best first, for each side of a comparison."""
        if self.asked.is_remark or not self.opening:
            return []
        quoted = {each.passage.source for each in self.opening}
        by_side: dict[frozenset[str], list[Passage]] = {}
        for each in dict.fromkeys((*self._worth, *self.asked.usable)):
            is_ours = each.source in quoted or self.standing.is_central(each.source)
            if is_ours and not self.is_superseded(each.source):
                by_side.setdefault(frozenset(self.standing.sides_of(each.source)), []).append(each)
        return [own for sides, own in by_side.items() if sides or len(by_side) < 3]

    @cached_property
    def _worth(self) -> dict[Passage, float]:
        """Best first. The researcher's order knows of much that the judge cannot see."""
        found = {
            each: odds
            + self.standing.of(each)
            + _FOR_ITS_HEADING * self._is_headed(each)
            + _FOR_ITS_OWN_WORDS * self._echo(each.with_heads())
            + _FOR_SHOWING_HOW
            * (self._wants_steps and any(it.kind == "code" for it in each.blocks))
            + _FOR_A_LEAD * (each.start < _LEAD_CHARACTERS)
            - _BESIDE_THE_TEXT * is_aside(each)
            - _FAR_DOWN * log1p(place)
            for place, (each, odds) in enumerate(self.asked.bearing.items())
        }
        for old, worth in list(found.items()):
            for new in (
                counterparts(old, self.asked.usable) if self.is_superseded(old.source) else ()
            ):
                found[new] = max(found.get(new, worth), worth)
        return dict(sorted(found.items(), key=lambda each: -each[1]))

    def _is_headed(self, passage: Passage) -> float:
        """Return how nearly its heading is the question, with no other words."""
        heading = " ".join(passage.headings[-1:]) or passage.source.title
        echo, is_exact = self._echo(heading), coverage(heading, self.asked.wording) == 1
        return float(bool(echo)) if is_exact else echo / 2

    def _echo(self, text: str) -> float:
        """Return how much it has of the words that tell this part from the topic's subject."""
        has = {term[:_ROOT] for term in terms(text)}
        return len(self._own_words & has) / (len(self._own_words) or 1)

    @cached_property
    def _own_words(self) -> set[str]:
        about = subject(self.asked.topic, pages_of(self.asked.passages))
        asked = terms(" ".join(matter(self.asked.request)))
        return {term[:_ROOT] for term in {*asked} - {*terms(" ".join(about))}}

    @cached_property
    def _odds(self) -> dict[Excerpt, float]:
        found: dict[Excerpt, float] = {}
        items = {item.passage: item for item in self.evidence}
        least = min(self._worth.values(), default=0)
        for passage in self._candidates():
            own = self._fitting(excerpts(items[passage]))
            is_figure = self._wants_a_figure(passage)
            own = [it for it in own if is_figure and self._has_figure(it)][:2] or own[
                :_EXCERPTS_A_PASSAGE
            ]
            # A title would speak for every sentence under it alike, so only its names are read.
            named = " ".join((*sorted(self.asked.subjects_of(passage.source)), heading_of(passage)))
            texts = [f"{named}\n{each.reading}".strip() for each in own]
            scores = relevance(self.asked.wording, texts) or [0.0] * len(own)
            # A figure stands in one sentence. An explanation is better judged by its passage.
            share = _OF_A_FIGURES_PASSAGE if is_figure else _OF_ITS_PASSAGE
            for each, score in zip(own, scores, strict=True):
                shared = _FOR_ALL_ITS_WORDS * self._match(each)
                self._fit[each] = score + shared
                itself = (
                    score
                    + shared
                    + _FOR_A_FIGURE * (is_figure and shared > 0 and self._has_figure(each))
                )
                found[each] = (
                    share * self._worth.get(passage, least)
                    + (1 - share) * itself
                    - _SAID_BEFORE * self._is_said(each)
                )
        if any(self._match(each) == 1 and self._wants_a_figure(each.passage) for each in found):
            # The judge is taken in by a sentence that has the names, and nothing else asked for.
            return {each: odds for each, odds in found.items() if self._is_to_the_point(each)}
        return found

    def _is_said(self, excerpt: Excerpt) -> bool:
        return any(excerpt.text in each.text for each in self.told)

    def _is_to_the_point(self, excerpt: Excerpt) -> bool:
        placed = f"{heading_of(excerpt.passage)} {excerpt.reading}"
        return any(coverage(each, placed) for each in self._items(excerpt.passage))

    def _with_enough(self, excerpt: Excerpt) -> list[Excerpt]:
        """Give the paragraph unless a sentence is surely enough, and all of a list or of code."""
        passage = excerpt.passage
        blocks, table = blocks_of(passage), passage.table
        if excerpt.is_row:
            is_short = not (table and table.columns) and len(blocks) <= _SHORT_LIST
            return [Excerpt(excerpt.evidence, blocks) if is_short else excerpt]
        is_an_item = self._is_pointed and excerpt.blocks[0].kind == "item"
        is_sure = is_an_item or (self._fit[excerpt] > _SURE and not self._wants_steps)
        is_brief = self.is_brief or self._wants_a_figure(passage)
        if self._is_said(excerpt) or (is_sure and is_brief):
            return [excerpt]
        items = {item.passage: item for item in self.evidence}
        run, around = whole(passage, items), paragraph_of(excerpt)
        if run[1:] and any(it.kind == "item" for it in around.blocks):
            rest = [Excerpt(items[it], blocks_of(it)) for it in run if it != passage]
            return sorted((around, *rest), key=lambda each: each.passage.start)
        return [around]

    @cached_property
    def _wants_steps(self) -> bool:
        return bool(_WANTS_STEPS.search(self.asked.topic))

    @cached_property
    def _is_pointed(self) -> bool:
        request = self.asked.request
        return bool(_WHO.match(request) or _WANTS_A_FIGURE.search(request) or _WHAT.match(request))

    def _candidates(self) -> list[Passage]:
        """Return the first passages, and the first on each side and item that those leave out."""
        chosen: list[Passage] = []
        told: set[tuple[str, str]] = set()
        for passage in self._worth:
            tells = self._told_by(passage, passage.with_heads())
            if len(chosen) < _PASSAGES * (1 + self._wants_a_figure(passage)) or tells - told:
                chosen.append(passage)
                told |= tells
        return list(dict.fromkeys((*chosen, *(each.passage for each in self._leading_rows))))

    @cached_property
    def _rows(self) -> list[Excerpt]:
        """The rows that are labelled in the question's words. The judge reads tables poorly."""
        tables = (
            it for it in self.evidence if it.passage.table and self.asked.is_on_subject(it.passage)
        )
        rows = self._fitting(each for item in tables for each in excerpts(item) if each.is_row)
        return [each for each in rows if self.asked.bearing and self._match(each) > _LABELLED]

    @cached_property
    def _leading_rows(self) -> list[Excerpt]:
        by_side: dict[frozenset[tuple[str, str]], list[Excerpt]] = {}
        for row in self._rows:
            by_side.setdefault(frozenset(self._tells(row)), []).append(row)
        return [row for own in by_side.values() for row in own[:_ROWS]]

    def _fitting(self, found: Iterable[Excerpt]) -> list[Excerpt]:
        fit = [each for each in found if self.asked.is_of_its_time(each.passage, each.reading)]
        fit = [
            each
            for each in fit
            if word_count(each.text) <= _MOST_WORDS and "☐" not in each.text[:2]
        ]
        return sorted(fit, key=lambda each: -self._match(each))

    def _match(self, excerpt: Excerpt) -> float:
        """Return how fully it has the words asked for. A row's label must also have no others."""
        wanted = self._items(excerpt.passage)
        if not excerpt.is_row:
            return max(coverage(each, excerpt.text) for each in wanted)
        label = excerpt.text.rpartition("\n")[2].partition("\t")[0]
        # "Total" is the whole of whatever the table is about.
        exact = coverage(label, " ".join((*wanted, _TOTAL)))
        return max(coverage(each, excerpt.reading) for each in wanted) * (1 + exact) / 2

    def _items(self, passage: Passage) -> list[str]:
        """Return the things asked for, less the names that only say whose they are."""
        named = {*terms(" ".join((*self.asked.subjects_of(passage.source), *self._sides)))}
        named |= {*terms(passage.source.identity)} if passage.source.period else set()
        named.add(_TOTAL)
        listed = facets(self.asked.request) or [self.asked.request]
        bare = (" ".join(w for w in keywords(it) if not named >= {*terms(w)}) for it in listed)
        return list(filter(None, bare)) or [self.asked.request]

    @cached_property
    def _sides(self) -> list[str]:
        """What is compared: all that the topic compares, unless this part names some of it."""
        named = [it for it in self.standing.sides if coverage(it, self.asked.request) == 1]
        when = sorted(self.asked.years)
        return [*(named or self.standing.sides), *(when if when[1:] else ())]

    def _tells(self, excerpt: Excerpt) -> set[tuple[str, str]]:
        return self._told_by(excerpt.passage, excerpt.reading)

    def _told_by(self, passage: Passage, text: str) -> set[tuple[str, str]]:
        own = self.standing.sides_of(passage.source) or {
            it for it in self._sides if coverage(it, text) == 1
        }
        own |= years(text, spans=True) or years(passage.source.identity, spans=True)
        sides = [side for side in self._sides if side in own] if self._sides[1:] else [""]
        if not (facets(self.asked.request) and self._wants_a_figure(passage)):
            return {(side, "") for side in sides}
        placed = " ".join((*passage.headings[-1:], text))
        items = [each for each in self._items(passage) if coverage(each, placed) > 0.6]
        return set(product(sides, items))

    def _newest_like(self, best: Excerpt, ranked: Sequence[Excerpt]) -> Excerpt:
        """Of answers that are about as good, take the newest, unless a year is asked for."""
        if self.asked.years or not best.passage.source.dated:
            return best
        alike = [
            each
            for each in ranked
            if self._odds[each] > self._odds[best] - _AS_GOOD
            and self._tells(each) >= self._tells(best)
            and self._match(each) >= self._match(best)
        ]
        return max(alike, key=lambda each: each.passage.source.dated or date.min)

    def _wants_a_figure(self, passage: Passage) -> bool:
        """What somebody asks of the report of a period is nearly always an amount."""
        is_amount = passage.source.period and not _EXPLAIN.match(self.asked.request)
        return bool(is_amount or _WANTS_A_FIGURE.search(self.asked.request))

    def _has_figure(self, excerpt: Excerpt) -> bool:
        found = (_AMOUNT if excerpt.passage.source.period else _NUMBER).findall(excerpt.text)
        is_a_count = _COUNT.search(self.asked.request)
        return any(
            each not in self.asked.question and not (is_a_count and "%" in each) for each in found
        )


def _supersedes(new: Source, old: Source) -> bool:
    """Two versions of a document have one name, but for its figures. A period's report stands."""

    def name(source: Source) -> set[str]:
        return {word for word in words(source.identity) if word.isalpha() and word != "v"}

    is_later = bool(new.dated and old.dated and new.dated > old.dated)
    return (
        is_later
        and not (new.period or old.period)
        and (new.title, name(new)) == (old.title, name(old))
    )


def _without_repeats(found: Sequence[Excerpt]) -> list[Excerpt]:
    """Leave out a row that has two figures of an earlier one. A report repeats its tables."""
    kept: list[Excerpt] = []
    for each in found:
        if not any(len(_cells(each) & _cells(other)) > 1 or each == other for other in kept):
            kept.append(each)
    return kept


def _cells(excerpt: Excerpt) -> set[str]:
    return {cell.strip("$ ") for cell in excerpt.text.rpartition("\n")[2].split("\t")[1:]} - {""}
