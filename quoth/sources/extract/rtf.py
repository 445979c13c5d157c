"""Rich Text Format."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted, Piece, compose, tidy
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.plain import prose
from quoth.sources.extract.tables import table

# No text holds these. The library's own mark for a cell is a plain bar, and it has no others.
_CELL_END, _ROW_END, _IN_TABLE, _RAISED = "\ufdd0\ufdd1\ufdd2\ufdd3"
_MARKS = {"cell": _CELL_END, "row": _ROW_END, "intbl": _IN_TABLE, "super": _RAISED}
_MARKED = re.compile(r"\\\\|\\(cell|row|intbl|super)(?![a-z]) ?")
_ROW = re.compile(rf"{_IN_TABLE}[^{_ROW_END}]*")
_POWER = re.compile(rf"(?<=\d){_RAISED}+(?=[-−+]?\d)")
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
    markup = _MARKED.sub(lambda found: _MARKS.get(found[1], found[0]), markup)
    text: str = rtf_to_text(markup, errors="replace")  # type: ignore[no-untyped-call]
    # A character beyond U+FFFF is written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    # A cell may have several lines.
    text = _ROW.sub(lambda row: row[0].replace("\n", " "), _POWER.sub("^", text))
    text = text.translate({ord(_ROW_END): "\n", ord(_IN_TABLE): None, ord(_RAISED): None})
    pieces: list[Piece] = []
    for is_table, lines in groupby(filter(str.strip, text.split("\n")), lambda x: _CELL_END in x):
        if is_table:
            pieces += table([line.split(_CELL_END) for line in lines])
        else:
            pieces += (prose(tidy(line)) for line in lines)
    return compose(pieces)
