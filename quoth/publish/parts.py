"""A report's Markdown in the pieces that a user edits one at a time."""

from itertools import accumulate

from quoth.document.reader.syntax import parse
from quoth.records import Record

_EDITABLE = (
    *("heading", "paragraph", "blockquote", "bullet_list", "ordered_list"),
    *("table", "fence", "code_block"),
)


class Part(Record):
    markdown: str
    at: int
    """Where it begins, in characters."""


def parts_of(text: str) -> list[Part]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    # The parser counts from the first line that is not blank.
    skipped = next((at for at, line in enumerate(lines) if line.strip()), 0)
    spans = (it.map for it in parse(text, ours=True).children if it.type in _EDITABLE)
    return [
        Part(markdown="\n".join(lines[first:last]).rstrip(), at=starts[first])
        for first, last in ((own[0] + skipped, own[1] + skipped) for own in spans if own)
    ]
