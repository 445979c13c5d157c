"""The scripted model's writing: the sources' sentences in other words, some of them wrong."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK

_BYTES_A_WORD = 6
_PASSAGE = re.compile(r"^\[(E\d+)\] (?:\([^\n]*?\) )?(.*?)(?=^\[E\d+\] |^# |\Z)", re.M | re.S)
_ASIDE = re.compile(r" \([^()]*\)|（[^（）]*）")
_OPENER = re.compile(r"^(?:However|Also|Note that|Thus|Therefore|In fact|For example|But),? ")
_CONDITION = re.compile(r"^(If|When|Because|Unless|While|Although) ([^,]+), (?:then )?(.+)\.$")
_OTHER_WORDS = {
    **{"use": "rely on", "uses": "relies on", "used": "employed", "allows": "permits"},
    **{"provides": "offers", "specifies": "sets", "usually": "typically", "often": "frequently"},
    **{"requires": "needs", "multiple": "several", "changes": "modifications", "also": "as well"},
    **{"performed": "carried out", "contains": "holds", "should": "ought to", "large": "big"},
    **{"means": "implies", "returns": "gives", "same": "identical", "however": "though"},
    **{"command": "instruction", "created": "made", "different": "distinct", "way": "manner"},
    **{
        "可以": "能够",
        "使用": "采用",
        "如果": "假如",
        "需要": "须要",
        "通常": "一般",
        "提供": "给出",
    },
}
_WORD = re.compile("|".join(rf"(?<![\w-]){word}(?![\w-])" for word in _OTHER_WORDS), re.ASCII)


class Line(NamedTuple):
    text: str
    evidence: str

    def __str__(self) -> str:
        return f"{self.text[:-1]} [{self.evidence}]{self.text[-1]}"


def words_in(text: str) -> int:
    """Text without spaces counts by its size, so that it takes as long to write as English."""
    return len(text.encode()) // _BYTES_A_WORD if CJK.search(text) else len(text.split())


def paraphrases(prompt: str) -> list[Line]:
    """Return a line for each sentence shown, taking the passages in turn."""
    found = [
        (turn, Line(_paraphrase(sentence), name))
        for name, passage in _PASSAGE.findall(prompt)
        for turn, sentence in enumerate(_sentences(passage))
    ]
    return [line for _, line in sorted(found, key=lambda each: each[0])]


def spoilt(line: Line) -> Line:
    """Add a figure that the source does not have."""
    figure = "，占 73%" if line.text.endswith("。") else " in 73% of cases"
    return line._replace(text=f"{line.text[:-1]}{figure}{line.text[-1]}")


def mended(text: str) -> str:
    return re.sub("，占 73%| in 73% of cases", "", text)


def _sentences(passage: str) -> Iterator[str]:
    for paragraph in passage.splitlines():
        for start, end in sentence_spans(paragraph):
            sentence = paragraph[start:end].strip()
            if sentence.endswith((".", "。")) and 8 <= words_in(sentence) <= 45:
                yield sentence.replace("\t", " ")


def _paraphrase(sentence: str) -> str:
    text = _OPENER.sub("", _ASIDE.sub("", sentence))
    if turned := _CONDITION.match(text):
        text = f"{turned[3]} {turned[1].lower()} {turned[2]}."
    text = _WORD.sub(lambda word: _OTHER_WORDS[word.group()], text)
    return text[0].upper() + text[1:] if re.match("[a-z]+ ", text) else text
