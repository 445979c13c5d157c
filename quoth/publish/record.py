"""The JSON record: a report for programs, and what `verify`, `update` and `export` go by."""

import json
from pathlib import Path
from typing import Any

from quoth.document.grid import grid_of
from quoth.document.report import Report
from quoth.errors import UsageError
from quoth.files import read_text
from quoth.publish.compose import publishable, tally
from quoth.records.documents import Evidence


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
    return json.dumps(to_record(report) | more, ensure_ascii=False, indent=2) + "\n"


def load_record(path: Path) -> Report:
    """Return the report whose files share `path`'s stem."""
    path = path.with_suffix(".json")
    text = read_text(path)
    try:
        record = json.loads(text)
        sources = {source["id"]: source for source in record["sources"]}
        evidence = [_nested(item, sources) for item in record["evidence"]]
        return Report.model_validate({**record, "evidence": evidence})
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UsageError(
            f"{path} is not the record of a Quoth report, or is damaged. "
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
