"""Laying a report out: its order, its fixed words and its marks, the same in every format."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from quoth.document.report import Change, Part, Removed, Report, Sentence, Verdict
from quoth.labels import Labels, labels
from quoth.publish.document import (
    Aside,
    Block,
    Code,
    Document,
    Heading,
    Line,
    Listing,
    Paragraph,
    Span,
    Statement,
    Table,
    plain,
)
from quoth.publish.references import DOT, footnotes
from quoth.text.markup import code_pieces, one_line, tidy_lines

_MOST_LISTED = 12


def compose(report: Report) -> Document:
    report = publishable(report)
    layout = _Layout(report)
    title = one_line(report.title) or one_line(report.topic)
    notes = tuple(layout.notes.values())
    language = report.language.partition("-")[0].lower()
    return Document(title, language, report.created, tuple(layout.blocks()), notes)


def publishable(report: Report) -> Report:
    """Move any contradicted sentence to `removed`: whatever came before, it goes no further."""

    def kept(parts: Iterable[Part]) -> tuple[Part, ...]:
        revised = (part.revised(lambda it: [it] if _may_show(it) else []) for part in parts)
        return tuple(part for part in revised if any(part.lines))

    failed = [it for it in report.sentences if it.verdict is Verdict.CONTRADICTED]
    removed = [Removed(text=it.text, evidence=it.evidence, reason=it.reason) for it in failed]
    sections = (it.model_copy(update={"parts": kept(it.parts)}) for it in report.sections)
    return report.model_copy(
        update={
            "summary": kept(report.summary),
            "sections": tuple(section for section in sections if section.parts),
            "changes": tuple(it for it in report.changes if not it.after or _may_show(it.after)),
            "removed": (*report.removed, *removed),
        }
    )


def tally(report: Report) -> dict[str, int]:
    counts: Counter[str] = Counter(it.standing for it in report.sentences if not it.is_label)
    shown = {name: counts[name] for name in ("supported", "unconfirmed", "judgement")}
    return {**shown, "removed": len(report.removed)}


def label(text: str, words: Labels) -> Statement:
    return Statement((Span(text[0].upper() + text[1:] + words.colon, strong=True),))


def notice(name: str, text: str, words: Labels) -> Aside:
    return Aside((Paragraph((label(name, words), *plain(one_line(text)))),), "notice")


class _Layout:
    def __init__(self, report: Report):
        self.report = report
        self.words = labels(report.language)
        news = [change.after for change in report.changes if change.after]
        self.notes = footnotes(report, [*news, *report.sentences])

    def blocks(self) -> Iterator[Block]:
        report, words = self.report, self.words
        yield from self._opening()
        yield from _section(words.changes, _bullets(map(self._change, report.changes)))
        yield from _section(words.summary, self._parts(report.summary))
        for section in report.sections:
            yield from _section(section.heading, self._parts(section.parts))
        yield from _section(words.gaps, _bullets(map(_words, report.gaps)))
        yield from _section(words.about, list(self._about()))

    def _opening(self) -> Iterator[Block]:
        report, words = self.report, self.words
        author = [words.written_by.format(model=one_line(report.model))] if report.model else []
        facts = [str(report.created.date()), *author, words.tally.format(**tally(report))]
        yield Paragraph(plain(DOT.join(facts)), "byline")
        if report.partial:
            yield notice(words.partial, report.partial, words)
        if report.model is None:
            yield notice(words.quote_mode, words.quote_mode_notice, words)

    def _about(self) -> Iterator[Block]:
        report, words = self.report, self.words
        meaning = [words.meaning, words.removed] if report.removed else [words.meaning]
        yield Paragraph(plain(" ".join(meaning)), "small")
        if report.searched:
            queries = DOT.join(self._first([f"“{one_line(it)}”" for it in report.searched]))
            yield Paragraph((label(words.searched, words), *plain(queries)), "small")
        if report.skipped:
            yield Paragraph((label(words.skipped, words),), "small")
            skipped = self._first([f"`{it.url}` — {it.reason}" for it in report.skipped])
            yield Listing(tuple((Paragraph(_words(text), "small"),) for text in skipped))

    def _first(self, texts: list[str]) -> list[str]:
        rest = len(texts) - _MOST_LISTED
        return [*texts[:_MOST_LISTED], self.words.more.format(count=rest)] if rest > 1 else texts

    def _change(self, change: Change) -> Line:
        words = self.words
        names = {"changed": words.changed, "added": words.added, "removed": words.withdrawn}
        line = [label(names[change.kind], words)]
        if change.before:
            line.append(Statement((Span(one_line(change.before.text), struck=True),)))
        if change.after:
            line.append(self._statement(change.after))
        return tuple(line)

    def _parts(self, parts: Iterable[Part]) -> list[Block]:
        return [block for part in parts for block in _section(part.heading, [self._part(part)], 3)]

    def _part(self, part: Part) -> Block:
        sentences = [sentence for line in part.lines for sentence in line]
        match part.kind:
            case "paragraph":
                return Paragraph(self._line(sentences))
            case "judgement":
                return self._judgement(sentences)
            case "bullets" | "steps":
                items = tuple((Paragraph(self._line(line)),) for line in part.lines)
                return Listing(items, 1 if part.kind == "steps" else None)
            case "table":
                return self._table(part)
            case "code":
                return self._code(sentences)

    def _judgement(self, sentences: Sequence[Sentence]) -> Aside:
        # The label stands for the mark that each sentence would otherwise carry.
        line = (
            replace(statement, mark="") if statement.standing == "judgement" else statement
            for statement in self._line(sentences)
        )
        return Aside((Paragraph((label(self.words.judgement, self.words), *line)),), "judgement")

    def _table(self, part: Part) -> Table:
        width = len(part.columns)
        rows = ((*map(self._line, row), *[()] * (width - len(row))) for row in part.rows)
        return Table(tuple(map(_words, part.columns)), tuple(rows))

    def _code(self, sentences: Sequence[Sentence]) -> Code:
        weakest = max(sentences, key=lambda sentence: sentence.standing != "supported")
        text = tidy_lines("\n".join(sentence.text for sentence in sentences))
        cited = tuple(cited for sentence in sentences for cited in sentence.evidence)
        whole = weakest.model_copy(update={"text": text, "evidence": cited})
        return Code(replace(self._statement(whole), spans=(Span(text, code=True),)))

    def _line(self, sentences: Iterable[Sentence]) -> Line:
        return tuple(map(self._statement, sentences))

    def _statement(self, sentence: Sentence) -> Statement:
        numbers = {self.notes[cited].number for cited in sentence.evidence if cited in self.notes}
        standing = sentence.standing
        mark = "" if standing == "supported" else getattr(self.words, standing)
        quoted = (Span(f"“{one_line(sentence.text)}”"),)
        spans = quoted if sentence.kind == "quote" else _spans(sentence.text)
        return Statement(spans, tuple(sorted(numbers)), standing, mark, sentence)


def _may_show(sentence: Sentence) -> bool:
    return sentence.verdict is not Verdict.CONTRADICTED and bool(_spans(sentence.text))


def _section(heading: str, blocks: list[Block], level: int = 2) -> list[Block]:
    line = _words(heading)
    return [Heading(line, level), *blocks] if line and blocks else blocks


def _bullets(lines: Iterable[Line]) -> list[Block]:
    items = tuple((Paragraph(line),) for line in lines if line)
    return [Listing(items)] if items else []


def _words(text: str) -> Line:
    return (Statement(spans),) if (spans := _spans(text)) else ()


def _spans(text: str) -> tuple[Span, ...]:
    return tuple(Span(piece.text, code=piece.code) for piece in code_pieces(text))
