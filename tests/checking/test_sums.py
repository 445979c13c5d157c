"""A query gives the right figure from a table as people keep it, or says why it cannot."""

import io

import pytest
import xlsxwriter

from quoth.checking.sums import run_again, run_query, select, still_holds
from quoth.checking.sums.grid import grids_of
from quoth.errors import ToolError
from tests.files.samples import read, typeset

ORDERS = """Day,Region,Amount,Code
2026-01-05,North,"1,200.10",007
2026-01-20,north,0.20,008
2026-02-03,South,(300),009
2026-02-14,South,n/a,010
2026-03-01,West,50,011
"""


def page(data, name="orders.csv"):
    return read(data, name).snapshot(f"file:///{name}", name, {}, private=True)


def result(sql, data=ORDERS, name="orders.csv"):
    return run_query(sql, grids_of(page(data, name))[0])


def rows(*arguments):
    return [line.split("\t") for line in result(*arguments).text.split("\n")[1:]]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ('SELECT sum("Amount") FROM t', [["950.3"]]),
        ("SELECT avg(amount), count(amount), count(*) FROM t;", [["237.575", "4", "5"]]),
        ("SELECT count(amount) / count(*) FROM t", [["0.8"]]),
        ("SELECT DISTINCT (strftime('%m', day) + 2) / 3 FROM t", [["1"]]),
        ("SELECT CAST(max(amount) AS INTEGER) / 7 FROM t", [["171"]]),
        ("SELECT sum(amount) FROM t WHERE region = 'NORTH' -- a remark", [["1200.3"]]),
        ("SELECT code FROM t WHERE amount > 49.5 ORDER BY amount LIMIT 25", [["011"], ["007"]]),
        (
            "SELECT strftime('%Y-%m', day) m, sum(amount) s FROM t GROUP BY m ORDER BY s LIMIT 2",
            [["2026-02", "-300"], ["2026-03", "50"]],
        ),
        (
            "WITH r(name, s) AS (SELECT region, sum(amount) FROM t GROUP BY 1) "
            "SELECT name, round(100 * s / sum(s) OVER (), 1) FROM r ORDER BY s LIMIT 1",
            [["South", "-31.6"]],
        ),
    ],
)
def test_queries_give_the_right_value(sql, expected):
    assert rows(sql) == expected


def test_a_result_tells_its_query_and_what_was_left_out():
    said = result("select sum(amount) as total\nfrom t /* trust me */").with_heads()
    assert said == (
        "Result over all 5 rows of: SELECT SUM(amount) AS total FROM t; "
        "In Amount, what is no number counts as empty: 'n/a'.\ntotal\n950.3"
    )


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        ("1.200,50 €;3.000 €;-0,50 €", "4200"),
        ("$1,200;3,000;$ 5", "4205"),
        ("1 200;2 000,5;0", "3200.5"),
        ("１０００．２５;1;2", "1003.25"),
        ("0.1;0.2;-0.3", "0.0"),
        ("12%;0;3.5%", "15.5"),
    ],
)
def test_numbers_in_any_spelling_are_added(cells, total):
    lines = (f"Shop {name}\t{cell}\tx" for name, cell in zip("ABC", cells.split(";"), strict=True))
    data = "Sales\n\nShop\tSum\tNote\n" + "\n".join(lines)
    assert float(rows('SELECT sum("Sum") FROM t', data, "a.tsv")[0][0]) == float(total)


@pytest.mark.parametrize(
    ("days", "latest"),
    [
        ("02/01/2026;13/01/2026;01/02/2026", "2026-02-01"),
        ("01/02/2026;01/13/2026;02/01/2026 14:30", "2026-02-01"),
        ("2.1.2026;3.1.2026;1.2.2026", "2026-02-01"),
        ("31-Dec-99;13-Jan-26;1-Feb-26", "2026-02-01"),
        ("2 Jan 2026;January 13, 2026;1-Feb-2026", "2026-02-01"),
    ],
)
def test_dates_in_any_spelling_are_ordered(days, latest):
    data = "Day\tCount\tNote\n" + "\n".join(f"{day}\t5\tx" for day in days.split(";"))
    assert rows("SELECT max(day) FROM t", data, "a.tsv") == [[latest]]


def test_what_has_two_readings_is_not_guessed_in_silence():
    data = "Day,Weight,Price\n01/02/2026,1.200,$5\n03/01/2026,2.500,€6\n"
    assert "1.200 is read as 1.2" in result("SELECT sum(weight) FROM t", data).with_heads()
    with pytest.raises(ToolError, match="whether days or months come first"):
        result("SELECT sum(weight) FROM t WHERE day > '2026-01-15'", data)
    with pytest.raises(ToolError, match="several units"):
        result("SELECT sum(price) FROM t", data)


