"""Rich Text Format."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Piece, compose, tidy
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.plain import prose
from quoth.sources.extract.tables import table

_CELL_END = "\ufdd0"  # No text holds it, whereas the library's own mark is a plain bar.
_CELL = re.compile(r"\\\\|\\cell(?![a-z]) ?")
# The library takes no notice of how text is set: struck out, deleted or hidden.
_WITHDRAWN = re.compile(
    r"(?<!\\)\\(strike|deleted|v)(?:d?1)?(?![a-z\d])"
    r"(?:\\[\\{}]|\\(?!plain|\1d?0|par\b|cell\b)|[^\\{}])*"
)


def parse_rtf(raw: Raw) -> Extracted:
    markup = raw.data.decode("latin-1")
    if not markup.rstrip("\0\r\n\t ").endswith("}"):
        raise UnreadableError("It is a damaged or incomplete RTF document.")
    markup = _WITHDRAWN.sub(r"\\plain ", markup)
    markup = _CELL.sub(lambda found: _CELL_END if "cell" in found[0] else found[0], markup)
    text: str = rtf_to_text(markup, errors="replace")  # type: ignore[no-untyped-call]
    # A character beyond U+FFFF is written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    pieces: list[Piece] = []
    for is_table, lines in groupby(filter(str.strip, text.split("\n")), lambda x: _CELL_END in x):
        if is_table:
            pieces += table([line.split(_CELL_END) for line in lines])
        else:
            pieces += (prose(tidy(line)) for line in lines)
    return compose(pieces)
