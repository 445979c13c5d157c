"""Forgetting in the archive. It goes by the schema, so a table or field added later is covered."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path, PurePath
from typing import TypeVar, get_origin

from pydantic import JsonValue

from quoth.document.report import Report
from quoth.handoffs import INTERRUPTED, Result
from quoth.library.archive import Archive, array
from quoth.library.forgetting.traces import Traces, cut
from quoth.library.runs import Runs
from quoth.records import Record
from quoth.records.documents import Evidence

R = TypeVar("R", bound=Record)

# The sources that stay may link to one that goes. The notes, and their index, are the notebook's.
_LEFT_ALONE = {"sources", "entries", "vectors", "entry_terms", "notes", "revisions", "note_keys"}
# Their rows hold what the user typed, so they lose only the words. Any other row is deleted.
_THE_USERS = {"runs", "reports", "watches"}

# What may stay of a run that met the text. A model may have reworded it into any other field.
_OF_A_STEP = ("role", "assignment", "turn", "kind", "name", "started", "seconds", "usage")
_OF_A_RESULT = {"run", "status", "report", "usage", "cause", "seconds"}
_OF_A_REPORT = {"topic", "language", "created", "checked", "model", "since", "named", "usage"}
_ID = re.compile(r"[0-9a-f]{10,}")
_TOLD = "Something that this run had read has since been forgotten."


def runs_that_met(archive: Archive, traces: Traces, marks: Collection[str]) -> set[str]:
    """Return the runs that have the text or one of `marks`, and those that built on them."""
    ids, met = set(archive.column("SELECT id FROM runs")), set[str]()
    builds_on: dict[str, set[str]] = {run: set() for run in ids}
    with archive.reading() as connection:
        for run, text in connection.execute(
            """SELECT run, step FROM steps UNION ALL SELECT id, input || result FROM runs
            UNION ALL SELECT id, report FROM reports JOIN runs
                ON id = json_extract(report, '$.run') OR report_name = name"""
        ):
            if run in met or traces.are_in(text) or any(mark in text for mark in marks):
                met.add(run)
            else:
                builds_on[run] |= ids.intersection(_ID.findall(text))
    while more := {run for run in ids - met if not met.isdisjoint(builds_on[run])}:
        met |= more
    return met


def blank_runs(archive: Archive, ids: Collection[str], traces: Traces) -> None:
    """Leave of each run its costs, and the sentences that rest on other sources alone."""
    runs = Runs(archive)
    # The steps get new keys, so that none is replayed.
    fields = ", ".join(f"'{name}', json_extract(step, '$.{name}')" for name in _OF_A_STEP)
    archive.change(
        f"""UPDATE steps SET key = 'forgotten/' || rowid,
        step = json_object('key', 'forgotten/' || rowid, {fields})
        WHERE run IN (SELECT value FROM json_each(?))""",
        array(ids),
    )
    for run in ids:
        runs.update(_result_without(runs.get(run).result, traces))
    for name, run, stored in archive.rows(
        "SELECT name, json_extract(report, '$.run'), report FROM reports"
    ):
        if (run in ids or traces.are_in(stored)) and (report := runs.report(name)):
            runs.save_report(_report_without(report, traces), name)


def sweep(archive: Archive, traces: Traces) -> None:
    """Go through every value of every table."""
    names = set(archive.column("SELECT report_name FROM runs UNION SELECT name FROM reports"))
    with archive.writing() as connection:
        connection.create_function("has_traces", 1, lambda value: traces.are_in(_text(value)))
        connection.create_function("without", 1, lambda text: _without(text, traces, names))
        for table, column in list(_columns(connection)):
            change = f'UPDATE OR REPLACE "{table}" SET "{column}" = without("{column}")'
            action = change if table in _THE_USERS else f'DELETE FROM "{table}"'
            connection.execute(f'{action} WHERE has_traces("{column}")')
        # A full-text index keeps the words of deleted rows.
        for index in _virtual(connection, "%USING fts5%(%", unless="%fts5vocab%"):
            connection.execute(f'INSERT INTO "{index}" ("{index}") VALUES (\'rebuild\')')


def _result_without(result: Result, traces: Traces) -> Result:
    evidence = _other_evidence(result.evidence, traces)
    sentences = tuple(
        each
        for each in result.sentences
        if each.evidence
        and set(each.evidence) <= {item.id for item in evidence}
        and not traces.are_in(each.model_dump_json())
    )
    return _only(
        result,
        _OF_A_RESULT,
        notes=tuple(filter(Path.exists, result.notes)),
        evidence=evidence,
        sentences=sentences,
        answer=" ".join(each.marked for each in sentences),
        message=INTERRUPTED if result.message == INTERRUPTED else _TOLD,
        forgotten=True,
    )


def _report_without(report: Report, traces: Traces) -> Report:
    """Keep what a follow-up needs. With no `run`, nothing takes it for the report's record."""
    return _only(report, _OF_A_REPORT, evidence=_other_evidence(report.evidence, traces))


def _other_evidence(evidence: Collection[Evidence], traces: Traces) -> tuple[Evidence, ...]:
    return tuple(item for item in evidence if not traces.are_in(item.model_dump_json()))


def _only(record: R, kept: Collection[str], **changed: object) -> R:
    """Return the record with every other field empty."""
    kind = type(record)
    empty = {
        name: () if get_origin(field.annotation) is tuple else ""
        for name, field in kind.model_fields.items()
        if field.is_required()
    }
    return kind.model_validate(empty | {name: getattr(record, name) for name in kept} | changed)


def _columns(connection: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    internal = ("sqlite_", *(f"{name}_" for name in _virtual(connection, "%VIRTUAL TABLE%")))
    views = _virtual(connection, "%fts5vocab%")
    for (table,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in (*_LEFT_ALONE, *views) and not table.startswith(internal):
            yield from connection.execute("SELECT ?1, name FROM pragma_table_info(?1)", [table])


def _virtual(connection: sqlite3.Connection, like: str, unless: str = "") -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE sql LIKE ? AND sql NOT LIKE ?"
    return [name for (name,) in connection.execute(query, [like, unless])]


def _text(value: object) -> str:
    return value.decode(errors="ignore") if isinstance(value, bytes) else str(value)


def _without(text: str, traces: Traces, names: Collection[str]) -> str:
    """Cut the wording out of text or JSON. A report's name stays for as long as its files do."""

    def clean(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {str(clean(key)): clean(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        if isinstance(value, str) and PurePath(value).stem not in names:
            return cut(value, traces.spans(value))
        return value

    try:
        parsed = json.loads(text)
    except ValueError:
        return str(clean(text))
    return text if (cleaned := clean(parsed)) == parsed else json.dumps(cleaned, ensure_ascii=False)
