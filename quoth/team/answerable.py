"""Saying no: a passage on another company, drug, product or year is no answer.

The judge says how well a passage fits a question, but it will take a neighbour that fits in every
other way. So what the question names must also be named by the passages that fit it best.
"""

import re
from calendar import day_name, month_name
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from quoth.records.documents import Passage, Source
from quoth.retrieval.keywords import indexed_words
from quoth.retrieval.pages import pages_of
from quoth.retrieval.queries import (
    is_code,
    is_name,
    is_open_ended,
    is_question,
    keywords,
    names,
    opening,
    parts,
    questions,
    request,
    sentences,
    sure_names,
    years,
)
from quoth.retrieval.ranking import JUDGED, judge
from quoth.retrieval.relevance import surprisal
from quoth.retrieval.subject import in_context, respelt
from quoth.text.language import language_of
from quoth.text.terms import CJK, coverage, stem

# All in the judge's log odds. `python -m benchmarks.facts` shows what they do.
_IS_NEAR = -6.0
_BEARS = -3.0
_ANSWERS = -1.5
_WELL = 0.5
_DESPITE_A_DOUBT = 4.0
_FOR_ALL_ITS_WORDS = 4.0
_NEARLY_AS_GOOD = 6.0
_RARE = 24.0
_OFTEN = 4
_IN_ITS_WORDS = 0.5
_OWN = r"(?i:\b(?:my|our) (?:\S+ ){0,2}|我们?的 ?)[`'\"]?"
_VERSION = re.compile(r"\b[A-Z][a-z]\w* (\d+\.\d+)\b")
_FOR_WHOM = re.compile(r"\bfor (?:an? ([a-z]+)|([a-z]+(?:s|ren)))\W*$|\ban? ([a-z]+)['’]s")
_DISOWNED = re.compile(r"(?:common )?(?:myths?|misconceptions?|false)\W*\d*\W*|误区\W*\w?", re.I)


