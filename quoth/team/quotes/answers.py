"""The sentences or rows that answer one question: one for each thing that it asks for."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import product

from quoth.records.documents import Evidence, Passage
from quoth.retrieval.passages import counterparts, whole
from quoth.retrieval.queries import facets, keywords, years
from quoth.retrieval.relevance import relevance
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
from quoth.team.quotes.part_ranking import PartRanking, supersedes
from quoth.team.quotes.standing import Standing
from quoth.text.terms import coverage, terms, words

_PASSAGES = 5
_EXCERPTS_A_PASSAGE = 3
_FIGURES_A_PASSAGE = 2
_MOST_EXCERPTS = 6
_MOST_WORDS = 120
_ROOM_FOR_BOTH = 80
_SHORT_LIST = 6
_ROWS = 3
_NEAREST = 3
_BEHIND_A_FIGURE = 6
_TOTAL = "total"
_LABELLED = 0.6
_MUCH = 1.1
_OF_ITS_PASSAGE = 0.7
_OF_A_FIGURES_PASSAGE = 0.4
# In the judge's log odds.
_FOR_ALL_ITS_WORDS = 6.0
_FOR_A_FIGURE = 3.0
_SURE = 7.0
_SAID_BEFORE = 3.0
_AS_GOOD = 1.5
_GOOD_ENOUGH = 9.0

_WANTS_A_FIGURE = re.compile(
    r"\bhow (?:many|much|long|old|big|far)\b|^when\b|\bwie (?:viel|lang|hoch)|多[少久]|几",
    re.IGNORECASE,
)
_WHAT = re.compile(r"what(?:'s| is| was| were| \w+ does)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+|[二三四五六七八九十百]")
_WHOLE_NUMBER = re.compile(r"\d[\d,]{0,20}")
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
    """Whether the best answer will do, without those that are nearly as good."""
    _fit: dict[Excerpt, float] = field(default_factory=dict, init=False)
    """How well each excerpt answers by itself."""

    @cached_property
    def ranking(self) -> PartRanking:
        return PartRanking(self.asked, self.standing)

    @cached_property
    def opening(self) -> list[Excerpt]:
        """The best excerpt, and then the best for each side and item that it leaves out."""
        if not (current := self._current):
            return []
        chosen = self._for_each_side(current)
        if self._wants_a_figure(chosen[0].passage):
            # Prose rounds its figures, or gives a part for the whole.
            rows = [each for each in current if each in self._rows]
            chosen += self._for_each_side(sorted(rows, key=lambda it: -self._match(it)))
            chosen = _without_repeats(chosen)
        elif not (self._is_pointed or self.is_brief):
            chosen = self._with_close_seconds(chosen, current)
        chosen += self._in_other_editions(chosen[0])
        return list(dict.fromkeys(it for each in chosen for it in self._with_enough(each)))

    def _in_other_editions(self, excerpt: Excerpt) -> list[Excerpt]:
        """What has changed "since" some year takes both then and now."""
        if self.asked.years or not years(self.asked.topic, spans=True):
            return []
        others = counterparts(excerpt.passage, self.asked.usable)
        return [it for each in others for it in self._fitting(excerpts(self._of[each]))[:1]]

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
            if is_close and is_short and not each.is_row and novelty(each.passage, chosen):
                chosen.append(each)
        return chosen

    @cached_property
    def earlier(self) -> list[Excerpt]:
        """What a superseded version of the answer's source said instead."""
        alike = [
            (new, old)
            for new, old in product(self.opening[:1], self._odds)
            if supersedes(new.passage.source, old.passage.source)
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
        return bool(_WHO.match(request) or (wants_a_figure and self._has_figure(self._current[0])))

    @cached_property
    def further(self) -> list[list[Passage]]:
        """What else is worth reading on it, best first, for each side of a comparison."""
        if self.asked.is_remark or not self.opening:
            return []
        quoted = {each.passage.source for each in self.opening}
        by_side: dict[frozenset[str], list[Passage]] = {}
        for each in dict.fromkeys((*self.ranking.worth, *self.asked.usable)):
            is_ours = each.source in quoted or self.standing.is_central(each.source)
            # Whoever adds their files to the web wants to hear from both.
            is_other_kind = all(it.private != each.source.private for it in quoted)
            is_ours |= is_other_kind and self.asked.bearing.get(each, 0) > 0
            is_current = each.source not in self.ranking.superseded
            if is_ours and is_current and self.ranking.is_to_the_point(each):
                by_side.setdefault(frozenset(self.standing.sides_of(each.source)), []).append(each)
        is_narrow = _WANTS_A_FIGURE.search(self.asked.request)
        most = _NEAREST if not self.asked.is_answered else _BEHIND_A_FIGURE if is_narrow else None
        return [own[:most] for sides, own in by_side.items() if sides or len(by_side) < 3]

    @cached_property
    def _odds(self) -> dict[Excerpt, float]:
        """Best first."""
        found = dict(each for passage in self._candidates() for each in self._weighed(passage))
        found = {each: odds for each, odds in found.items() if each not in self._parts_of_a_whole}
        found = {it: found[it] for it in found if self.ranking.may_answer(_placed(it))}
        figures = [each for each in found if self._wants_a_figure(each.passage)]
        if any(self._match(each) == 1 or each.passage.source.period for each in figures):
            # The judge is taken in by a sentence that has the names, and nothing else asked for.
            found = {each: odds for each, odds in found.items() if self._is_to_the_point(each)}
        return dict(sorted(found.items(), key=lambda each: -each[1]))

    def _weighed(self, passage: Passage) -> Iterator[tuple[Excerpt, float]]:
        """A figure stands in one sentence. An explanation is better judged by its passage."""
        own, is_figure = self._fitting(excerpts(self._of[passage])), self._wants_a_figure(passage)
        figures = [each for each in own if is_figure and self._has_figure(each)]
        own = figures[:_FIGURES_A_PASSAGE] or own[:_EXCERPTS_A_PASSAGE]
        # A title would speak for every sentence under it alike, so only its names are read.
        named = " ".join((*sorted(self.asked.subjects_of(passage.source)), heading_of(passage)))
        scores = relevance(self.asked.wording, [f"{named}\n{it.reading}".strip() for it in own])
        share = _OF_A_FIGURES_PASSAGE if is_figure else _OF_ITS_PASSAGE
        worth = self.ranking.worth.get(passage, min(self.ranking.worth.values(), default=0))
        for each, score in zip(own, scores or [0.0] * len(own), strict=True):
            self._fit[each] = score + _FOR_ALL_ITS_WORDS * self._match(each)
            itself = self._fit[each] + _FOR_A_FIGURE * bool(figures and self._match(each))
            yield each, share * worth + (1 - share) * itself - _SAID_BEFORE * self._is_said(each)

    @cached_property
    def _of(self) -> dict[Passage, Evidence]:
        return {item.passage: item for item in self.evidence}

    @cached_property
    def _current(self) -> list[Excerpt]:
        return [it for it in self._odds if it.passage.source not in self.ranking.superseded]

    def _is_said(self, excerpt: Excerpt) -> bool:
        return any(excerpt.text in each.text for each in self.told)

    def _is_to_the_point(self, excerpt: Excerpt) -> bool:
        return any(coverage(each, _placed(excerpt)) for each in self._items(excerpt.passage))

    def _with_enough(self, excerpt: Excerpt) -> list[Excerpt]:
        """Give the paragraph unless a sentence surely has the figure, and all of a list or code."""
        passage = excerpt.passage
        blocks, table = blocks_of(passage), passage.table
        if excerpt.is_row:
            is_short = not (table and table.columns) and len(blocks) <= _SHORT_LIST
            return [Excerpt(excerpt.evidence, blocks) if is_short else excerpt]
        is_an_item = self._is_pointed and excerpt.blocks[0].kind == "item"
        is_sure = is_an_item or (self._fit[excerpt] > _SURE and not self.ranking.wants_steps)
        stands_alone = self._wants_a_figure(passage) or (is_an_item and self.is_brief)
        if self._is_said(excerpt) or (is_sure and stands_alone):
            return [excerpt]
        run, around = whole(passage, self._of), paragraph_of(excerpt)
        if self.ranking.wants_steps and any(it.kind == "item" for it in around.blocks):
            return [Excerpt(self._of[it], blocks_of(it)) for it in run]
        return [around]

    @cached_property
    def _is_pointed(self) -> bool:
        request = self.asked.request
        return bool(_WHO.match(request) or _WANTS_A_FIGURE.search(request) or _WHAT.match(request))

    def _candidates(self) -> list[Passage]:
        """Return the first passages, and the first on each side and item that those leave out."""
        chosen: list[Passage] = []
        told: set[tuple[str, str]] = set()
        for passage in self.ranking.worth:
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
    def _parts_of_a_whole(self) -> set[Excerpt]:
        """A report has "Revenues" for each division too. The greatest is the whole's."""
        alike: dict[object, list[Excerpt]] = {}
        for row in (each for each in self._rows if each.passage.source.period):
            label = frozenset(terms(_label(row))) - {_TOTAL}
            named = frozenset(terms(_placed(row))).intersection(terms(self.asked.request))
            alike.setdefault((row.passage.source, label, named), []).append(row)
        return {
            it for own in alike.values() for it in own if _size(it) < max(map(_size, own)) / _MUCH
        }

    @cached_property
    def _leading_rows(self) -> list[Excerpt]:
        by_side: dict[frozenset[tuple[str, str]], list[Excerpt]] = {}
        for row in (each for each in self._rows if each not in self._parts_of_a_whole):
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
        # A row that is only "Total" would pass for anything that its caption mentions.
        label = " ".join(word for word in words(_label(excerpt)) if word != _TOTAL)
        exact = coverage(label, " ".join(wanted))
        return max(coverage(each, excerpt.reading) for each in wanted) * (1 + exact) / 2

    def _items(self, passage: Passage) -> list[str]:
        """Return the things asked for, less the names that only say whose they are."""
        named = {*terms(" ".join((*self.asked.subjects_of(passage.source), *self._sides)))}
        named |= {*terms(passage.source.identity)} if passage.source.period else set()
        named |= {_TOTAL, *terms(" ".join(_WANTS_A_FIGURE.findall(self.asked.request)))}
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


def _without_repeats(found: Sequence[Excerpt]) -> list[Excerpt]:
    """Leave out a row that has two figures of an earlier one. A report repeats its tables."""
    kept: list[Excerpt] = []
    for each in found:
        if not any(len(_cells(each) & _cells(other)) > 1 or each == other for other in kept):
            kept.append(each)
    return kept


def _placed(excerpt: Excerpt) -> str:
    return f"{heading_of(excerpt.passage)} {excerpt.reading}"


def _label(row: Excerpt) -> str:
    return row.text.rpartition("\n")[2].partition("\t")[0]


def _size(row: Excerpt) -> int:
    return max(
        (
            int(it.replace(",", ""))
            for cell in _cells(row)
            for it in _WHOLE_NUMBER.findall(cell)[:1]
        ),
        default=0,
    )


def _cells(excerpt: Excerpt) -> set[str]:
    return {cell.strip("$ ") for cell in excerpt.text.rpartition("\n")[2].split("\t")[1:]} - {""}
