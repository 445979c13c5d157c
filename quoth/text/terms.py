"""The words by which texts are compared, in any script."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

CJK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_WORD = re.compile(r"[^\W_]+")
STOP_WORDS = frozenset(
    _WORD.findall(
        "a about an and are as at be been but by can could did do does for from had has have how "
        "i if in into is it its me my of on or our s should so t than that the their them then "
        "there these they this those to us versus vs was we were what when where which who why "
        "will with would you your"
    )
)


def words(text: str) -> list[str]:
    """Return the lower-cased words. Scripts written without spaces give overlapping pairs."""
    return _WORD.findall(CJK.sub(_pairs, unicodedata.normalize("NFKC", text).casefold()))


def terms(text: str) -> list[str]:
    """Return the stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def coverage(text: str, other: str) -> float:
    """Return the share of the text's terms that the other has too."""
    own = _distinct(text)
    return len(own & _distinct(other)) / max(len(own), 1)


@lru_cache(maxsize=100_000)
def stem(word: str, language: str = "en") -> str:
    """Return the word without its endings, by the rules of the language with that code."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)  # One may not be shared between threads.
    except KeyError:
        return stem(word)  # Text in any language has English words in it.
    return str(stemmer.stemWord(word))


@lru_cache(maxsize=4096)
def _distinct(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _pairs(match: re.Match[str]) -> str:
    run = match.group()
    return f" {' '.join(run[at : at + 2] for at in range(max(1, len(run) - 1)))} "
