"""Which passages are worth most to one part of a request, and which are out of date."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import log1p

from quoth.records.documents import Passage, Source
from quoth.retrieval.pages import pages_of
from quoth.retrieval.passages import counterparts, is_aside
from quoth.retrieval.queries import matter, years
from quoth.retrieval.subject import subject
from quoth.team.answerable import Asked
from quoth.team.quotes.standing import Standing
from quoth.text.terms import coverage, terms, words

# In the judge's log odds.
_FOR_ITS_HEADING = 4.0
_FOR_ITS_OWN_WORDS = 2.0
_FOR_SHOWING_HOW = 1.5
_FOR_A_LEAD = 1.5
_BESIDE_THE_TEXT = 3.0
_BEARS = -1.0
_NEAR = -3.0

_SECTIONS = 3
_ENOUGH = 0.25
_LEAD_CHARACTERS = 250
_ROOT = 6
"""Letters. Stemming does not take "diagnosis" and "diagnosed" for one word."""
_WANTS_STEPS = re.compile(
    r"\bhow (?:to|(?:do|can) (?:I|we))\b|\b(?:step|command|example)s?\b|怎[么样]|如何", re.I
)


@dataclass(frozen=True)
class PartRanking:
    asked: Asked
    standing: Standing

    @cached_property
    def worth(self) -> dict[Passage, float]:
        """Best first. The researcher's order knows of much that the judge cannot see."""
        found = {
            each: odds + self.standing.of(each) + self._by_its_form(each) - log1p(place)
            for place, (each, odds) in enumerate(self.asked.bearing.items())
            if self.may_answer(f"{each.place} {each.with_heads()}")
        }
        for old in [each for each in found if each.source in self.superseded]:
            for new in counterparts(old, self.asked.usable):
                found[new] = max(found.get(new, found[old]), found[old])
        return dict(sorted(found.items(), key=lambda each: -each[1]))

    @cached_property
    def superseded(self) -> set[Source]:
        """A question about a past year may well want the version of that time."""
        if years(self.asked.topic, spans=True):
            return set()
        sources = {passage.source for passage in self.asked.usable}
        return {old for new, old in product(sources, sources) if supersedes(new, old)}

    @cached_property
    def wants_steps(self) -> bool:
        return bool(_WANTS_STEPS.search(self.asked.topic))

    def is_to_the_point(self, passage: Passage) -> bool:
        """A long page has much on other things. Its best sections are read through, though."""
        best = [it for it in self.worth if self.asked.bearing.get(it, 0) > _NEAR][:_SECTIONS]
        sections = {(each.source, each.headings) for each in best}
        return (
            (passage.source, passage.headings) in sections
            or self.asked.bearing.get(passage, _BEARS) > _BEARS
            or self._echo(f"{' '.join(passage.headings[-1:])} {passage.with_heads()}") >= _ENOUGH
            or not self._own_words
        )

    def may_answer(self, text: str) -> bool:
        """An item of a list is so short that the judge takes anything on the subject for it."""
        return not (self.asked.is_an_item and self._own_words) or bool(self._echo(text))

    def _by_its_form(self, passage: Passage) -> float:
        """The judge is content with the subject, and hardly minds which side of it is asked."""
        heading = " ".join(passage.headings[-1:]) or passage.source.title
        echo, is_exact = self._echo(heading), coverage(heading, self.asked.wording) == 1
        # A word before the asked ones makes it another thing: "school life expectancy".
        echo *= (1 + coverage(heading.partition(" ")[0], self.asked.wording) / 2) / 2
        shows_how = self.wants_steps and any(block.kind == "code" for block in passage.blocks)
        return (
            _FOR_ITS_HEADING * (bool(echo) if is_exact else echo)
            + _FOR_ITS_OWN_WORDS * self._echo(passage.with_heads())
            + _FOR_SHOWING_HOW * shows_how
            + _FOR_A_LEAD * (passage.start < _LEAD_CHARACTERS)
            - _BESIDE_THE_TEXT * is_aside(passage)
        )

    def _echo(self, text: str) -> float:
        return len(self._own_words & _roots(text)) / (len(self._own_words) or 1)

    @cached_property
    def _own_words(self) -> set[str]:
        """The words that tell this part from the topic's subject."""
        about = subject(self.asked.topic, pages_of(self.asked.passages))
        return _roots(" ".join(matter(self.asked.request))) - _roots(" ".join(about))


def _roots(text: str) -> set[str]:
    return {term[:_ROOT] for term in terms(text)}


def supersedes(new: Source, old: Source) -> bool:
    """Two versions of a document have one name, but for its figures. A period's report stands."""

    def name(source: Source) -> set[str]:
        return {word for word in words(source.identity) if word.isalpha() and word != "v"}

    is_later = bool(new.dated and old.dated and new.dated > old.dated)
    return (
        is_later
        and not (new.period or old.period)
        and (new.title, name(new)) == (old.title, name(old))
    )
