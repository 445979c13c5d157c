"""The passages that speak to a question's own point, and not only to its subject.

Asked whether Lyme disease has a vaccine, the judge of relevance likes any passage that says what
Lyme disease is. So part of what a passage scores for the subject alone is held against it.
"""

from collections.abc import Sequence
from math import log1p

from quoth.library.memory import Memory
from quoth.records.documents import Passage
from quoth.retrieval.pages import Page
from quoth.retrieval.queries import keywords
from quoth.retrieval.ranking import Query, judge, shortlist
from quoth.text.terms import coverage, terms, words

_JUDGED = 20
_READ_FOR_SYNONYMS = 6
_WORDS_READ = 40
_THE_SAME = 0.7
_LABELLED = 0.6
# In the judge's log odds.
_OF_THE_SUBJECT = 0.5
_FOR_ITS_OWN_WORDS = 2.0
_FAR_DOWN = 1.0
_ENOUGH = 0.7
_AS_GOOD = 1.5


def to_the_point(
    question: str, subject: str, pages: Sequence[Page], memory: Memory
) -> list[Passage]:
    """Return those that answer about as well as the best, or none if that is not well enough."""
    own = [word for word in keywords(question) if coverage(word, subject) < 1]
    point = " ".join(own)
    listed = [it.passage for it in shortlist(pages, [Query(question, stress=point)], question)]
    read = listed[:_JUDGED]
    whole, alone = judge(question, read), judge(subject, read)
    if not (whole and alone and own):
        return listed
    odds = {
        it: all - _OF_THE_SUBJECT * max(0, part)
        for it, all, part in zip(read, whole, alone, strict=True)
    }
    order = {it: odds[it] - _FAR_DOWN * log1p(place) for place, it in enumerate(read)}
    leading = sorted(read, key=lambda it: -order[it])[:_READ_FOR_SYNONYMS]
    echo = {it: _FOR_ITS_OWN_WORDS * _echo(own, it, memory) for it in leading}
    good = {it: order[it] + echo[it] for it in leading if odds[it] + echo[it] > _ENOUGH}
    best = [it for it in good if good[it] > max(good.values()) - _AS_GOOD]
    # The judge reads tables poorly, so a row that has the words is left for the quoter to weigh.
    rows = [it for it in listed if it.table and coverage(point, it.text) > _LABELLED]
    return list(dict.fromkeys((*sorted(best, key=lambda it: -good[it]), *rows)))


def _echo(own: Sequence[str], passage: Passage, memory: Memory) -> float:
    """Return the share of the words that it has. Near its start, a synonym counts too."""
    text = " ".join((*passage.headings[-1:], passage.with_heads()))
    opening = [word for word in dict.fromkeys(words(text)) if terms(word)][:_WORDS_READ]
    has = (
        coverage(word, text) == 1 or max(memory.likeness(word, opening), default=0) > _THE_SAME
        for word in own
    )
    return sum(has) / len(own)
