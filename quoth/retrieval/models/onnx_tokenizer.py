"""Turns text into a model's tokens, in little memory.

`tokenizers` holds a multilingual Unigram vocabulary in a trie of nearly 300 MB, and a run may need
two. So that one step, cutting words into pieces, is done here with a plain dictionary.
"""

import json
from array import array
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import tokenizers

_REMEMBERED_WORDS = 20_000
_UNKNOWN_PENALTY = 10
_NO_VOCABULARY = {"type": "WordLevel", "vocab": {"x": 0}, "unk_token": "x"}


class Tokens(NamedTuple):
    input_ids: list[int]
    token_type_ids: list[int]


class Tokenizer:
    def __init__(self, path: Path):
        plan = json.loads(path.read_bytes())
        self._unigram = _Unigram(plan["model"]) if plan["model"]["type"] == "Unigram" else None
        if self._unigram:
            plan |= {"model": _NO_VOCABULARY, "added_tokens": []}
        self._library: Any = tokenizers.Tokenizer.from_str(json.dumps(plan))

    def encode(self, *texts: str) -> Tokens:
        """Encode one text or one pair."""
        if self._unigram is None:
            whole = self._library.encode(*texts)
            return Tokens(whole.ids, whole.type_ids)
        cut = self._unigram.cut
        pieces = [[each for word in self._words(text) for each in cut(word)] for text in texts]
        # The library still truncates and adds its special tokens, around one stand-in a piece.
        frame = self._library.encode(*(["x"] * len(each) for each in pieces), is_pretokenized=True)
        places = zip(frame.ids, frame.sequence_ids, frame.word_ids, strict=True)
        ids = [special if at is None else pieces[text][at] for special, text, at in places]
        return Tokens(ids, frame.type_ids)

    def surprisal(self, word: str) -> float:
        """Return how unusual the word is, in nats. Only a Unigram vocabulary knows."""
        unigram = self._unigram
        return sum(map(unigram.cost, self._words(word))) if unigram else 0

    def _words(self, text: str) -> list[str]:
        normalizer, splitter = self._library.normalizer, self._library.pre_tokenizer
        normal = normalizer.normalize_str(text) if normalizer else text
        return [word for word, _ in splitter.pre_tokenize_str(normal)] if splitter else [normal]


class _Unigram:
    def __init__(self, model: dict[str, Any]):
        self._ids = {piece: number for number, (piece, _) in enumerate(model["vocab"])}
        self._scores = array("d", (score for _, score in model["vocab"]))
        self._unknown: int = model["unk_id"]
        self._scores[self._unknown] = min(self._scores) - _UNKNOWN_PENALTY
        self._longest = max(map(len, self._ids))
        self.cut = lru_cache(_REMEMBERED_WORDS)(self._likeliest)

    def cost(self, word: str) -> float:
        return -sum(self._scores[piece] for piece in self.cut(word))

    def _likeliest(self, word: str) -> list[int]:
        """Viterbi's algorithm. `best[n]` has the cost, last cut and last piece of n letters."""
        best = [(0.0, 0, 0)]
        for end in range(1, len(word) + 1):
            pieces = self._pieces_ending(word, end).items()
            best.append(min((best[at][0] - self._scores[piece], at, piece) for at, piece in pieces))
        ids: list[int] = []
        end = len(word)
        while end:
            _, end, piece = best[end]
            if piece != self._unknown or ids[-1:] != [piece]:
                ids.append(piece)
        return ids[::-1]

    def _pieces_ending(self, word: str, end: int) -> dict[int, int]:
        starts = range(max(0, end - self._longest), end)
        known = {at: self._ids[word[at:end]] for at in starts if word[at:end] in self._ids}
        return {end - 1: self._unknown} | known
