"""The JSON record: a report for programs, and what `verify`, `update` and `export` go by."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from quoth.document.grid import grid_of
from quoth.document.report import Report
from quoth.errors import UsageError
from quoth.files import read_text, write_atomically
from quoth.publish.compose import publishable, tally
from quoth.records.documents import Evidence

VERDICTS = "verdicts"
"""The key under which a record keeps the verdicts of later checks."""


def to_record(report: Report) -> dict[str, Any]:
    report = publishable(report)
    sources = {item.passage.source.id: item.passage.source for item in report.evidence}
    return {
        "topic": report.topic,
        "counts": tally(report),
        "sources": [source.model_dump(mode="json") for source in sources.values()],
        "evidence": [_flattened(item) for item in report.evidence],
        "sentences": [it.model_dump(mode="json", exclude={"styled"}) for it in report.sentences],
        **({"table": grid.model_dump(mode="json")} if (grid := grid_of(report)) else {}),
        **report.model_dump(mode="json", exclude={"evidence"}),
    }


def to_json(report: Report, **more: object) -> str:
    return _dumped(to_record(report) | more)


def load_record(path: Path) -> Report:
    """Return the report whose files share `path`'s stem."""
    record = raw_record(path)
    with _reading(path):
        sources = {source["id"]: source for source in record["sources"]}
        evidence = [_nested(item, sources) for item in record["evidence"]]
        return Report.model_validate({**record, "evidence": evidence})


def raw_record(path: Path) -> dict[str, Any]:
    text = read_text(path.with_suffix(".json"))
    with _reading(path):
        return {**json.loads(text)}


def amend_record(path: Path, **fields: object) -> None:
    """Change these keys and no other, so that a record of an earlier format stays as it is."""
    write_atomically(path.with_suffix(".json"), _dumped(raw_record(path) | fields))


def _dumped(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2) + "\n"


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UsageError(
            f"{path.with_suffix('.json')} is not the record of a Quoth report, or is damaged. "
            "Restore it, or move it away to go by the Markdown alone."
        ) from error


def record_beside(path: Path) -> Report | None:
    return load_record(path) if path.with_suffix(".json").exists() else None


def _flattened(item: Evidence) -> dict[str, Any]:
    passage = item.passage
    place = passage.model_dump(mode="json", exclude={"source", "text"})
    return {"id": item.id, "source": passage.source.id, "quote": passage.text, **place}


def _nested(item: dict[str, Any], sources: dict[str, Any]) -> dict[str, Any]:
    passage = {**item, "source": sources[item["source"]], "text": item["quote"]}
    return {"id": item["id"], "passage": passage}
