"""What the tools give back: all that a client needs, since it may be unable to open our files."""

import datetime as dt
from pathlib import Path
from typing import Self

from quoth.document.grid import Grid
from quoth.document.report import Change
from quoth.document.sentence import Sentence
from quoth.files import read_text
from quoth.handoffs import Result, Status
from quoth.records import Record
from quoth.records.documents import Evidence
from quoth.records.notes import Hit
from quoth.records.steps import Usage


class Researched(Record):
    run: str
    status: Status
    message: str
    report: Path | None
    markdown: str
    table: Grid | None
    notes: tuple[Path, ...]
    usage: Usage

    @classmethod
    def of(cls, result: Result) -> Self:
        markdown = read_text(result.report) if result.report else ""
        return cls.model_validate({**dict(result), "markdown": markdown})


class Revised(Researched):
    changes: tuple[Change, ...]


class Exported(Record):
    path: Path
    text: str
    """The file itself, if it is a list of references."""

    @classmethod
    def of(cls, path: Path) -> Self:
        return cls(
            path=path, text=read_text(path) if path.suffix in (".bib", ".ris", ".json") else ""
        )


class Quote(Record):
    text: str
    title: str
    url: str
    retrieved: dt.date

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        text, source = evidence.passage.text, evidence.passage.source
        return cls(text=text, title=source.title, url=source.url, retrieved=source.retrieved.date())


class AskResult(Record):
    run: str
    status: Status
    message: str
    sentences: tuple[Sentence, ...]
    evidence: dict[str, Quote]
    from_notes: tuple[Hit, ...]
    to_research: str

    @classmethod
    def of(cls, result: Result) -> Self:
        evidence = {item.id: Quote.of(item) for item in result.evidence}
        return cls.model_validate({**dict(result), "evidence": evidence})


class Projects(Record):
    current: str
    others: list[str]
    """Empty inside a project, since even a client's name may be private."""


class Turn(Record):
    question: str
    answer: AskResult