@pytest.mark.parametrize(
    ("more", "total"),
    [
        ("Total,,100", "100"),
        (",,100", "100"),
        ("Subtotal,,100\nE,x,7\nF,x,8\nSubtotal,,15\nGrand total,,115", "115"),
        ("Total SA,x,7", "107"),
        ("E,x,100", "200"),
        ("Total,x,7\nE,x,1", "108"),
        ("Subtotal,,99\nE,x,1", "101"),
        ("Firm,Kind,Sales\nE,x,1\nSource: our own books", "101"),
    ],
)
def test_no_row_is_counted_twice(more, total):
    data = f"Firm,Kind,Sales\nA,x,10\nB,x,20\nC,x,30\nD,x,40\n{more}\n"
    assert rows("SELECT sum(sales) FROM t", data) == [[total]]


def test_a_record_that_only_sounds_like_a_total_is_counted():
    lines = (f"Total knee replacement,{n},2024,{n * n}" for n in range(1, 7))
    found = result("SELECT sum(cost) AS n FROM t", "Surgery,Case,Year,Cost\n" + "\n".join(lines))
    assert found.text == "n\n91"
    assert "are counted: 'Total knee replacement' (6 in all)" in found.with_heads()


@pytest.mark.parametrize("amount", ["2000", "2000.5"])
def test_a_row_of_units_or_an_empty_one_does_not_change_a_table(amount):
    data = f"Id,Town,Sum\n,,$\nA1,Köln,7\n,,\nA2,KÖLN,{amount}\nA3,köln,3\n"
    expected = ["3", f"{float(amount) + 10:g}"]
    assert rows('SELECT count(*), sum("Sum") FROM t GROUP BY town', data) == [expected]


def test_a_sheet_is_cited_by_its_range_and_a_pdf_is_followed_over_its_pages():
    file, lines = io.BytesIO(), [("Branch", "Loans"), *((f"Town {n}", n) for n in range(1, 101))]
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet("Loans")
        for at, line in enumerate(lines):
            sheet.write_row(at + 2, 1, line)
    found = result("SELECT sum(loans) AS n FROM t", file.getvalue(), "a.xlsx")
    assert (found.text, found.cells) == ("n\n5050", "Loans!B3:C103")
    cells = ", ".join(f"[{cell}]" for line in lines[1:] for cell in line)
    pdf = typeset(f"#table(columns: (8cm, 3cm), table.header([Branch], [Loans]), {cells})")
    assert rows("SELECT sum(loans) FROM t", pdf, "a.pdf") == [["5050"]]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DELETE FROM t", "one SELECT"),
        ("SELECT count(*) FROM t; DROP TABLE t", "one SELECT"),
        ("PRAGMA table_info(t)", "one SELECT"),
        ("SELECT 5", "one SELECT"),
        ("SELECT * FROM sqlite_master", "one SELECT"),
        ("SELECT random() FROM t", "not authorized"),
        ("WITH RECURSIVE c(n) AS (SELECT 1 UNION SELECT n + 1 FROM c) SELECT n FROM c", "recurs"),
        ("SELECT date('now') FROM t", "clock"),
        ('SELECT count(*) FROM t WHERE "Regoin" = 1', 'There are "Day", "Region"'),
        ("SELECT sum(region) FROM t", "does not hold numbers"),
        ("SELECT sum(lower(region)) FROM t", "only numbers can be added"),
        ("SELECT sum(amount) * 1.08 FROM t", "1.08 is not from the table"),
        ("SELECT 'see https://example.org' FROM t", "web address"),
        ("SELECT day FROM t WHERE region = 'East'", "No row matches"),
        ("SELECT a.day FROM t a, t b, t c", "over 40 rows"),
        ("SELECT zeroblob(1000000000) FROM t", "too big"),
        ("SELECT sum(amount) FROM orders", "called t"),
        ("SELECT FROM WHERE (", "not SQLite's SQL"),
        ("", "not SQLite's SQL"),
        ("SELECT " + "(" * 400 + "1" + ")" * 400, "not SQLite's SQL"),
    ],
)
def test_a_query_that_cannot_be_trusted_is_refused_with_its_cause(sql, cause):
    with pytest.raises(ToolError, match=cause):
        result(sql)


def test_a_query_that_would_not_end_is_stopped(monkeypatch):
    monkeypatch.setattr(select, "MAX_SECONDS", 0.05)
    with pytest.raises(ToolError, match="took over"):
        result("SELECT count(*) FROM " + ", ".join(f"t t{n}" for n in range(20)))


def test_a_result_is_got_again_from_a_later_version():
    found = result("SELECT sum(amount) AS total FROM t")
    later = page(f"Exported,2026-04-01\n\n{ORDERS}2026-03-02,West,100,012\n")
    assert still_holds(found, page(ORDERS))
    assert not still_holds(found, later)
    assert run_again(found, later).text == "total\n1050.3"
    assert run_again(found, page(ORDERS.replace("Amount", "Weight"))) is None
