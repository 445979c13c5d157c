"""The Markdown that Quoth 0.1 wrote for a record, which kept no copy of it.

Without it, each change of layout since then would pass for an edit by the user. It is never shown.
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from babel.dates import format_timedelta

from quoth.document.excerpts import excerpts
from quoth.document.report import Report
from quoth.document.sentence import Sentence
from quoth.records.documents import Evidence
from quoth.text.markup import escape, fence, link, one_line

Stored = dict[str, Any]


class FirstLayout:
    def __init__(self, record: Stored, report: Report):
        """`report` is what was read from `record`."""
        self._record, self._report = record, report
        every = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
        code = report.language.partition("-")[0].lower()
        self._language = code if code in every else "en"
        self._words: dict[str, str] = every[self._language]
        known = {each.id for each in report.evidence} | {each.id for each in report.calculations}
        self._citing: dict[str, list[Sentence]] = {}
        news = [each["after"] for each in record["changes"] if each["after"]]
        for sentence in (*news, *record["sentences"]):
            for name in filter(known.__contains__, sentence["evidence"]):
                self._citing.setdefault(name, []).append(Sentence.model_validate(sentence))

    def markdown(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    def _blocks(self) -> Iterator[str]:
        record, report, words = self._record, self._report, self._words
        yield f"# {escape(report.title) or escape(report.topic)}"
        author = [words["written_by"].format(model=report.model)] if report.model else []
        tally = words["tally"].format_map(Counter(record["counts"]))
        yield escape(" · ".join([str(report.created.date()), *author, tally]))
        if report.partial:
            yield f"> {self._label('partial')} {escape(report.partial)}"
        if report.model is None:
            yield f"> {self._label('quote_mode')} {escape(words['quote_mode_notice'])}"
        yield _section(words["changes"], [_bullets(list(map(self._change, record["changes"])))])
        for each in (
            {"heading": words["summary"], "parts": record["summary"]},
            *record["sections"],
        ):
            parts = (_section(it["heading"], [self._part(it)], "###") for it in each["parts"])
            yield _section(each["heading"], list(parts))
        yield _section(words["gaps"], [_bullets([escape(it, code=True) for it in report.gaps])])
        yield _section(words["about"], list(self._about()))
        yield _section(words["sources"], list(self._footnotes()))
        yield "<!-- Written by Quoth -->"

    def _about(self) -> Iterator[str]:
        report, words = self._report, self._words
        yield escape(f"{words['meaning']} {words['removed'] if report.removed else ''}")
        if queries := self._first([f"“{one_line(it)}”" for it in report.searched]):
            yield f"{self._label('searched')} {escape(' · '.join(queries))}"
        if skipped := self._first([f"`{it.url}` — {it.reason}" for it in report.skipped]):
            yield from (self._label("skipped"), _bullets([escape(it, code=True) for it in skipped]))

    def _first(self, texts: list[str]) -> list[str]:
        rest = len(texts) - 12
        return [*texts[:12], self._words["more"].format(count=rest)] if rest > 1 else texts

    def _label(self, name: str) -> str:
        text = self._words[name]
        return f"**{text[0].upper()}{text[1:]}{self._words['colon']}**"

    def _change(self, change: Stored) -> str:
        label = self._label("withdrawn" if change["kind"] == "removed" else change["kind"])
        before = change["before"] and f"~~{escape(change['before']['text'])}~~"
        return " ".join(
            filter(None, [label, before, change["after"] and self._line([change["after"]])])
        )

    def _part(self, part: Stored) -> str:
        lines, width = list(map(self._line, part["lines"])), len(part["columns"])
        match part["kind"]:
            case "judgement":
                unmarked = " ".join(lines).replace(f" *({self._words['judgement']})*", "")
                return f"> {self._label('judgement')} {unmarked}"
            case "bullets":
                return _bullets(lines)
            case "steps":
                return "\n".join(f"{at}. {line}" for at, line in enumerate(lines, 1))
            case "table":
                rows = [(lines[at:] + [""] * width)[:width] for at in range(0, len(lines), width)]
                rows[:0] = [[escape(it, code=True) for it in part["columns"]], ["---"] * width]
                cells = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
                return "\n".join(f"| {row} |" for row in cells)
            case "code":
                own = [sentence for line in part["lines"] for sentence in line]
                cited = [name for sentence in own for name in sentence["evidence"]]
                tail = self._tail({**max(own, key=_is_doubtful), "evidence": cited}).strip()
                return fence("\n".join(it["text"] for it in own)) + (tail and f"\n\n↳ {tail}")
        return " ".join(lines)

    def _line(self, line: list[Stored]) -> str:
        return " ".join(
            (
                escape(f"“{one_line(it['text'])}”")
                if it["kind"] == "quote"
                else escape(it["text"], code=True)
            )
            + self._tail(it)
            for it in line
        )

    def _tail(self, sentence: Stored) -> str:
        cited = (at for at, name in enumerate(self._citing, 1) if name in sentence["evidence"])
        mark = self._words["judgement" if sentence["kind"] == "judgement" else "unconfirmed"]
        return "".join(f"[^{at}]" for at in cited) + f" *({mark})*" * _is_doubtful(sentence)

    def _footnotes(self) -> Iterator[str]:
        evidence = {each.id: each for each in self._report.evidence}
        sums = {
            each.id: f"`{each.expression} = {each.result}`" for each in self._report.calculations
        }
        label = self._words["calculation"].capitalize() + self._words["colon"]
        for at, name in enumerate(self._citing, 1):
            note = self._quotation(evidence[name]) if name in evidence else f"{label} {sums[name]}"
            yield f"[^{at}]: {note}"

    def _quotation(self, item: Evidence) -> str:
        passage, source, words = item.passage, item.passage.source, self._words
        quoted = excerpts(item, self._citing[item.id])
        quotes = "” … “".join(one_line(passage.text[start:end]) for start, end in quoted)
        published, age = source.published or source.year, self._report.created - source.retrieved
        old = format_timedelta(age, "minute", 2, locale=self._language)
        facts = [
            link(source.title, source.url),
            *[escape(it) for it in passage.headings if it not in source.title][-1:],
            passage.page is not None and words["page"].format(page=passage.page),
            source.retracted and f"**{words['retracted'].upper()}**",
            escape(", ".join(source.authors[:3]) + " et al." * (len(source.authors) > 3)),
            published and words["published"].format(date=published),
            source.doi and link(f"doi:{source.doi}", f"https://doi.org/{quote(source.doi)}"),
            words["retrieved"].format(date=source.retrieved.date()),
            age.total_seconds() > 0 and words["reused"].format(age=one_line(old)),
        ]
        return f"{escape(f'“{quotes}”')} — {' · '.join(str(fact) for fact in facts if fact)}"


def _is_doubtful(sentence: Stored) -> bool:
    return bool(sentence["kind"] == "judgement" or sentence["verdict"] != "supported")


def _section(heading: str, blocks: list[str], marks: str = "##") -> str:
    body = "\n\n".join(filter(None, blocks))
    return f"{marks} {escape(heading, code=True)}\n\n{body}" if heading and body else body


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines if line)
