"""What a topic is about, so that a part such as "who took over?" can be asked by itself."""

import re
from collections import Counter
from collections.abc import Sequence

from quoth.retrieval.keywords import bag, best, indexed_words
from quoth.retrieval.pages import Page
from quoth.retrieval.pool import Pool
from quoth.retrieval.queries import (
    keywords,
    names,
    opening,
    parts,
    proper_names,
    questions,
    sure_names,
    without_remarks,
)
from quoth.retrieval.relevance import surprisal
from quoth.text.language import language_of
from quoth.text.terms import CJK, coverage, stem, words

_PLAIN_WORD = re.compile(r"(?<![\w.-])[a-z]{4,20}(?![\w'’-])")
"""A name that is one letter off may well be another thing's."""
_COMMON = 15
_LEADING = 20
_HEADLINED = 0.3
_OF_A_SIDE = 0.4
_BESIDE_THE_BEST = 0.4
_MOST_WORDS = 4
_FEWEST_TO_STAND_ALONE = 3


def subject(topic: str, pages: Sequence[Page]) -> list[str]:
    """Return the words of the topic's opening that are names, or that its best sources go by.

    A word that only their headings have is more likely one side of the subject, such as "causes".
    """
    first = "".join(questions(topic)[:1])
    text = topic[: topic.find(first) + len(first)]
    pool = Pool(pages)
    leading = [pool.passages[at] for at in best(pool.match(topic, first), _LEADING)]
    titles = [bag(each.source.identity) for each in leading]
    places = [bag(each.place) for each in leading]
    texts = [bag(each.text) for each in leading]
    named, one_side = sure_names(opening(topic)), {*keywords(" ".join(parts(topic)))}

    def share(word: str, bags: Sequence[Counter[str]]) -> float:
        return sum(bag(word).keys() <= each.keys() for each in bags) / (len(bags) or 1)

    # German shows its nouns by their capitals, and its other words would pass for keywords.
    telling = proper_names(text) if language_of(text) == "de" else keywords(text)
    worth = {
        word: share(word, titles)
        # Most pairs of characters that run through a text are small words.
        + max(share(word, places), 0 if CJK.match(word) else share(word, texts))
        * (_OF_A_SIDE if word in one_side else 1)
        + _HEADLINED * (word in named)
        for each in telling
        for word in _pieces(each)
    }
    kept = sorted(worth, key=lambda word: -worth[word])[:_MOST_WORDS]
    least = max(_HEADLINED, _BESIDE_THE_BEST * max(worth.values(), default=0))
    return _rejoined([it for it in worth if it in kept and (worth[it] >= least or it in named)])


def in_context(question: str, topic: str, pages: Sequence[Page]) -> str:
    """Return the question, after the topic's subject if it leans on that."""
    if question not in topic and (
        names(question) or len(keywords(question)) >= _FEWEST_TO_STAND_ALONE
    ):
        return question
    if question == without_remarks(topic):
        return question
    lacking = [word for word in subject(topic, pages) if coverage(word, question) < 1]
    return f"{' '.join(lacking)}: {question}" if lacking else question


def respelt(text: str, pages: Sequence[Page]) -> str:
    """Return the text with its typing slips put right, by the words that the pages use."""
    odd = [word for word in _PLAIN_WORD.findall(text) if surprisal(word) > _COMMON]
    unknown = [
        word
        for word in odd
        if not any(stem(word, page.language) in own for page in pages for own in page.in_context)
    ]
    read = (f"{each.place} {each.text}" for page in pages for each in page.passages if unknown)
    known = Counter(word for each in read for word in words(each))
    for slip in unknown:
        own = _less_a_letter(slip)
        near = (it for it in known if abs(len(it) - len(slip)) < 2 and own & _less_a_letter(it))
        text = re.sub(rf"\b{slip}\b", max(near, key=known.__getitem__, default=slip), text)
    return text


def _less_a_letter(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))}


def _pieces(word: str) -> list[str]:
    return indexed_words(word) if CJK.match(word) else [word]


def _rejoined(words: Sequence[str]) -> list[str]:
    """Scripts without spaces are cut into pairs of characters, which overlap."""
    joined: list[str] = []
    for word in words:
        if joined and CJK.match(word) and joined[-1][-1] == word[0]:
            joined[-1] += word[1:]
        else:
            joined.append(word)
    return joined
