"""The note-taker with no model: a note for each subject on which the digest quotes an answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from quoth.agent.messages import Call
from quoth.document.blocks import Block, Blocks, Paragraph, Table, leaves_of
from quoth.document.claims import is_lead_in
from quoth.document.report import with_headings
from quoth.document.sentence import Sentence
from quoth.records.documents import Evidence, Passage
from quoth.team.editor.material import Material
from quoth.team.note_taker.naming import subject_of, tags_for, title_for
from quoth.team.quotes import Digest
from quoth.team.quotes.excerpts import word_count
from quoth.team.quotes.layout import heading_of
from quoth.text.sentences import sentence_spans
from quoth.text.terms import terms

_NOTES = 5
_FURTHER_QUOTES = 4
_FEWEST_WORDS, _MOST_FURTHER_WORDS = 3, 90


@dataclass(frozen=True)
class _Quote:
    """Words that can be read by themselves: a row, a run of sentences, or a list with its lead."""

    evidence: Evidence
    start: int
    end: int

    @property
    def passage(self) -> Passage:
        return self.evidence.passage

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def label(self) -> tuple[str, str]:
        return self.passage.source.id, self.text.partition("\t")[0]

    @property
    def is_readable(self) -> bool:
        """A row of several figures needs its heads, and a lead-in its list."""
        if "\t" not in self.text:
            return word_count(self.text) >= _FEWEST_WORDS and not is_lead_in(self.text)
        return self.text.count("\t") == 1 or bool(self.passage.table and self.passage.table.columns)

    @property
    def section(self) -> tuple[object, ...]:
        return self.passage.source.id, self.passage.headings


def quoted_notes(material: Material, digest: Digest, related: Sequence[str]) -> list[Call]:
    """Each note leads with its answers. A source that answered nothing gets no note."""
    topic, evidence = material.brief.topic, {item.id: item for item in material.evidence}
    subjects: dict[str, list[_Quote]] = {}
    for quote in _quotes(digest.summary, evidence):
        subjects.setdefault(subject_of(quote.passage.source, topic), []).append(quote)
    rest = _quotes(tuple(it for own in digest.sections for it in with_headings(own)), evidence)
    return [
        call
        for subject, answers in list(subjects.items())[:_NOTES]
        for call in _calls(topic, [*answers, *_further(topic, subject, answers, rest)], related)
    ]


def has_whole(passage: str, quote: str) -> bool:
    """Part of a sentence can say the opposite of the whole, and so is checked as a claim."""
    start, bounds = passage.find(quote), sentence_spans(passage)
    return start in {at for at, _ in bounds} and start + len(quote) in {at for _, at in bounds}


def _further(
    topic: str, subject: str, answers: Sequence[_Quote], rest: Sequence[_Quote]
) -> list[_Quote]:
    """Return what stands beside the answers, or under a heading that was asked about."""
    asked, sections = {*terms(topic)} - {*terms(subject)}, {each.section for each in answers}

    def shared(text: str) -> int:
        return len(asked.intersection(terms(text)))

    near = (
        each
        for each in rest
        if subject_of(each.passage.source, topic) == subject
        and (each.section in sections or shared(heading_of(each.passage)))
        and (shared(each.text) or not asked)
        and word_count(each.text) <= _MOST_FURTHER_WORDS
        and not any(each.text in it.text or it.text in each.text for it in answers)
    )
    # A filing repeats a row's label in table after table.
    chosen = {each.label: each for each in answers}
    for each in sorted(near, key=lambda each: -shared(each.text)):
        chosen.setdefault(each.label, each)
    return [each for each in chosen.values() if each not in answers][:_FURTHER_QUOTES]


def _quotes(blocks: Blocks, evidence: Mapping[str, Evidence]) -> list[_Quote]:
    joined: list[_Quote] = []
    for piece in _pieces(blocks, evidence):
        if joined and _continues(joined[-1], piece):
            piece = _Quote(piece.evidence, joined.pop().start, piece.end)
        joined.append(piece)
    # Less than whole sentences would be checked by a model that quote mode need not load.
    whole = (each for each in dict.fromkeys(joined) if has_whole(each.passage.text, each.text))
    return [each for each in whole if each.is_readable]


def _pieces(blocks: Blocks, evidence: Mapping[str, Evidence]) -> Iterator[_Quote]:
    """Find each quoted sentence and row in its passage."""
    for block in leaves_of(blocks):
        for line in _lines(block):
            item, parts = evidence[line[0].evidence[0]], (re.escape(each.text) for each in line)
            found, table = re.search(r"\t+".join(parts), item.passage.text), item.passage.table
            # A table's caption and unit go with each of its rows.
            if found and not (table and found[0] in (table.caption, table.unit)):
                yield _Quote(item, *found.span())


def _lines(block: Block) -> list[list[Sentence]]:
    if isinstance(block, Table):
        rows = ([each for cell in row for each in cell if each.evidence] for row in block.rows)
        return [row for row in rows if len(row) > 1]
    return [[each] for each in block.line if each.evidence] if isinstance(block, Paragraph) else []


def _continues(before: _Quote, piece: _Quote) -> bool:
    between = before.passage.text[before.end : piece.start]
    if before.evidence != piece.evidence or piece.start < before.end or between.strip():
        return False
    is_item = any(it.kind == "item" and it.start == piece.start for it in piece.passage.blocks)
    is_led = any(map(is_lead_in, before.text.split("\n")))
    return "\t" not in piece.text and (
        "\n" not in between or is_lead_in(before.text) or (is_led and is_item)
    )


def _calls(topic: str, quotes: Sequence[_Quote], related: Sequence[str]) -> list[Call]:
    passages, text = [each.passage for each in quotes], "\n".join(each.text for each in quotes)
    title = title_for(topic, passages, text)
    statements: JsonValue = [{"text": each.text, "evidence": [each.evidence.id]} for each in quotes]
    if title in related:
        return [Call("extend_note", {"title": title, "statements": statements})]
    tags: JsonValue = [*tags_for(topic, passages, text)]
    kin = (other for other in related if len(set(terms(other)) & set(terms(title))) > 1)
    return [
        Call("write_note", {"title": title, "statements": statements, "tags": tags}),
        *(Call("link_notes", {"title": title, "other_title": other}) for other in kin),
    ]
