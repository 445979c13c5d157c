"""Finding a column's answer in the sources' sentences: a figure, a name, or the sentence itself."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from quoth.checking.dates import dates_in
from quoth.checking.figures import figures_in, rounding_before
from quoth.records.documents import Passage
from quoth.retrieval.keywords import KeywordIndex, bag, best, sought
from quoth.retrieval.queries import is_open_ended, years
from quoth.team.cells.columns import Column, nearest
from quoth.team.cells.row import Row, is_named
from quoth.text.sentences import Bounds, sentence_spans
from quoth.text.terms import STOP_WORDS, coverage, stem, terms, words

_NEAR_WORDS = 12
_COUNTED_WORDS = 30
_SHORTLIST = 60
_OFFERS = 16
_SENTENCES = 8
_SPANS_A_SENTENCE = 3
_LONGEST_SENTENCE = 500
_LONGEST_HEADING = 4
_BEYOND_DOUBT = 0.97
_STATES = 0.93
_A_RIVAL = 0.6
_TELLS = 0.75
_MOST_WORDS = 0.6
_DIGIT = re.compile(r"\d")
_COUNTED = re.compile(
    r"(?<![$\d,.])(?:\d+,\d{3}|[\d.]+ million) (?:\S+-time (?:and )?)*([a-z]{5,})"
)
_PLAIN_WORD = re.compile(r"\b[a-z]{4,}\b")
_WORD = r"[A-Z][\w&'’-]*(?:\.\w+)*(?:(?<![a-z]{4})\.(?= \w))?"
_NAME = re.compile(rf"(?<![\w-]){_WORD}(?:(?:,? | & | of ){_WORD})*")


class Said(NamedTuple):
    passage: Passage
    sentence: Bounds
    answer: Bounds

    @property
    def text(self) -> str:
        return self.passage.text[slice(*self.answer)]

    @property
    def whole(self) -> str:
        return self.passage.text[slice(*self.sentence)]


@dataclass(frozen=True)
class ProseReader:
    row: Row
    column: Column

    def answer(self) -> Said | None:
        likeliest = self._likeliest(self.column.phrase)
        if said := self._stated(likeliest) or self._under_its_heading():
            return said
        if not self.column.is_amount:
            return self._told(likeliest)
        word = "" if self.row.is_short else self._what_it_counts()
        # The first sentences stay among them, since they may be what casts doubt on the others.
        return self._stated(likeliest, self._likeliest(f"number of {word}")) if word else None

    def _stated(self, *rankings: Sequence[Said]) -> Said | None:
        """Return the figure, date or name of which a sentence says that it is what is asked for."""
        offers = (it for ranking in rankings for it in islice(self._offers(ranking), _OFFERS))
        chances = {said: self._follows(said, f"is {said.text}") for said in offers}
        sure = [said for said, chance in chances.items() if chance > _STATES]
        if not sure:
            return None
        source = max((it.passage.source for it in sure), key=lambda it: it.dated or date.min)
        own = [it for it in chances if it.passage.source == source and chances[it] > _A_RIVAL]
        first, *rest = sorted(own, key=lambda it: it.passage.start + it.answer[0])
        surest = max(own, key=chances.__getitem__)
        if all(_agree(it.text, surest.text) for it in own):
            # In "223 cases and 184 controls", either figure alone would mislead.
            is_one_of_several = self.row.is_short and self._spans(surest)[1:]
            return surest._replace(answer=surest.sentence) if is_one_of_several else surest
        # A text gives the whole before its parts. With a doubt, the reader gets all the sentence.
        is_clear = chances[first] > _BEYOND_DOUBT or all(it.whole == first.whole for it in rest)
        return first._replace(answer=first.sentence) if is_clear else None

    def _offers(self, ranking: Sequence[Said]) -> Iterator[Said]:
        for said in ranking:
            yield from (said._replace(answer=it) for it in self._spans(said)[:_SPANS_A_SENTENCE])

    def _under_its_heading(self) -> Said | None:
        """Return the opening of the one section that is named after the column."""
        row, sections = self.row, dict[tuple[str, ...], list[Passage]]()
        for passage in filter(row.owns, row.passages):
            if passage.headings and self._names(passage.headings[-1]):
                sections.setdefault((passage.source.id, *passage.headings), []).append(passage)
        if len(sections) != 1:
            return None
        [passages] = sections.values()
        found = [said for passage in passages for said in _sentences(passage)]
        # A long section on an amount is about it, and need not state it.
        if not found or (self.column.is_amount and (found[2:] or not row.is_short)):
            return None
        first, *rest = (it for it in found if it.passage is found[0].passage)
        fitting = [it for it in rest if it.sentence[1] - first.sentence[0] <= _LONGEST_SENTENCE]
        span = first.sentence[0], (fitting[:1] or [first])[0].sentence[1]
        said, phrase = Said(first.passage, span, span), self.column.phrase
        # "Notice" holds the notice period, but "Deposit" need not hold the pet deposit.
        is_whole = is_open_ended(phrase) or is_named(phrase, first.passage.headings[-1])
        return said if is_whole or self._follows(said, "is", telling=True) > _A_RIVAL else None

    def _told(self, likeliest: Sequence[Said]) -> Said | None:
        """Return the sentence that describes what is neither an amount nor a name."""
        chances = {it: self._follows(it, "is", telling=True) for it in likeliest[:_SENTENCES]}
        telling = (
            it for it in sorted(chances, key=lambda it: -chances[it]) if chances[it] > _TELLS
        )
        return next(filter(self._has_an_instance, telling), None)

    def _follows(self, said: Said, predicate: str, *, telling: bool = False) -> float:
        row, source = self.row, said.passage.source
        owner = (source.publisher if source.period else "") if row.is_document else row.label
        premise = f"About {owner}: {said.whole}" if owner and row.owns(said.passage) else said.whole
        claim = f"{self.column.phrase.lower()}{f' of {owner}' if owner else ''} {predicate}."
        opening = "This tells us what the" if telling else "The"
        return self.column.follows(premise, f"{opening} {claim}")

    def _names(self, heading: str) -> bool:
        phrase, own = self.column.phrase, [each for each in terms(heading) if not each.isdigit()]
        if not 0 < len(own) <= _LONGEST_HEADING:
            return False
        least = len(terms(phrase)) / (2 if self.row.is_short else 1)
        is_part = {*own} <= {*terms(phrase)} and len(own) >= least
        return is_part or (is_open_ended(phrase) and is_open_ended(heading))

    def _spans(self, said: Said) -> list[Bounds]:
        """Return what in the sentence is of the kind that the column asks for.

        The model would take "followed for 10 years" to give a sample size of 10 years.
        """
        text, at, column = said.whole, said.sentence[0], self.column
        is_echoed = coverage(column.phrase, text) > _MOST_WORDS
        dates = [(it.start, it.end) for it in dates_in(text, "en")]
        figures = [
            it for it in figures_in(text, "en") if not any(a <= it.start < b for a, b in dates)
        ]
        if column.asks_for("a date"):
            found = [*dates, *((it.start, it.end) for it in figures if it.is_year)]
        elif column.is_amount:
            found = [
                (hedge.start() if (hedge := rounding_before(text, it.start)) else it.start, it.end)
                for it in figures
                if not it.is_year and column.may_be(it, is_echoed=is_echoed)
            ]
        elif is_echoed or column.asks_for("a name"):
            found = [it.span() for it in _NAME.finditer(text) if it.start() or " " in it[0]]
        else:
            found = []
        return [(at + start, at + end) for start, end in dict.fromkeys(found)]

    def _has_an_instance(self, said: Said) -> bool:
        """Whether some of its words are a kind of what is asked, as a trial is of study design."""
        phrase = self.column.phrase.lower()
        pairs = [" ".join(it) for it in pairwise(words(said.whole)) if STOP_WORDS.isdisjoint(it)]
        return any(
            self.column.follows(f"{each.capitalize()}.", f"This is a kind of {phrase}.") > _A_RIVAL
            for each in nearest(phrase, pairs, _SPANS_A_SENTENCE)
        )

    def _likeliest(self, wording: str) -> list[Said]:
        """Return the sentences that may answer, best first."""
        found, texts = self._sentences, list(self._sentences)
        if not self.row.is_short:
            # Employees are also a workforce, or so many people employed.
            near = nearest(
                wording, dict.fromkeys(_PLAIN_WORD.findall(" ".join(texts))), _NEAR_WORDS
            )
            index = KeywordIndex([bag(_placed(found[each])) for each in texts])
            weights = {term: weight / 2 for term, weight in sought(wording).items()}
            scores = index.scores(index.weighed(weights | {frozenset(map(stem, near)): 1}))
            texts = [texts[at] for at in best(scores, _SHORTLIST) if scores[at] > 0]
        return [found[each] for each in nearest(wording, texts, len(texts))]

    def _what_it_counts(self) -> str:
        """Return the source's word for what the column counts: a headcount is of employees."""
        counted = Counter(_COUNTED.findall(" ".join(self._sentences)))
        claim = f"The {self.column.phrase.lower()} is 500."
        chances = {
            word: self.column.follows(f"We have 500 {word}.", claim)
            for word, _ in counted.most_common(_COUNTED_WORDS)
        }
        word = max(chances, key=chances.__getitem__, default="")
        return word if word and chances[word] > _STATES else ""

    @cached_property
    def _sentences(self) -> dict[str, Said]:
        every = (said for passage in self.row.passages for said in _sentences(passage))
        return {said.whole: said for said in every if self._may_answer(said)}

    def _may_answer(self, said: Said) -> bool:
        """It must be about this row, and name no other year alone."""
        source, stated = said.passage.source, set(map(int, years(said.whole, spans=True)))
        year = self.column.year or (source.period_end and source.period_end.year)
        is_then = not (year and stated and self.column.is_amount) or year in stated
        if self.column.is_amount and not (self.row.is_short or _DIGIT.search(said.whole)):
            return False
        return is_then and (self.row.owns(said.passage) or is_named(self.row.label, said.whole))


def _agree(one: str, other: str) -> bool:
    """A share of something is no rival to its size."""
    return is_named(one, other) or is_named(other, one) or ("%" in one) != ("%" in other)


def _sentences(passage: Passage) -> Iterator[Said]:
    for block in (each for each in passage.blocks if each.kind in ("paragraph", "item")):
        for start, end in sentence_spans(passage.text[block.start : block.end]):
            if end - start <= _LONGEST_SENTENCE:
                span = block.start + start, block.start + end
                yield Said(passage, span, span)


def _placed(said: Said) -> str:
    return "\n".join((*said.passage.headings[-1:], said.whole))
