"""Filtering, totalling and ranking a document's table. The result is a passage, with its query."""

from quoth.checking.sums.grid import Grid, grids_of
from quoth.errors import ToolError
from quoth.records.documents import Block, Passage, Snapshot, TableHeads, TableQuery
from quoth.retrieval.usable import addresses_model


def run_query(sql: str, grid: Grid) -> Passage:
    """Return the result as a passage of the table's source, or raise ToolError."""
    from quoth.checking.sums.select import Select

    select = Select(sql, grid)
    heads, *rows = select.result()
    text = "\n".join("\t".join(cells).rstrip() for cells in (heads, *rows))
    units = (f"{it.name} is in {it.unit}." for it in select.columns if it.unit)
    remarks = (*units, *grid.remarks, *(it.remark for it in select.columns if it.remark))
    if addresses_model("\n".join((text, *remarks))):
        raise ToolError("The result holds text that gives orders. Select other rows or columns.")
    return Passage(
        source=grid.opening.source,
        start=grid.opening.start,
        text=text,
        headings=grid.opening.headings,
        blocks=(Block("row", 0, len("\t".join(heads)), head=True, cells=grid.cells, ocr=grid.ocr),),
        page=grid.opening.page,
        table=TableHeads(columns=heads, caption=grid.heads.caption, unit=grid.heads.unit),
        query=TableQuery(sql=select.sql, heads=grid.heads.columns, rows=grid.size, remarks=remarks),
    )


def run_again(result: Passage, page: Snapshot) -> Passage | None:
    """Return what the query gives in this version of its source, if its table is still there."""
    assert result.query
    if page.source.id == result.source.id:
        found = [it for it in grids_of(page) if it.has(result)]
    else:
        found = [it for it in grids_of(page) if it.heads.columns == result.query.heads]
        if len(found) > 1:
            place = result.headings, result.table and result.table.caption
            found = [it for it in found if (it.opening.headings, it.heads.caption) == place]
    try:
        return run_query(result.query.sql, found[0]) if len(found) == 1 else None
    except ToolError:
        return None


def still_holds(passage: Passage, page: Snapshot) -> bool:
    """Whether the page has the passage's words or, if it is a result, gives it again."""
    if passage.query is None:
        return passage.text in page.text
    again = run_again(passage, page)
    return again is not None and again.text == passage.text
