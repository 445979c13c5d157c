"""Reading a batch's topics, so that a mistake on any line is caught before the first run."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from quoth.commands.options import ResearchOptions, make_brief
from quoth.errors import UsageError
from quoth.files import read_text
from quoth.handoffs import MAX_TOPIC_CHARACTERS, Brief
from quoth.records import digest
from quoth.text.lists import listed

MAX_TOPICS = 10_000
_HEADERS = ("topic", "topics", "question", "questions")
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|итого|合计|总计|合計|합계)[\W\d]*"
)
_STRUCTURED = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".rtf", ".html", ".xml")


def read_batch(
    source: str | Path | Iterable[str], **options: Unpack[ResearchOptions]
) -> tuple[str, list[Brief]]:
    """Return the batch's name, which for a file outlasts edits, and a brief for each topic."""
    if isinstance(source, str | Path):
        path = Path(source).expanduser().resolve()
        name, topics = digest(str(path)), _topics(_lines(path), str(source))
    else:
        topics = _topics(source, "The batch")
        name = digest(*topics)
    first = make_brief(topics[0], **options)
    return name, [first.model_copy(update={"topic": topic}) for topic in topics]


def _topics(lines: Iterable[str], where: str) -> list[str]:
    # A line with no letter or digit is a rule or an empty row.
    worded = (topic for topic in listed(lines) if any(map(str.isalnum, topic)))
    spellings: dict[str, str] = {}
    for topic in worded:
        if len(topic) > MAX_TOPIC_CHARACTERS:
            raise UsageError(
                f"{where} has a topic over the limit of {MAX_TOPIC_CHARACTERS:,} characters: "
                f"{topic[:40]}… Write one topic on each line."
            )
        spellings.setdefault(topic.casefold(), topic)
        if len(spellings) > MAX_TOPICS:
            raise UsageError(f"{where} is over the limit of {MAX_TOPICS:,} topics. Split it.")
    if not spellings:
        raise UsageError(f"{where} holds no topic. Write one on each line.")
    return list(spellings.values())


def _lines(path: Path) -> list[str]:
    suffix = path.suffix.lower()
    if suffix in _STRUCTURED:
        raise UsageError(f"{path} is not a list. Save it as text with a topic a line, or as CSV.")
    text = read_text(path)
    if suffix in (".csv", ".tsv"):
        return _column(text, path)
    lines = text.strip().split("\n")
    return lines[1:] if _is_header(lines[0]) else lines


def _column(text: str, path: Path) -> list[str]:
    """Return what stands under the header. Whichever delimiter reveals one is the file's."""
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter, path)
        for line, row in enumerate(rows):
            if (at := next((at for at, cell in enumerate(row) if _is_header(cell)), -1)) >= 0:
                _refuse_total(rows, at, path)
                return [_cell(each, at, len(row), path) for each in rows[line + 1 :]]
    raise UsageError(f"{path} has no column headed `topic`. Add that header, or save it as .txt.")


def _refuse_total(rows: list[list[str]], at: int, path: Path) -> None:
    """A spreadsheet's last row often adds up the others. It may be a topic too, so we ask."""
    number, row = [each for each in enumerate(rows, start=1) if "".join(each[1]).strip()][-1]
    topic = row[at] if at < len(row) else ""
    labels = [topic] if any(map(str.isalpha, topic)) else row if topic.strip() else []
    if any(_TOTAL.fullmatch(label.strip().casefold()) for label in labels):
        raise UsageError(
            f"Row {number} of {path} looks like a total, not a topic: {','.join(row)[:80]!r}. "
            "Delete that row, or word the topic more fully."
        )


def _rows(text: str, delimiter: str, path: Path) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise UsageError(f"{path} is not valid CSV: {error}. Check its quotes.") from None


def _cell(row: list[str], at: int, columns: int, path: Path) -> str:
    if any(cell.strip() for cell in row[columns:]):
        raise UsageError(
            f"{path} has more cells than headers in the row that begins {row[0][:40]!r}. "
            "Put the topic in double quotes."
        )
    return row[at] if at < len(row) else ""


def _is_header(cell: str) -> bool:
    return cell.strip().rstrip(":").casefold() in _HEADERS
