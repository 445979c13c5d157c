"""Titles and tags for notes, with no chat model."""

import re
from collections.abc import Iterator, Sequence
from string import capwords

from quoth.records.documents import Passage, Source, names_in
from quoth.retrieval.queries import is_name, proper_names
from quoth.retrieval.relevance import surprisal
from quoth.team.quotes.excerpts import word_count
from quoth.team.quotes.layout import heading_of, title_of
from quoth.text.terms import CJK, STOP_WORDS, coverage, stem, terms

_TAGS = 4
_ASPECTS = 3
_LONG_SUBJECT = 6
_PHRASE_WORDS, _PHRASE_CHARACTERS = 3, 6
_TOKEN = re.compile(rf"{CJK.pattern.removesuffix('+')}|(?:(?!{CJK.pattern})\w)+|\S")
_PARTICLES = "的了是在有和我"
_SITE = re.compile(r"(.+) [—–|-] (.+)")
# How unusual a phrase must be to name a subject. Headings are made of subjects, and prose is not.
_IN_A_HEADING, _IN_A_TITLE, _IN_THE_TEXT = 11, 14, 20


def subject_of(source: Source, topic: str) -> str:
    """A filing is about its publisher. Any other source is about its title, less its site.

    Files often share a title, so a name by which the topic calls this one comes first.
    """
    name = source.publisher if source.period and source.publisher else source.title
    if (parts := _SITE.fullmatch(name)) and len(parts[1]) >= len(parts[2]) / 2:
        name = parts[1]
    name = capwords(name) if name.isupper() and " " in name else name
    title = title_of(source.model_copy(update={"title": name.partition("; ")[0]}))
    own = _keyed(" | ".join((*source.aliases, *names_in(source.url))))
    called = [
        each for each in _shared(topic, own) if each[0].isupper() and not coverage(each, title)
    ]
    return ", ".join((*called[:1], title))


def title_for(topic: str, passages: Sequence[Passage], text: str) -> str:
    """Return the subject, and which side of it the note holds."""
    subject = subject_of(passages[0].source, topic)
    if ":" in subject or word_count(subject) > _LONG_SUBJECT:
        return subject
    heading, *others = dict.fromkeys(map(heading_of, passages))
    # A filing's headings are the same in every filing, and one word is seldom a subject.
    if not (others or passages[0].source.period) and (len(terms(heading)) > 1):
        return heading if coverage(subject, heading) == 1 else f"{subject}: {heading}"
    aspects = [it for it in key_phrases(topic, passages, text) if not coverage(it, subject)]
    return ": ".join(filter(None, (subject, ", ".join(aspects[:_ASPECTS]))))


def tags_for(topic: str, passages: Sequence[Passage], text: str) -> list[str]:
    return key_phrases(topic, passages, text)[:_TAGS]


def key_phrases(topic: str, passages: Sequence[Passage], text: str) -> list[str]:
    """Return the names and terms that the user asked about, and that the note bears out."""
    labels = re.findall(r"^([^\t\n]+)\t", text, re.MULTILINE)
    places = {
        _IN_A_HEADING: _keyed(" | ".join((*map(heading_of, passages), *labels))),
        _IN_A_TITLE: _keyed(" | ".join(subject_of(each.source, topic) for each in passages)),
        _IN_THE_TEXT: _keyed(text),
    }
    names = [name for name in proper_names(topic) if is_name(name) or not name.istitle()]
    opening = [_keyed(subject_of(each.source, topic)) for each in passages]
    found = {
        _keyed(phrase): phrase
        for phrase in _shared(topic, "|".join(places.values()))
        if phrase in names
        or any(subject.startswith(_keyed(phrase)) for subject in opening)
        or any(
            _keyed(phrase) in it and surprisal(phrase.lower()) > bar for bar, it in places.items()
        )
    }
    return [it for key, it in found.items() if not any(key in other != key for other in found)]


def _shared(topic: str, keyed: str) -> Iterator[str]:
    """Yield the longest runs of the topic's words that stand in `keyed` too."""
    tokens, at = list(_TOKEN.finditer(topic)), 0
    while at < len(tokens):
        most = _PHRASE_CHARACTERS if CJK.match(tokens[at][0]) else _PHRASE_WORDS
        phrase, length = "", 0
        for token in tokens[at : at + most]:
            longer = topic[tokens[at].start() : token.end()]
            if not _carries_meaning(token[0]) or _keyed(longer) not in keyed:
                break
            phrase, length = longer, length + 1
        at += max(length, 1)
        if len(phrase) > 1:
            yield phrase


def _carries_meaning(token: str) -> bool:
    return token.isalpha() and token.casefold() not in STOP_WORDS and token not in _PARTICLES


def _keyed(text: str) -> str:
    stems = (stem(token.casefold()) for token in _TOKEN.findall(text) if token != "-")
    return f" {' '.join(stems)} "
