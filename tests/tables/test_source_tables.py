"""Cells that are read from a source's own tables, in each format."""

import io

import docx
import pytest
import typst
import xlsxwriter

from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse
from quoth.team.cells import Row
from quoth.team.cells.columns import Column
from quoth.team.cells.quoting import quoted_cells
from quoth.team.cells.row import is_named

TITLE, UNIT = "Statements of income", "(in millions, except per share data)"
ROWS = [
    ["", "2025", "2026"],
    ["Net sales", "$4,100", "$4,820"],
    ["Cost of sales", "3,000", "3,310"],
    ["Net income (loss)", "$210", "$(45)"],
    ["Earnings per share", "$2.10", "$(0.45)"],
]


def as_html():
    lines = ("<tr>" + "".join(f"<td>{it}</td>" for it in row) for row in ROWS)
    return f"<html><h2>{TITLE}</h2><p>{UNIT}</p><table>{''.join(lines)}</table>".encode()


def as_markdown():
    lines = [f"| {' | '.join(row)} |" for row in (ROWS[0], ["---"] * 3, *ROWS[1:])]
    return "\n".join((f"## {TITLE}\n\n{UNIT}\n", *lines)).encode()


def as_csv():
    lines = (";".join(row) for row in ([TITLE], [UNIT], [], *ROWS))
    return "\r\n".join(lines).encode("utf-16")


def as_word():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading(TITLE, 2), document.add_paragraph(UNIT)
    for row, texts in zip(document.add_table(len(ROWS), 3).rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(file)
    return file.getvalue()


def as_workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for down, row in enumerate(([TITLE], [UNIT], [], *ROWS)):
            sheet.write_row(down, 0, row)
    return file.getvalue()


def as_pdf():
    cells = ", ".join(f'"{it}"' for row in ROWS for it in row)
    table = f"#table(columns: (6cm, 3cm, 3cm), stroke: none, align: (left, right, right), {cells})"
    return typst.compile(f"== {TITLE}\n{UNIT}\n\n{table}".encode())


def answers(data, name, columns, label=""):
    url = f"file:///{name}"
    snapshot = parse(Raw(data, url)).snapshot(url, name, {}, private=True)
    row = Row("r1", "Accounts", label or name, [snapshot], is_document=not label)
    return [cell.sentence and cell.sentence.text for cell in quoted_cells(row, columns, print)]


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (as_html, "a.html"),
        (as_markdown, "a.md"),
        (as_csv, "a.csv"),
        (as_word, "a.docx"),
        (as_workbook, "a.xlsx"),
        (as_pdf, "a.pdf"),
    ],
)
def test_a_value_has_its_period_sign_and_unit(make, name):
    columns = ["Revenue", "Net sales in 2025", "Net income", "Earnings per share", "Revenue 2019"]
    assert answers(make(), name, columns) == [
        *("$4,820 million", "$4,100 million", "-$45 million", "-$0.45"),
        None,
    ]


def test_rows_of_one_name_that_disagree_give_no_answer():
    tables = (f"## {name}\n\n|  | 2026 |\n|-|-|\n| Revenue | {n} |" for name, n in ("A5", "B7"))
    assert answers("\n\n".join(tables).encode(), "a.md", ["Revenue"]) == [None]


def test_a_named_row_is_found_in_a_long_table():
    lines = ["Branch,Visits,Loans", *(f"Branch {n},{n},{7 * n}" for n in range(400))]
    data = "\n".join([*lines, "Hawbury,12,3621"]).encode()
    assert answers(data, "a.csv", ["Loans"], "Hawbury") == ["3621"]


async def test_a_cited_row_is_shown_under_its_heads(assistant, tmp_path):
    (path := tmp_path / "accounts.md").write_bytes(as_markdown())
    result = await assistant.table("Accounts", ["Net sales"], sources=path)
    assert f"{UNIT} 2025 | 2026" in result.report.read_text("utf-8").replace("\\|", "|")
    page = result.report.with_suffix(".html").read_text("utf-8")
    assert '<th scope="row">2026</th><td>$4,820</td>' in page
    assert "3,310" not in page
    assert (await assistant.verify(result.report)).ok


def test_a_period_that_is_asked_for_is_read_from_its_sentence():
    text = "## Ending\n\nEither party may end this agreement with a notice period of 60 days."
    assert answers(text.encode(), "a.md", ["Notice period"]) == ["60 days"]


def test_a_section_on_something_wider_is_no_answer():
    text = (
        "## Deposit\n\nThe tenant pays a deposit of 900 pounds.\n\n"
        "## Notice\n\nEither party may end the tenancy with one month of written notice."
    )
    deposit, notice = answers(text.encode(), "a.md", ["Pet deposit", "Notice period"])
    assert deposit is None
    assert "one month" in notice


def test_names_that_differ_in_a_small_word_are_kept_apart():
    assert [is_named("Plan A", it) for it in ("Plan A terms", "A guide to Plan B")] == [True, False]


@pytest.mark.parametrize(
    ("text", "phrase", "year"),
    [
        (
            "What were total assets at the end of the fiscal year of the report?",
            "total assets",
            None,
        ),
        ("What was net cash flow in that year?", "net cash flow", None),
        ("Net sales, 2023 ($m)", "Net sales", 2023),
        ("Revenue for the period", "Revenue", None),
        ("Notice period", "Notice period", None),
        ("Base year", "Base year", None),
        ("How many stores did it have?", "number of stores", None),
    ],
)
def test_a_column_is_read_apart_from_its_time_and_unit(text, phrase, year):
    assert (Column(text).phrase, Column(text).year) == (phrase, year)
