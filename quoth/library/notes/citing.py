"""From a checked sentence with evidence ids to a statement that stands on its own."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from quoth.document.excerpts import excerpts
from quoth.document.sentence import Sentence, Verdict
from quoth.labels import Labels
from quoth.records.documents import Evidence, Passage, TableHeads
from quoth.records.notes import Citation, Statement
from quoth.text.markup import one_line
from quoth.text.terms import coverage

_MAX_PASSAGES = 3
_SHORT_CAPTION = 160


def cited_by(sentence: Sentence, evidence: Mapping[str, Evidence]) -> list[Evidence]:
    return [evidence[name] for name in sentence.evidence if name in evidence][:_MAX_PASSAGES]


def passages_of(sentence: Sentence, evidence: Mapping[str, Evidence]) -> list[Passage]:
    return [item.passage for item in cited_by(sentence, evidence)]


def statement_of(
    sentence: Sentence, evidence: Mapping[str, Evidence], words: Labels
) -> Statement | None:
    """Return None for what a note must not hold: an opinion, or a claim with no source for it."""
    text, passages = one_line(sentence.text), passages_of(sentence, evidence)
    if sentence.kind == "judgement" or sentence.verdict == Verdict.CONTRADICTED:
        return None
    if not text or not passages:
        return None
    confirmed = sentence.verdict == Verdict.SUPPORTED
    verbatim = [
        _citation(text, passage, words) for passage in passages if text in one_line(passage.text)
    ]
    citations = verbatim[:1] or [
        _citation(one_line(item.passage.text[start:end]), item.passage, words)
        for item in cited_by(sentence, evidence)
        for start, end in excerpts(item, [sentence])
    ]
    text = _as_said(sentence.text, passages[0]) if verbatim else text
    return Statement(text=text, citations=tuple(citations), confirmed=confirmed)


def _as_said(quote: str, passage: Passage) -> str:
    """A row's figures mean nothing without their heads and their unit."""
    lines, table = passage.text.split("\n"), passage.table
    at = next((at for at, line in enumerate(lines) if line.strip() == quote), None)
    if not (table and table.columns and "\t" in quote) or at is None:
        return one_line(quote)
    (corner, label), *cells = zip_longest(table.columns, lines[at].split("\t"), fillvalue="")
    name = ": ".join(filter(None, (_group(table, lines[: at + 1]), label)))
    figures = "; ".join(f"{head}: {cell}" if head else cell for head, cell in cells if cell)
    caption = table.caption if len(table.caption) <= _SHORT_CAPTION else ""
    heads = "; ".join(each.strip(" ,:") for each in (caption, table.unit, corner) if each)
    return one_line(" — ".join(filter(None, (name, figures, heads))))


def _group(table: TableHeads, lines: Sequence[str]) -> str:
    """Return the label that the last line stands under. A row that repeats it is its total."""
    group = table.group
    for line in lines:
        label, is_row, _ = line.partition("\t")
        if not is_row:
            group = group if line in table.caption or line in table.unit else line
        elif coverage(group, label) == 1:
            group = ""
    return group.rstrip(":：")


def _citation(quote: str, passage: Passage, words: Labels) -> Citation:
    source = passage.source
    page = (words.slide if source.slides else words.page).format(page=passage.page)
    title = ", ".join(filter(None, (passage.place, page if passage.page else passage.cells)))
    return Citation(quote=quote, title=title, url=source.url, retrieved=source.retrieved.date())
