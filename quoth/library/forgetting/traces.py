"""Recognising forgotten text in Markdown, JSON or HTML, by its words alone."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, count

from quoth.text.sentences import Bounds, sentence_spans

GAP = "[…]"
"""Stands where forgotten words stood among the user's own."""

# Fewer words in a row are often the same by chance, unless they are a whole sentence.
_RUN = 10
_SENTENCE = 4
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# JSON's `\n` is no part of the word that follows it.
_WORD = re.compile(rf"\\[nrt]|([{_UNSPACED}]|[^\W_{_UNSPACED}]+)")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_ESCAPED_LETTER = re.compile(r"\\+u([0-9a-fA-F]{4})")
_ADDRESS = re.compile(r"://[^\s\"\\<>]{1,4000}")
_AFTER_AN_ADDRESS = re.compile(r"[#)\]]|[.,;:'”]*$")
_FULL_STOP = re.compile(r"[.!。！][”’\"')）」]*$")
_GOES_ON = re.compile(r",? +[a-z]")
_AROUND_A_GAP = re.compile(r"[“\"]?[…. ]{0,4}\0(?:[^\w\n\0]*\0)*(?:[.!?…。！？]*[”\"]|[.。])?")


def words_of(text: str) -> list[str]:
    return list(map(str.lower, filter(None, _WORD.findall(text))))


def word_spans(text: str) -> list[Bounds]:
    return [found.span() for found in _WORD.finditer(text) if found[1]]


class Traces:
    """The ids, addresses and wording by which a copy of something forgotten gives itself away."""

    def __init__(self, texts: Iterable[str], ids: Iterable[str], addresses: Iterable[str] = ()):
        self._ids, self._addresses = set(ids), set(addresses)
        self._places = {found[0] for each in self._addresses if (found := _ADDRESS.search(each))}
        self._openings: set[int] = set()
        self._pieces: set[int] = set()
        self.own_words: set[str] = set()
        """The words of the text that nothing spared has."""
        for text in texts:
            self._learn(text)

    def spare(self, documents: Iterable[tuple[str, str]]) -> list[str]:
        """Stop counting the wording that these texts have too, because they stay.

        Return the names of those that are mostly that wording.
        """
        shared, copies = set[int](), set[str]()
        for name, text in documents:
            words = words_of(text)
            runs = list(self._runs(words))
            self.own_words.difference_update(words)
            shared.update(hash(tuple(words[start:end])) for start, end in runs)
            if 2 * len({at for run in runs for at in range(*run)}) > len(words):
                copies.add(name)
        self._pieces -= shared
        return sorted(copies)

    def are_in(self, text: str) -> bool:
        text = _ESCAPED_LETTER.sub(lambda code: chr(int(code[1], 16)), text)
        words = words_of(text)
        return not self._ids.isdisjoint(words) or self._is_named(text) or any(self._runs(words))

    def spans(self, text: str) -> list[Bounds]:
        """Return where the text has forgotten wording."""
        runs = list(self._runs(words_of(text)))
        places = word_spans(text) if runs else []
        found = ((places[start][0], places[end - 1][1], end - start) for start, end in runs)
        return [
            (start, end)
            for start, end, length in found
            # "I doubt that the ferry is safe" does not quote "The ferry is safe."
            if length >= _RUN or not (text[start].islower() or _GOES_ON.match(text, end))
        ]

    def _learn(self, text: str) -> None:
        words = words_of(text)
        self.own_words.update(words)
        for at, word in enumerate(words):
            if at + (length := _RUN * _letters_to_a_word(word)) <= len(words):
                self._add(words[at : at + length])
        for start, end in sentence_spans(text):
            # Anybody might write the same heading, or ask the same question.
            sentence = words_of(text[start:end]) if _FULL_STOP.search(text, start, end) else []
            if sentence and _SENTENCE <= len(sentence) / _letters_to_a_word(sentence[0]) < _RUN:
                self._add(sentence)

    def _add(self, piece: Sequence[str]) -> None:
        self._openings.add(hash(tuple(piece[:_SENTENCE])))
        self._pieces.add(hash(tuple(piece)))

    def _runs(self, words: Sequence[str]) -> Iterator[Bounds]:
        openings = map(hash, zip(*(words[at:] for at in range(_SENTENCE)), strict=False))
        for start in compress(count(), map(self._openings.__contains__, openings)):
            last = min(len(words), start + _RUN * _letters_to_a_word(words[start]))
            for end in range(start + _SENTENCE, last + 1):
                if hash(tuple(words[start:end])) in self._pieces:
                    yield start, end

    def _is_named(self, text: str) -> bool:
        return text in self._addresses or any(
            address[: end.start()] in self._places
            for address in _ADDRESS.findall(text)
            for end in _AFTER_AN_ADDRESS.finditer(address)
        )


def cut(text: str, spans: Collection[Bounds]) -> str:
    """Put a gap in the place of each span, and of the quotation marks around it."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = ["\0", *[""] * (end - start - 1)]
    return _AROUND_A_GAP.sub(_gap, "".join(letters)) if spans else text


def _gap(found: re.Match[str]) -> str:
    """A full stop or a space before the gap belongs to the user's sentence."""
    before = found[0].partition("\0")[0]
    return GAP if before.startswith(("“", '"')) else before + GAP


def _letters_to_a_word(word: str) -> int:
    """Without spaces to go by, each character is taken for half a word."""
    return 2 if _IS_UNSPACED(word) else 1