@dataclass(frozen=True)
class Asked:
    """A question, which may be one part of a topic, and the passages found for it, best first."""

    question: str
    topic: str
    passages: Sequence[Passage]
    others: Sequence[Passage] = ()
    """What was found for the topic's other parts."""

    @cached_property
    def is_answered(self) -> bool:
        if self.is_open_ended:
            return bool(self.passages)
        least = _DESPITE_A_DOUBT if self._is_in_doubt else _ANSWERS
        return max(self.bearing.values(), default=least) > least

    @property
    def is_answered_well(self) -> bool:
        return self.is_answered and max(self.bearing.values(), default=0) > _WELL

    @cached_property
    def is_open_ended(self) -> bool:
        """A part such as "what is it" has no keywords, but it asks about the topic's subject."""
        leans = self.question in self.topic and not keywords(self.question)
        return is_open_ended(self.topic if leans else self.question)

    @cached_property
    def is_remark(self) -> bool:
        """A sentence after the question may ask for more, or only say how to answer."""
        if is_question(self.question) or self.question not in sentences(self.topic)[1:]:
            return False
        return all(coverage(self.question, it.with_heads()) < _IN_ITS_WORDS for it in self.bearing)

    @cached_property
    def bearing(self) -> dict[Passage, float]:
        """The passages that speak to it and are on its subject, in order, with their log odds."""
        if self.is_open_ended:
            return dict.fromkeys(self.passages, 0)
        least = _DESPITE_A_DOUBT if self._is_in_doubt else _BEARS
        fitting = {each: odds for each, odds in self._odds.items() if self.is_on_subject(each)}
        best = max(fitting.values(), default=least)
        is_outdone = best < max(self._odds.values(), default=0) - _NEARLY_AS_GOOD
        if best <= least or is_outdone or self._lacks_its_subject:
            return {}
        return {each: odds for each, odds in fitting.items() if odds > _IS_NEAR}

    @cached_property
    def usable(self) -> list[Passage]:
        """Those that are on its subject and not disowned, whatever the judge makes of them."""
        return [it for it in self.passages if self.is_on_subject(it) and not is_disowned(it)]

    @cached_property
    def wording(self) -> str:
        """The question as the judge is asked it."""
        pages = pages_of(self.passages)
        return respelt(in_context(self.question, self.topic, pages), pages)

    @cached_property
    def request(self) -> str:
        """The question without the background that leads up to it."""
        return request(self.question)

    @cached_property
    def names(self) -> list[str]:
        """What an answer must name. A part that names nothing is about what the first names."""
        return _subjects(self.request, self._leading_words) or self._first_names

    @cached_property
    def years(self) -> set[str]:
        return years(self.request) or years(self._first_part)

    def is_of_its_time(self, passage: Passage, text: str) -> bool:
        """Say whether the text, or else its place, names no year or else one that is asked for."""
        stated = years(text, spans=True) or years(passage.place, spans=True)
        return not (self.years and stated) or bool(self.years & stated)

    def subjects_of(self, source: Source) -> set[str]:
        """Return the names that the source goes by. A file's name is seldom capitalised."""
        return self.named_by(source.identity.upper())

    def named_by(self, text: str) -> set[str]:
        return {name for name in self.names if _has(text, name)}

    @cached_property
    def _odds(self) -> dict[Passage, float]:
        read = self.passages[:JUDGED]
        scores = judge(self.wording, read) or [_BEARS] * len(read)
        if self.request != self.question and max(scores, default=0) < _DESPITE_A_DOUBT:
            # The judge holds it against a passage that it lacks the asker's own circumstances.
            bare = judge(in_context(self.request, self.question, pages_of(read)), read)
            scores = list(map(max, scores, bare or scores))
        odds = {
            each: score + _FOR_ALL_ITS_WORDS * _share(self.request, each)
            for each, score in zip(read, scores, strict=True)
        }
        for myth in [each for each in odds if is_disowned(each)]:
            # What corrects a myth comes next, and seldom repeats its words.
            after = [it for it in odds if it.source == myth.source and it.start > myth.start]
            for fact in sorted(after, key=lambda each: each.start)[:1]:
                odds[fact] = max(odds[fact], odds[myth])
        return {each: score for each, score in odds.items() if not is_disowned(each)}

    def is_on_subject(self, passage: Passage) -> bool:
        text, source = passage.with_heads(), passage.source
        versions = (rf"[^\W\d] ?{re.escape(it)}(?!\d)" for it in _VERSION.findall(self.request))
        if not all(re.search(each, f"{passage.place} {text}") for each in versions):
            return False
        is_then = self.is_of_its_time(passage, text) or self.is_of_its_time(
            passage, source.identity
        )
        if source.period and self.names and not self._goes_by_a_name(source):
            # A company's report mentions its rivals in passing, and its own products often.
            naming = [it for it in self.passages if it.source == source and self._has_all(it)]
            return is_then and passage in naming and len(naming) >= _OFTEN
        return is_then and (not self.names or bool(self.named_by(_written(passage))))

    def _has_all(self, passage: Passage) -> bool:
        return self.named_by(passage.with_heads()) == set(self.names)

    def _goes_by_a_name(self, source: Source) -> bool:
        return any(_has(source.identity.upper(), it) for it in (*self.names, *self._first_names))

    @cached_property
    def is_an_item(self) -> bool:
        """Whether it is one of a list of things, and no question in itself."""
        is_listed = self.question in parts(self.topic) and self.question not in questions(
            self.topic
        )
        return is_listed and not is_question(self.question)

    @cached_property
    def _first_names(self) -> list[str]:
        return _subjects(self._first_part, self._leading_words)

    @cached_property
    def _leading_words(self) -> set[str]:
        return {word for each in self.passages for word in keywords(each.source.title)[:1]}

    @cached_property
    def _first_part(self) -> str:
        if self.question not in self.topic:
            return ""
        first = "".join(questions(self.topic)[:1])
        return request(first[: len(opening(self.topic)) - self.topic.find(first)])

    @cached_property
    def _text(self) -> str:
        return "\n".join(map(_written, (*self.passages, *self.others)))

    @cached_property
    def _lacks_its_subject(self) -> bool:
        """Whether no passage has one of its names, or says a word of whom it is asked for."""
        whom = ["".join(each)[:5] for each in _FOR_WHOM.findall(self.request)]
        is_for_others = any(each not in self._text.casefold() for each in whom)
        # A later part stays within the first one's subject, unless a source goes by its own.
        is_apart = any(self.subjects_of(each.source) for each in self.passages)
        needed = (*self.names, *(() if is_apart else self._first_names))
        return is_for_others or not all(_has(self._text, name) for name in needed)

    @cached_property
    def _is_in_doubt(self) -> bool:
        """Whether it asks for a version, or the passages lack what may well be its subject."""
        read = self.passages[:JUDGED]
        is_dated = any(self.years & years(_written(it), spans=True) for it in read)
        if (self.years and not is_dated) or _VERSION.search(self.request):
            return True
        if self.is_an_item and all(_share(self.request, it) <= _IN_ITS_WORDS for it in read):
            return True  # Asked so briefly, anything on the same subject would pass.
        if language_of(self.topic) == "de":
            return False  # Its nouns all look like names, and its compounds like rare words.
        # A word is not vouched for by another product's manual.
        found = dict.fromkeys((*self.passages, *self.others))
        text = "\n".join(map(_written, filter(self.is_on_subject, found)))
        known = set(map(stem, indexed_words(text)))

        def is_absent(word: str) -> bool:
            return not (known.issuperset(map(stem, indexed_words(word))) or _has(text, word))

        asked = respelt(f"{self._first_part} {self.request}", pages_of(self.passages))
        background = names(self.topic.partition(self._first_part or self.topic)[0])
        telling = [
            word
            for word in keywords(asked)
            if word.isalpha() and not CJK.search(word)
            if (word.isupper() and word[2:]) or is_name(word) or surprisal(word.lower()) > _RARE
        ]
        return any(map(is_absent, telling)) or (
            bool(background) and all(map(is_absent, background))
        )


