"""Tables as XLSX and CSV."""

import csv
import io
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from quoth.errors import UsageError
from quoth.publish import export
from quoth.publish.numbers import Number, numbers_in
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse

REPORT = """# Suppliers

| Name | Fee | Terms |
| --- | --- | --- |
| 2024 | -$1.5 million[^1] | =HYPERLINK("x", "y") |
| @Acme | $900 thousand | +1 day, -2 |

[^1]: “It lost $1.5 million.” — [Accounts](https://example.org/accounts)
"""


@pytest.fixture
def report(tmp_path):
    (path := tmp_path / "suppliers.md").write_text(REPORT, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("text", "language", "number"),
    [
        ("$280,522 million", "en", Number(280_522e6, '"$"#,##0,," million"')),
        ("-$4,935 million", "en", Number(-4935e6, '"$"#,##0,," million"')),
        ("$2.2 billion", "en", Number(2.2e9, '"$"0.0,,," billion"')),
        ("approximately 798,000", "en", Number(798_000, '"approximately "#,##0')),
        ("12.5%", "en", Number(0.125, "0.0%")),
        ("2019", "en", Number(2019, "0")),
        ("1.200,50 €", "de", Number(1200.5, '#,##0.00" €"')),
        ("3500万元", "zh", Number(35e6, '#,##0" 元"')),
        *((text, "en", None) for text in ("more than 90,000", "10–12", "00417", "Phase 3", "3rd")),
    ],
)
def test_a_number_has_its_full_value_and_looks_as_it_was_written(text, language, number):
    assert numbers_in([text], language) == [number]


def test_amounts_in_different_units_stay_text():
    assert numbers_in(["2 months", "30 days"], "en") == [None, None]
    assert [it.value for it in numbers_in(["1 month", "2 months"], "en")] == [1, 2]


def test_a_workbook_has_numbers_and_quotes_and_no_formula(report):
    path = export(report, "xlsx")
    book = CalamineWorkbook.from_path(path)
    table, sources = (book.get_sheet_by_index(at, load_merged_cells=False) for at in (0, 1))
    assert table.to_python()[1:] == [
        ["2024", -1_500_000, '=HYPERLINK("x", "y")'],
        ["@Acme", 900_000, "+1 day, -2"],
    ]
    assert ["Sheet1!B2", "2024", "Fee"] in [line[:3] for line in sources.to_python()]
    with zipfile.ZipFile(path) as package:
        assert b"<f>" not in b"".join(map(package.read, package.namelist()))
        assert "It lost $1.5 million." in package.read("xl/comments1.xml").decode()


def test_no_text_in_a_csv_begins_like_a_formula(report):
    text = export(report, "csv").read_text(encoding="utf-8-sig")
    heads, *rows = csv.reader(io.StringIO(text))
    assert [row[:3] for row in rows] == [
        ["2024", "'-$1.5 million", '\'=HYPERLINK("x", "y")'],
        ["'@Acme", "$900 thousand", "'+1 day, -2"],
    ]
    assert "It lost $1.5 million." in rows[0][heads.index("Fee (Sources)")]


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_an_export_is_known_as_quoths_own(report, format):
    path = export(report, format)
    assert export(report, format) == path
    with pytest.raises(UnreadableError, match="Quoth's own"):
        parse(Raw(path.read_bytes(), path.as_uri()))


def test_a_report_with_no_table_is_refused(report):
    report.write_text("# Tides\n\nThey turn twice a day.\n")
    with pytest.raises(UsageError, match="holds no table"):
        export(report, "xlsx")
