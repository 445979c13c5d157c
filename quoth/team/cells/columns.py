"""What a column asks for, and whether a source's words mean the same, by the on-device models."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from quoth.checking.entailment import infer
from quoth.checking.figures import Figure
from quoth.retrieval.models.embedder import load_embedder
from quoth.retrieval.queries import is_question, years
from quoth.settings.memory import EMBEDDING_MODEL
from quoth.text.amounts import MONEY
from quoth.text.language import language_of
from quoth.text.terms import terms

TO_ITS_OWNERS = re.compile(
    r" attributable to (?!.*(?:non-? ?controlling|minority)).*?(?= [-–—]| per |:|$)", re.IGNORECASE
)
_ASKING = re.compile(r"^(?:what|who|which) (?:is|was|are|were) (?:the |its )?(?:\w+['’]s )?", re.I)
_HOW_MANY = re.compile(r"^how many (.+?)(?: (?:do|does|did|are|were|had)\b.*)?$", re.IGNORECASE)
_WHEN = re.compile(
    # A bare last word is part of the name, as in "notice period".
    r"[ ,]*\(?\b(?!(?:year|quarter|period)$)"
    r"(?:(?:for|in|at|as of|during) )?(?:the |that |this )?(?:end of (?:the )?)?"
    r"(?:(?:latest|last|most recent|current|reported|full|fiscal|financial|reporting)[ -])*"
    r"(?:(?:year|quarter|period)(?:[ -]end)?(?: (?:19|20)\d\d)?|(?:FY ?)?(?:19|20)\d\d)"
    r"(?: reported| covered)?"
    r"(?: (?:of|by|in) (?:the|this|its) (?:\w+ )?(?:report|filing|document))?\)?$",
    re.IGNORECASE,
)
_UNIT = re.compile(r" ?\((?:[^()]*(?:[$€£%]|USD|EUR|GBP|illions?|housands?)[^()]*|loss)\)", re.I)
AN_AMOUNT_OF_MONEY = "an amount of money"
_KINDS = {"time": "a length of time", "share": "a percentage"}
_LIKELY = 0.5
_INITIALS = re.compile(r"\b(?:[A-Z]{3,5}|[A-Z]{1,2}&[A-Z])\b")
_MONTHS = {
    3: r"\b(?:three|3)[ -]months?|\b1[34][ -]weeks|quarter|\bQ[1-4]\b",
    6: r"\b(?:six|6)[ -]months?|\b26[ -]weeks|half",
    9: r"\b(?:nine|9)[ -]months?|\b39[ -]weeks",
    12: r"\b(?:twelve|12)[ -]months?|\b5[23][ -]weeks|\byears?\b|annual",
}
_MAY_BE = 0.1
_SAME_ONE_WAY, _SAME_THE_OTHER = 0.7, 0.3


@dataclass(frozen=True)
class Column:
    text: str
    subject: str = ""
    """What the whole table is about, which may name the time for all its columns."""

    @cached_property
    def phrase(self) -> str:
        """What it asks for, less when and in which unit: "Net sales, 2023 ($m)" is net sales."""
        asked = _HOW_MANY.sub(r"number of \1", _ASKING.sub("", self.text.rstrip("?？ ")))
        bare = _UNIT.sub("", asked)
        timeless = _UNIT.sub("", _WHEN.sub("", bare))
        return TO_ITS_OWNERS.sub("", timeless if terms(timeless) else bare)

    @property
    def is_question(self) -> bool:
        return is_question(self.phrase)

    @cached_property
    def is_english(self) -> bool:
        return language_of(f"{self.text} {self.subject}") == "en"

    @cached_property
    def is_amount(self) -> bool:
        return self.follows(f"We know the {self.phrase.lower()}.", "We know a number.") > _MAY_BE

    @cached_property
    def year(self) -> int | None:
        named = years(self.text, spans=True) or years(self.subject)
        return int(min(named)) if len(named) == 1 else None

    @cached_property
    def months(self) -> int | None:
        return months_in(self.text) or months_in(self.subject)

    def spelt_out(self, text: str) -> "Column":
        """Return it with the words for which `text` shows an abbreviation to stand, as for EPS."""

        def in_full(letters: re.Match[str]) -> str:
            pattern = r",? (?:and |of )?".join(
                rf"{it}[a-z]{{2,}}" for it in letters[0] if it != "&"
            )
            found = Counter(re.findall(rf"\b{pattern}\b", text.lower(), re.IGNORECASE))
            return max(found, key=found.__getitem__, default=letters[0])

        return replace(
            self, text=self.text.replace(self.phrase, _INITIALS.sub(in_full, self.phrase))
        )

    def asks_for(self, kind: str) -> bool:
        return self.is_kind(self.phrase, kind)

    def is_kind(self, name: str, kind: str) -> bool:
        return (
            self.follows(f"The {name.lower()} was given.", f"{kind.capitalize()} was given.")
            > _LIKELY
        )

    def may_be(self, figure: Figure, *, is_echoed: bool) -> bool:
        """Whether its unit fits. A sentence in the column's own words may bring an odd one."""
        if (unit := figure.unit) is None:
            return not self.asks_for(AN_AMOUNT_OF_MONEY)
        own = AN_AMOUNT_OF_MONEY if re.search(MONEY, figure.text) else _KINDS.get(unit.measure)
        if self.asks_for(own or f"a {unit.measure}"):
            return True
        return is_echoed and not (
            own and any(map(self.asks_for, (AN_AMOUNT_OF_MONEY, *_KINDS.values())))
        )

    def follows(self, premise: str, claim: str) -> float:
        """The sentences that the model is asked about are English, so other languages get none."""
        return infer(premise, claim, english=True).entailment if self.is_english else 0.0

    def likeness(self, label: str, group: str = "") -> float:
        """Return how surely a label means the same, or 0: "net sales" does, and "net income" not.

        A part, such as deferred revenue, may imply the whole's name, so it must hold both ways.
        """
        asked, whole = _worth(self.phrase), _worth(f"{group}: {label}" if group else label)
        if has_same_words(label, self.phrase):
            there = back = 1.0
        else:
            # "Diluted" needs the label above it. Others are tried alone, as many reports have them.
            said = _worth(label) if len(label.split()) > 1 else whole
            there = self.follows(said, asked)
            back = self.follows(asked, said) if there > _SAME_THE_OTHER else 0.0
        if max(there, back) <= _SAME_ONE_WAY or min(there, back) <= _SAME_THE_OTHER:
            return 0.0
        is_a_part = group and self.follows(whole, asked) <= _SAME_THE_OTHER
        return 0.0 if is_a_part else (there + back) / 2


def nearest(wording: str, texts: Collection[str], count: int) -> list[str]:
    """Return the short texts that are nearest in meaning."""
    listed = list(texts)
    vectors = load_embedder(EMBEDDING_MODEL).embed([each.lower() for each in (wording, *listed)])
    return [listed[at] for at in np.argsort(-(vectors[1:] @ vectors[0]), kind="stable")[:count]]


def has_same_words(label: str, other: str) -> bool:
    return {*terms(label), "total"} == {*terms(other), "total"}


def months_in(text: str) -> int | None:
    """Return the length of the period that the text names, the shortest if it has several."""
    return next((n for n, words in _MONTHS.items() if re.search(words, text, re.IGNORECASE)), None)


def _worth(name: str) -> str:
    return f"The company's {name.lower()} was $512 million."
