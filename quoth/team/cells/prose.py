"""Finding a column's answer in the sources' sentences: a figure, a name, or the sentence itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from quoth.checking.dates import dates_in
from quoth.checking.figures import figures_in, rounding_before
from quoth.records.documents import Passage
from quoth.retrieval.keywords import KeywordIndex, bag, best, sought
from quoth.retrieval.queries import is_open_ended, years
from quoth.team.cells.columns import Column
from quoth.team.cells.row import Row, is_named
from quoth.text.sentences import Bounds, sentence_spans
from quoth.text.terms import terms

_NEAR_WORDS = 8
_SHORTLIST = 50
_SENTENCES = 8
_SPANS_A_SENTENCE = 4
_LONGEST_SENTENCE = 500
_LONGEST_HEADING = 4
_STATES = 0.9
_A_RIVAL = 0.5
_TELLS = 0.85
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
        return self._stated() or self._under_its_heading() or self._told()

    def _stated(self) -> Said | None:
        """Return the figure, date or name of which a sentence says that it is what is asked for."""
        chances = {
            said._replace(answer=span): self._follows(said, f"is {said.passage.text[slice(*span)]}")
            for said in self._likeliest
            for span in self._spans(said)[:_SPANS_A_SENTENCE]
        }
        sure = [said for said, chance in chances.items() if chance > _STATES]
        if not sure:
            return None
        first = max(sure, key=lambda it: (it.passage.source.dated or date.min, chances[it]))
        rivals = [
            it
            for it, chance in chances.items()
            if chance > _A_RIVAL and it.passage.source == first.passage.source
            if ("%" in it.text) == ("%" in first.text)
            if not (is_named(it.text, first.text) or is_named(first.text, it.text))
        ]
        if all(it.whole == first.whole for it in rivals):
            return first._replace(answer=first.sentence) if rivals else first
        return None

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
        return Said(first.passage, span, span)

    def _told(self) -> Said | None:
        """Return the sentence that describes what is neither an amount nor a name."""
        if self.column.is_amount:
            return None
        chances = {
            it: self._follows(it, "is", telling=True) for it in self._sentences[: 3 * _SENTENCES]
        }
        said = max(chances, key=chances.__getitem__, default=None)
        return said if said and chances[said] > _TELLS else None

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
        """Return what in the sentence could be an answer by itself."""
        text, at = said.whole, said.sentence[0]
        dates = [(it.start, it.end) for it in dates_in(text, "en")]
        figures = figures_in(text, "en")
        figures = [it for it in figures if not any(a <= it.start < b for a, b in dates)]
        amounts = [
            (hedge.start() if (hedge := rounding_before(text, it.start)) else it.start, it.end)
            for it in figures
            if not it.is_year
        ]
        names = [it.span() for it in _NAME.finditer(text) if it.start() or " " in it[0]]
        times = [*dates, *((it.start, it.end) for it in figures if it.is_year)]
        found = amounts if self.column.is_amount else names
        found = times if self.column.is_time else found
        return [(at + start, at + end) for start, end in dict.fromkeys(found)]

    @cached_property
    def _likeliest(self) -> list[Said]:
        return [said for said in self._sentences if self._spans(said)][:_SENTENCES]

    @cached_property
    def _sentences(self) -> list[Said]:
        """Those that may answer, best first."""
        row, column = self.row, self.column
        every = (said for passage in row.passages for said in _sentences(passage))
        found = {said.whole: said for said in every if self._may_answer(said)}
        texts = list(found)
        if not row.is_short:
            texts = [it for it in texts if not column.is_amount or any(map(str.isdigit, it))]
            # A headcount is given as a workforce, or as so many people employed.
            near = column.nearest(dict.fromkeys(_PLAIN_WORD.findall(" ".join(texts))), _NEAR_WORDS)
            index = KeywordIndex([bag(_placed(found[each])) for each in texts])
            scores = index.scores(index.weighed(sought(" ".join((column.phrase, *near)))))
            texts = [texts[at] for at in best(scores, _SHORTLIST) if scores[at] > 0]
        return [found[each] for each in column.nearest(texts, len(texts))]

    def _may_answer(self, said: Said) -> bool:
        """It must be about this row, and name no other year alone."""
        source, stated = said.passage.source, set(map(int, years(said.whole, spans=True)))
        year = self.column.year or (source.period_end and source.period_end.year)
        is_then = not (year and stated and self.column.is_amount) or year in stated
        return is_then and (self.row.owns(said.passage) or is_named(self.row.label, said.whole))


def _sentences(passage: Passage) -> Iterator[Said]:
    for block in (each for each in passage.blocks if each.kind in ("paragraph", "item")):
        for start, end in sentence_spans(passage.text[block.start : block.end]):
            if end - start <= _LONGEST_SENTENCE:
                span = block.start + start, block.start + end
                yield Said(passage, span, span)


def _placed(said: Said) -> str:
    return "\n".join((*said.passage.headings[-1:], said.whole))
