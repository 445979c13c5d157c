"""What speaks to a question's own point, and not only to its subject.

Asked whether Lyme disease has a vaccine, the judge of relevance likes any passage that says what
Lyme disease is. So part of what a text scores for the subject alone is held against it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log1p

from quoth.library.memory import Memory
from quoth.records.documents import Passage
from quoth.retrieval.pages import Page
from quoth.retrieval.queries import keywords
from quoth.retrieval.ranking import Query, as_read, shortlist
from quoth.retrieval.relevance import relevance
from quoth.text.terms import coverage, terms, words

_JUDGED = 20
_READ_CLOSELY = 6
_OPENING_WORDS = 40
_A_SYNONYM = 0.7
_LABELLED = 0.6
# In the judge's log odds.
_OF_THE_SUBJECT = 0.5
_FOR_ITS_OWN_WORDS = 2.0
_FAR_DOWN = 1.0
_ENOUGH_IN_A_PASSAGE = 0.7
_ENOUGH_IN_A_QUOTE = 1.1
_AS_GOOD = 1.5


@dataclass(frozen=True)
class Point:
    question: str
    subject: str
    memory: Memory

    def passages(self, pages: Sequence[Page]) -> list[Passage]:
        """Return those that answer about as well as the best, if that is well enough."""
        point = " ".join(self._own_words)
        query = Query(self.question, stress=point)
        listed = [each.passage for each in shortlist(pages, [query], self.question)]
        scores = self._odds([as_read(each, self.question) for each in listed[:_JUDGED]])
        if not scores:
            return listed
        odds = dict(zip(listed, scores, strict=False))
        down = {each: _FAR_DOWN * log1p(place) for place, each in enumerate(odds)}
        close = {
            each: odds[each] + self._echo(" ".join((*each.headings[-1:], each.with_heads())))
            for each in sorted(odds, key=lambda it: down[it] - odds[it])[:_READ_CLOSELY]
        }
        good = {it: own - down[it] for it, own in close.items() if own > _ENOUGH_IN_A_PASSAGE}
        best = [each for each in good if good[each] > max(good.values()) - _AS_GOOD]
        # The judge reads tables poorly, so a row that has the words is left for the quoter.
        rows = [each for each in listed if each.table and coverage(point, each.text) > _LABELLED]
        return list(dict.fromkeys((*sorted(best, key=lambda each: -good[each]), *rows)))

    def is_met_by(self, quoted: str) -> bool:
        """A passage may speak to the point in one sentence, and be quoted for another."""
        return all(each + self._echo(quoted) > _ENOUGH_IN_A_QUOTE for each in self._odds([quoted]))

    @cached_property
    def _own_words(self) -> list[str]:
        return [word for word in keywords(self.question) if coverage(word, self.subject) < 1]

    def _odds(self, texts: Sequence[str]) -> list[float]:
        """Return none if there is no judge, or no subject to hold against them."""
        if not self.subject:
            return []
        whole, alone = (relevance(each, texts) or () for each in (self.question, self.subject))
        return [own - _OF_THE_SUBJECT * max(0, it) for own, it in zip(whole, alone, strict=True)]

    def _echo(self, text: str) -> float:
        """Return the odds for having the question's own words, or near its start their synonyms."""
        opening = [word for word in dict.fromkeys(words(text)) if terms(word)][:_OPENING_WORDS]
        has = [
            coverage(word, text) == 1
            or max(self.memory.likeness(word, opening), default=0) > _A_SYNONYM
            for word in self._own_words
        ]
        return _FOR_ITS_OWN_WORDS * sum(has) / (len(has) or 1)
