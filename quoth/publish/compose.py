"""Laying a report out: its order, its fixed words and its marks, the same in every format."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from quoth.document.blocks import (
    Aside,
    Block,
    Blocks,
    Code,
    Heading,
    Listing,
    Paragraph,
    Table,
    bullets,
    revised,
)
from quoth.document.citing import (
    citing_for_below,
    once_a_lead_in,
    once_a_quotation,
    once_a_row,
    once_a_run,
)
from quoth.document.page import Document, label, notice
from quoth.document.report import Change, Removed, Report
from quoth.document.sentence import Line, Sentence, Span, Verdict, from_spans, plain, wording
from quoth.labels import labels
from quoth.publish.references import DOT, footnotes
from quoth.text.markup import one_line, tidy_lines

_MOST_LISTED = 12


def compose(report: Report, edited: Container[str] = ()) -> Document:
    """`edited` are sentences that the user changed or cut, on whose citations no other can rely."""
    report = publishable(report)
    layout = _Layout(report, edited)
    title = one_line(report.title) or one_line(report.topic)
    notes = tuple(layout.notes)
    language = report.language.partition("-")[0].lower()
    blocks, about = tuple(layout.blocks()), tuple(layout.about())
    return Document(title, language, report.created, blocks, notes, about)


def publishable(report: Report) -> Report:
    """Move any contradicted sentence to `removed`: whatever came before, it goes no further."""
    failed = [it for it in report.sentences if it.verdict is Verdict.CONTRADICTED]
    removed = [Removed(text=it.text, evidence=it.evidence, reason=it.reason) for it in failed]
    return report.revised(lambda it: [it] if _may_show(it) else []).model_copy(
        update={
            "changes": tuple(it for it in report.changes if not it.after or _may_show(it.after)),
            "removed": (*report.removed, *removed),
        }
    )


def tally(report: Report) -> dict[str, int]:
    counts = Counter(it.standing for it in report.sentences if it.asserts)
    return {
        "supported": counts["supported"],
        "unconfirmed": counts["unconfirmed"] + counts["background"],
        "judgement": counts["judgement"],
        "removed": len(report.removed),
    }


class _Layout:
    def __init__(self, report: Report, edited: Container[str]):
        self.report = report
        self.edited = edited
        self.words = labels(report.language)
        self.has_private = any(item.passage.source.private for item in report.evidence)
        news = [change.after for change in report.changes if change.after]
        self.notes = footnotes(report, [*news, *report.sentences])
        self.numbers = {name: note.number for note in self.notes for name in note.ids}

    def blocks(self) -> Iterator[Block]:
        """Only a warning or a change stands before the answer."""
        report, words = self.report, self.words
        yield from (notice(it.label(words), it.detail, words) for it in report.alerts)
        if report.partial:
            yield notice(words.partial, report.partial, words)
        if report.changes:
            yield Heading(wording(words.changes))
            yield bullets(map(self._change, report.changes))
            yield from [Heading(wording(words.summary))] if report.summary else []
        yield from self._set(report.body)
        said = {sentence.text for sentence in report.sentences}
        if gaps := [line for gap in report.gaps if gap not in said and (line := wording(gap))]:
            yield from (Heading(wording(words.gaps)), bullets(gaps))

    def about(self) -> Iterator[Block]:
        report, words = self.report, self.words
        author = [words.written_by.format(model=one_line(report.model))] if report.model else []
        facts = [str(report.created.date()), *author, words.tally.format(**tally(report))]
        yield Paragraph(plain(DOT.join(facts)), "byline")
        if report.model is None:
            yield notice(words.quote_mode, words.quote_mode_notice, words)
        meaning = [words.meaning, words.removed] if report.removed else [words.meaning]
        yield Paragraph(plain(" ".join(meaning)), "small")
        if any(sentence.nature in ("reasoned", "advice") for sentence in report.sentences):
            yield Paragraph(plain(words.reasoning), "small")
        if report.searched:
            queries = DOT.join(self._first([f"“{one_line(it)}”" for it in report.searched]))
            yield Paragraph((label(words.searched, words), *plain(queries)), "small")
        if report.skipped:
            yield Paragraph((label(words.skipped, words),), "small")
            skipped = self._first([f"`{it.url}` — {it.reason}" for it in report.skipped])
            yield Listing(tuple((Paragraph(wording(text), "small"),) for text in skipped))
        if any(note.listed for note in self.notes):
            yield Paragraph((label(words.quotes, words),), "small")

    def _first(self, texts: list[str]) -> list[str]:
        rest = len(texts) - _MOST_LISTED
        return [*texts[:_MOST_LISTED], self.words.more.format(count=rest)] if rest > 1 else texts

    def _change(self, change: Change) -> Line:
        words = self.words
        names = {"changed": words.changed, "added": words.added, "removed": words.withdrawn}
        line = [label(names[change.kind], words)]
        if change.before:
            struck = Span(one_line(change.before.text), struck=True)
            line.append(from_spans([struck], kind="wording"))
        return (*line, *self._line([change.after] if change.after else []))

    def _set(self, blocks: Iterable[Block], *, quoted: bool = False) -> Blocks:
        """Give each sentence its footnotes and its mark. `quoted` blocks are set as a quotation."""
        placed = tuple(self._block(block, quoted) for block in blocks)
        if not self.report.model:
            return placed
        placed = tuple(map(citing_for_below, placed, (*placed[1:], None)))
        return tuple(map(once_a_lead_in, (None, *placed), placed))

    def _block(self, block: Block, quoted: bool) -> Block:
        match block:
            case Heading() | Paragraph():
                return replace(block, line=self._line(block.line, quoted=quoted))
            case Aside(inner, "judgement"):
                return self._judgement(inner)
            case Aside(inner):
                placed = self._set(inner, quoted=True)
                return replace(block, blocks=once_a_quotation(placed))
            case Listing(items):
                return replace(block, items=tuple(self._set(it, quoted=quoted) for it in items))
            case Table(header, rows, chart):
                return Table(tuple(map(self._line, header)), tuple(map(self._row, rows)), chart)
            case Code(sentence):
                whole = (Span(tidy_lines(sentence.text), code=True),)
                return replace(block, sentence=self._line([sentence])[0].changed(styled=whole))

    def _judgement(self, blocks: Blocks) -> Aside:
        """Its label stands for the mark that each of its sentences would otherwise carry."""
        heading = [label(self.words.judgement, self.words)]

        def labelled(sentence: Sentence) -> list[Sentence]:
            unmarked = sentence.changed(mark="") if sentence.kind == "judgement" else sentence
            return [heading.pop(), unmarked] if heading else [unmarked]

        return Aside(revised(self._set(blocks), labelled), "judgement")

    def _row(self, row: tuple[Line, ...]) -> tuple[Line, ...]:
        if self.report.columns:
            return tuple(self._line(cell, quoted=True) for cell in row)
        line = tuple(self._sentence(it, quoted=True) for cell in row for it in cell)
        placed = iter(once_a_row(line))
        return tuple(tuple(next(placed) for _ in cell) for cell in row)

    def _line(self, sentences: Iterable[Sentence], *, quoted: bool = False) -> Line:
        line = tuple(self._sentence(sentence, quoted) for sentence in sentences)
        return once_a_run(line, loosely=bool(self.report.model))

    def _sentence(self, sentence: Sentence, quoted: bool) -> Sentence:
        numbers = {self.numbers[cited] for cited in sentence.evidence if cited in self.numbers}
        mark = getattr(self.words, str(sentence.standing)) if sentence.needs_mark else ""
        if sentence.kind == "quote":
            text = one_line(sentence.text)
            sentence = sentence.changed(styled=(Span(text if quoted else f"“{text}”"),))
        if sentence.judged and mark and self.has_private:
            sentence = sentence.changed(reason="")  # It may quote any passage that the judge saw.
        edited = sentence.text in self.edited
        return sentence.changed(citations=tuple(sorted(numbers)), mark=mark, edited=edited)


def _may_show(sentence: Sentence) -> bool:
    return sentence.verdict is not Verdict.CONTRADICTED and bool(sentence.spans)
