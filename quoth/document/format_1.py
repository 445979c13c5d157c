"""Reading what format 1 stored: flat parts, whose reasons told how they were checked."""

from collections.abc import Iterator
from typing import Any

Stored = dict[str, Any]

_BY_REASON: dict[str, Stored] = {
    "The chat model judged that the source says this.": {"judged": True},
    "It only names what follows, which is checked.": {"nature": "transition"},
    "It names its row, whose cells are checked.": {"nature": "transition"},
    "What was written here failed its check, and was removed.": {"nature": "removed"},
}


def as_blocks(stored: Any) -> Any:
    """Return stored blocks as they are, and format 1's parts as blocks."""
    if not (
        isinstance(stored, list) and all(isinstance(it, dict) and "lines" in it for it in stored)
    ):
        return stored
    return [block for part in stored for block in _blocks(part)]


def _blocks(part: Stored) -> Iterator[Stored]:
    lines = [[it | _BY_REASON.get(it.get("reason"), {}) for it in line] for line in part["lines"]]
    sentences = [sentence for line in lines for sentence in line]
    if heading := _wording(part.get("heading", "")):
        yield {"kind": "heading", "line": heading, "level": 3}
    match part["kind"]:
        case "judgement":
            yield {"kind": "aside", "role": "judgement", "blocks": [_paragraph(sentences)]}
        case "bullets" | "steps":
            items = [[_paragraph(line)] for line in lines]
            yield {
                "kind": "listing",
                "items": items,
                "start": 1 if part["kind"] == "steps" else None,
            }
        case "table":
            width = len(part["columns"])
            rows = [(lines[at:] + [[]] * width)[:width] for at in range(0, len(lines), width)]
            yield {"kind": "table", "header": list(map(_wording, part["columns"])), "rows": rows}
        case "code":
            yield from ({"kind": "code", "sentence": sentence} for sentence in sentences)
        case _:
            yield _paragraph(sentences)


def _paragraph(line: list[Stored]) -> Stored:
    return {"kind": "paragraph", "line": line}


def _wording(text: str) -> list[Stored]:
    return [{"text": text, "kind": "wording"}] if text else []
