"""Spreadsheets. A value is given as it is stored, whatever format a cell shows it in."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time

import python_calamine as calamine

from quoth.sources.errors import IN_PART, UnreadableError
from quoth.sources.extract.document import MAX_CHARACTERS, Extracted, Piece, compose, too_much_text
from quoth.sources.extract.formats import DAMAGE, Raw, refuse_if_by
from quoth.sources.extract.tables import tables_of_sheet

_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>|</c>)")
_CREATOR = re.compile(rb"<dc:creator[^>]*>([^<]*)")


def parse_sheets(raw: Raw) -> Extracted:
    try:
        # The library cannot tell an ODS file's merged cells, so there they stay in their first.
        merges = b"opendocument" not in raw.data[:200]
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw.data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        hidden = [s.name for s in sheets if s.visible != calamine.SheetVisibleEnum.Visible]
        shown = (s.name for s in sheets if s.name not in hidden)
        read = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in shown)
        pieces = [piece for sheet in read for piece in _pieces(sheet, merges)]
        missed = list(_uncalculated(raw.data))
    except (calamine.CalamineError, *DAMAGE) as error:
        locked = isinstance(error, calamine.PasswordError) or b"encryption-data" in raw.data
        reason = "a spreadsheet that needs a password" if locked else "a damaged spreadsheet"
        raise UnreadableError(f"It is {reason}.") from None
    missed += [f"it has hidden sheets ({', '.join(hidden)})"] if hidden else []
    document = compose(pieces)
    # A sheet's name is no title for the whole file.
    untitled = document.metadata.model_copy(update={"title": ""})
    omission = f"{IN_PART}: {', and '.join(missed)}." if missed else None
    return document.model_copy(update={"metadata": untitled, "omission": omission})


def _pieces(sheet: calamine.CalamineSheet, merges: bool) -> Iterator[Piece]:
    if sheet.start is None:
        return
    if sheet.height * sheet.width > MAX_CHARACTERS:
        raise too_much_text()
    top, left = sheet.start
    grid = [[_text(value) for value in row] for row in sheet.to_python(preserve_errors=True)]
    for (first, start), (last, end) in (merges and sheet.merged_cell_ranges) or ():
        rows = grid[max(0, first - top) : max(0, last - top + 1)]
        columns = range(max(0, start - left), min(sheet.width, end - left + 1))
        text = rows[0][columns[0]] if rows and columns else ""
        for row in rows if text else ():
            # A cell that is merged across a row of nothing else is a title or a label.
            alone = not columns[0] and not any(row[1:])
            for column in columns[:1] if alone else columns:
                row[column] = text
    yield Piece("heading", sheet.name, 1)
    for at, piece in tables_of_sheet(grid):
        filled = [left + column for column, text in enumerate(grid[at]) if text.strip()]
        ends = dict.fromkeys(
            f"{_letters(column)}{top + at + 1}" for column in (filled[0], filled[-1])
        )
        yield piece._replace(cells=f"{sheet.name}!{':'.join(ends)}")


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # As many digits as a spreadsheet shows.
        case datetime():
            return str(value.date() if value.time() == time() else value)
        case calamine.CellError():
            return value.value
    return str(value)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _uncalculated(data: bytes) -> Iterator[str]:
    """A program that writes formulas often leaves their results to Excel."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names = package.namelist()
        if "docProps/core.xml" in names:
            for creator in _CREATOR.findall(package.read("docProps/core.xml")):
                refuse_if_by(creator.decode(errors="replace"))
        sheets = (name for name in names if name.startswith("xl/worksheets/sheet"))
        if any(_UNCALCULATED.search(package.read(name)) for name in sheets):
            yield "some formulas have no stored result until it is opened and saved again"