def is_disowned(passage: Passage) -> bool:
    """Say whether its heading says that it is untrue."""
    return any(map(_DISOWNED.fullmatch, passage.headings[-1:]))


def _subjects(text: str, leading: set[str]) -> list[str]:
    """Return the names, but for the asker's own and the calendar's.

    A passage may spell an abbreviation out, so that counts only if it opens a source's name.
    """
    return [
        name
        for name in sure_names(text)
        if is_code(name) or not name.removesuffix("s").isupper() or name in leading
        if name not in (*month_name, *day_name) and not re.search(_OWN + re.escape(name), text)
    ]


def _share(asked: str, passage: Passage) -> float:
    return coverage(asked, f"{passage.place} {passage.with_heads()}")


def _written(passage: Passage) -> str:
    source = passage.source
    return " ".join((source.url, source.identity, *passage.headings, passage.with_heads()))


def _has(text: str, name: str) -> bool:
    """A manual writes `join` under the title `os.path`, and `--[no-]verify` for two options."""
    if is_code(name):
        pieces = re.sub(r"^--(?:no-)?|=.*", "", name.casefold()).split(".")
        before = r"[-\]]" * name.startswith("--")
        return all(re.search(before + re.escape(piece), text, re.I) for piece in pieces)
    rest = re.escape(name[1:].removesuffix("s")) + (r"s?\b" if len(name) < 5 else "")
    first = f"(?<![a-zA-Z]){re.escape(name[0].upper())}|[/._-]{re.escape(name[0].lower())}"
    return bool(re.search(f"(?:{first})(?i:{rest})", text))
