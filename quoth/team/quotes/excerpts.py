"""The pieces of a passage that can be quoted, and what each needs in order to make sense."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from quoth.records.documents import Block, Evidence
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK

_MAX_CODE_CHARACTERS = 320
_MAX_WORDS = 75
_MIN_WORDS = 4

_LEANING = re.compile(
    r"\W*(?:this(?! (?:document|page|section|chapter|article|guide|module|package|paper)\b)|that|"
    r"these|those|they|their|its?(?! is (?:\w+ ){1,2}(?:to|that)\b)|he|she|his|her|such|so|thus|"
    r"hence|therefore|however|but|and|or|yet|also|then|otherwise|instead|likewise|similarly|"
    r"conversely|moreover|furthermore|additionally|consequently|nevertheless|nonetheless|again|"
    r"still|here|now|next|finally|second(?:ly)?|third(?:ly)?|another|both|neither|either|same|"
    r"accordingly|alternatively|rather|"
    r"for (?:example|instance)|e\.g|i\.e|as (?:a result|such)|doing so|"
    r"in (?:other words|addition|contrast|particular|fact|either|both)|on the other hand|"
    r"by contrast|if (?:so|not|it|they)|when (?:it|they)|the (?:former|latter|other|first|second)"
    r")\b"
    r"|(?:\S+ ){1,6}?(?:this|these|those|such|above|them)\b"
    r"|(?-i:where|which|when|to|in|the|will|is)\b"
    r"|.*\b(?:this|that) (?:scenario|case|approach|way|situation|point|reason|problem|purpose)\b"
    r"|[这那它其此该但而则也]|因此|所以|然[而后]|例如|另外|同样|否则|不过|然后"
    r"|(?:dies\w*|daher|deshalb|cela|ceci|cette?|ces|donc|est[aeo]s?|eso|это)\b",
    re.IGNORECASE,
)
_POINTING = re.compile(
    r"^\W*(?:see|refer to|for (?:more|further|additional) |(?:new|changed|added) in version|"
    r"source code|availability|copyright|click|let's|we(?:'ll| will))\b"
    r"|\b(?:above|previous|preceding|following|next) (?:example|section|chapter|figure|table|query)"
    r"|\b(?:shown|described|discussed|listed|mentioned|explained|example) "
    r"(?:above|below|earlier|in)"
    r"|\bthis (?:example|section|chapter)\b|\b(?:described|discussed) t?here\b|, see [^,]{1,40}$"
    r"|^(?:请?参[见阅考]|详见|更多)",
    re.IGNORECASE,
)
_ENDED = re.compile(r"[.!。！।؟][\"'”’)\]）」]*(?:\[\d+\])*$")
_INTRODUCES = re.compile(r"[:：]$|(?:如下|以下|下面|下列).*。$")


@dataclass(frozen=True, eq=False)
class Excerpt:
    evidence: Evidence
    start: int
    end: int
    kind: Literal["sentence", "item", "code"]
    block: int
    """Which of the passage's blocks it lies in."""
    term: str = ""
    """What it helps to define."""
    after: "Excerpt | None" = None
    """What must be quoted before it."""
    whole: bool = True
    """Whether a quote may end with it."""

    @property
    def text(self) -> str:
        return self.evidence.passage.text[self.start : self.end]

    @property
    def chain(self) -> list["Excerpt"]:
        """Return all that must be quoted for this to be understood, itself last."""
        return [*(self.after.chain if self.after else ()), self]


def word_count(text: str) -> int:
    """Two characters of a script without spaces read like one word."""
    return len(CJK.sub(" ", text).split()) + len("".join(CJK.findall(text))) // 2


def excerpts(evidence: Evidence) -> list[Excerpt]:
    """Return the passage's excerpts, but for those that lean on text which is not at hand."""
    found: list[Excerpt] = []
    last: Excerpt | None = None
    term = ""
    text = evidence.passage.text
    for number, block in enumerate(_blocks(evidence)):
        if block.kind == "term":
            term, last = max(text[block.start : block.end].split("\n"), key=len).strip(), None
            continue
        introduction = last if last and _INTRODUCES.search(last.text) else None
        if block.kind in ("code", "row"):
            lead_in = introduction or (last if last and last.kind != "code" else None)
            own = list(_listing(evidence, number, block, term, lead_in))
        else:
            own = list(_sentences(evidence, number, block, term, last))
        found += own
        if block.kind != "item" or introduction is None:
            last = own[-1] if own and own[-1].end == block.end else None
    return found


def _blocks(evidence: Evidence) -> Iterator[Block]:
    """Yield the blocks, with a table's rows as one, and a thing's several names as one."""
    passage = evidence.passage
    blocks = passage.blocks or (Block("paragraph", 0, len(passage.text)),)
    for kind, run in groupby(blocks, key=lambda block: block.kind):
        same = list(run)
        yield from [same[0]._replace(end=same[-1].end)] if kind in ("row", "term") else same


def _listing(
    evidence: Evidence, number: int, block: Block, term: str, before: Excerpt | None
) -> Iterator[Excerpt]:
    """Code makes sense after the sentence that leads to it. A row of a table stands alone."""
    if block.end - block.start <= _MAX_CODE_CHARACTERS and (before or block.kind == "row"):
        yield Excerpt(evidence, block.start, block.end, "code", number, term, before)
    elif block.kind == "row":
        for row in evidence.passage.blocks:
            if block.start <= row.start < block.end and row.end - row.start <= _MAX_CODE_CHARACTERS:
                yield Excerpt(evidence, row.start, row.end, "code", number, term, before)


def _sentences(
    evidence: Evidence, number: int, block: Block, term: str, before: Excerpt | None
) -> Iterator[Excerpt]:
    body = evidence.passage.text[block.start : block.end]
    listed = block.kind == "item" and before is not None and bool(_INTRODUCES.search(before.text))
    for place, (start, end) in enumerate(_whole_sentences(body)):
        text, opens = body[start:end], place == 0
        continues = opens and listed
        leans = continues or (_leans(text) and not (opens and term and before is None))
        if (leans and before is None) or not _reads_well(text, loosely=continues):
            before = None
            continue
        before = Excerpt(
            evidence,
            block.start + start,
            block.start + end,
            "item" if listed else "sentence",
            number,
            term,
            after=before if leans else None,
            whole=not _INTRODUCES.search(text),
        )
        yield before


def _whole_sentences(body: str) -> Sequence[tuple[int, int]]:
    """Rejoin what was split inside brackets, or before a word in lower case after a comma."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(body):
        previous = body[slice(*spans[-1])] if spans else ""
        unclosed = previous.count("(") > previous.count(")")
        spans.append((spans.pop()[0] if unclosed else start, end))
    return spans


def _leans(text: str) -> bool:
    return bool(_LEANING.match(text)) or text.startswith(("(", "（"))


def _reads_well(text: str, *, loosely: bool) -> bool:
    """Say whether the text is a statement. An item under its introduction may be less."""
    words = word_count(text)
    if (
        words > _MAX_WORDS
        or _POINTING.search(text)
        or (text.isascii() and text.isupper() and not loosely)
    ):
        return False
    return loosely or (
        words >= _MIN_WORDS and bool(_ENDED.search(text) or _INTRODUCES.search(text))
    )
