"""A draft's sentences, each with what it claims and where it stands in the file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from quoth.checking.review.gate import without_urls
from quoth.document.claims import is_lead_in
from quoth.document.reader.syntax import heads_references
from quoth.text.markup import one_line
from quoth.text.sentences import sentence_spans
from quoth.text.terms import words

P = TypeVar("P")
"""A letter's place, in whatever terms its format has."""

_YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?|n\.d\.)(?:, pp?\. ?[\d–-]{1,12})?"
_WORK = rf"[A-Z][^()\d;]{{1,60}}(?:,|et al\.) {_YEAR}"
_CITATION = re.compile(
    rf"`[^`]*`|(?P<own> ?(?:\[\d{{1,3}}(?:[,–-] ?\d{{1,3}}){{0,20}}\]|\[-?@[^\[\]]{{1,200}}\]"
    rf"|\[(?i:citation needed)\]|\((?:see )?{_WORK}(?:; {_WORK}){{0,9}}\)))"
)
_STOP = re.compile(r"[.!?:;。！？：；][”’\"')）」]{0,3}$")
_WORDS_IN_A_LABEL = 8


@dataclass(frozen=True)
class Piece(Generic[P]):
    """A paragraph or a cell, as its reader sees it."""

    kind: Literal["heading", "paragraph", "item", "cell", "aside"]
    """An aside can take no citation, and is not checked."""
    letters: Sequence[tuple[str, P]]
    heads: tuple[str, ...] = ()
    """A cell's row and column."""

    @property
    def text(self) -> str:
        return one_line("".join(letter for letter, _ in self.letters))


@dataclass(frozen=True)
class Statement(Generic[P]):
    text: str
    claim: str
    """The text after its lead-in, without the citations and addresses that it has."""
    heading: str
    before: str
    """The sentence above it, to which its first words may refer."""
    piece: int
    first: P
    last_word: P
    """The last letter before its full stop."""
    last: P
    is_claim: bool


def cells(rows: Sequence[Sequence[Sequence[tuple[str, P]]]]) -> Iterator[Piece[P]]:
    """Yield a table's cells under their heads. A box of text has no heads."""
    grid = [[Piece("paragraph", cell) for cell in row] for row in rows]
    if len(grid) < 2 or max(map(len, grid)) < 2:
        yield from (cell for row in grid for cell in row)
        return
    # A title may stand above the heads, and two columns may be all names and values.
    top = next((at for at, row in enumerate(grid) if len({it.text for it in row}) > 1), 0)
    is_list = len(grid[top]) == 2 and _is_value(grid[top][1].text)
    columns = [] if is_list else [cell.text for cell in grid[top]]
    above = None
    for row in filter(None, grid[top + (not is_list) :]):
        if row[0].letters is not above and (_STOP.search(row[0].text) or not row[1:]):
            yield row[0]  # It is more than a label, and not merged with the cell above.
        above = row[0].letters
        for at, cell in enumerate(row[1:], start=1):
            heads = (row[0].text, *columns[at : at + 1])
            yield Piece("cell", cell.letters, tuple(filter(None, heads)))


def statements_of(pieces: Iterable[Piece[P]], language: str) -> Iterator[Statement[P]]:
    """Yield every sentence but headings, and those in a list of references."""
    title = heading = before = lead_in = ""
    filled = [piece for piece in pieces if any(map(str.isalnum, piece.text))]
    for number, piece in enumerate(filled):
        if piece.kind == "heading" or (piece.kind == "paragraph" and heads_references(piece.text)):
            title, heading, before, lead_in = title or piece.text, piece.text, "", ""
            continue
        if heads_references(heading) and _lists_a_work(piece):
            continue
        place = " › ".join(dict.fromkeys(filter(None, (title, heading))))
        lead_in = lead_in if piece.kind == "item" else ""
        leads = piece.kind != "item" and any(it.kind == "item" for it in filled[number + 1 :][:1])
        for at, (text, first, last_word, last) in enumerate(_sentences(piece, language)):
            is_lead = leads and is_lead_in(text)
            shown = ": ".join((*piece.heads, text))
            claim = without_urls(shown if at else f"{lead_in} {shown}")
            is_claim = not is_lead and _asserts(piece, text)
            yield Statement(shown, claim, place, before, number, first, last_word, last, is_claim)
            before = "" if piece.heads else text
            lead_in = text if is_lead else lead_in


def _sentences(piece: Piece[P], language: str) -> Iterator[tuple[str, P, P, P]]:
    whole = "".join(letter for letter, _ in piece.letters)
    cited = {at for it in _CITATION.finditer(whole) if it["own"] for at in range(*it.span())}
    letters = [each for at, each in enumerate(piece.letters) if at not in cited]
    text = "".join(letter for letter, _ in letters)
    for start, end in sentence_spans(text, language):
        if any(map(str.isalnum, sentence := text[start:end])):
            stop = _STOP.search(sentence)
            # A citation goes outside a closing quotation mark.
            words_end = start + len(sentence[:-1].rstrip()) if stop and not stop[0][1:] else end
            places = (letters[at][1] for at in (start, words_end - 1, end - 1))
            yield re.sub(r" (?=[.,;]$)", "", one_line(sentence)), *places  # type: ignore[misc]


def _asserts(piece: Piece[P], text: str) -> bool:
    """A question does not, and nor does a line such as "Dear Ann," or "To: the board"."""
    is_short = len(words(text)) <= _WORDS_IN_A_LABEL and not any(map(str.isdigit, text))
    is_label = piece.kind == "paragraph" and is_short and not _STOP.search(text)
    is_question = text.rstrip("”’\"')").endswith(("?", "？"))
    return piece.kind != "aside" and bool(without_urls(text)) and not (is_label or is_question)


def _is_value(text: str) -> bool:
    return bool(re.match(r"\W{0,2}(?!(?:19|20)\d\d\b)\d", text))


def _lists_a_work(piece: Piece[P]) -> bool:
    """Prose may follow a list of references, or stand under a heading such as "Sources"."""
    names_one = re.search(r"://|^\W?\d+\W|\b(?:19|20)\d\d[a-z]?[).;]|n\.d\.", piece.text)
    return piece.kind == "item" or bool(names_one)
