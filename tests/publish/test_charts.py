"""A chart shows checked cells and nothing else, in every format."""

import base64
import re

import docx
import pypdfium2
import pytest

from quoth.document.blocks import Table, leaves_of, revised
from quoth.document.markdown import as_text
from quoth.document.reader.drafts import parse_draft
from quoth.document.sentence import Verdict
from quoth.prompts import show_draft
from quoth.publish import export, publish
from quoth.publish.charts import chart_of
from quoth.publish.compose import compose
from quoth.publish.reader import read_document
from tests.support.reports import report

BARS = """Sales rose [E1].
<!-- bar chart -->
| Firm | Sales | Profit | Margin | Seat |
|---|---|---|---|---|
| $Marlow$ <b> | $1.2 billion | $999m | 8% | Leeds [E1] |
| Coastal | $950m | ($20m) | 2–3% | Hull [E2] |
| 青屿 | $40m | $4m | 10% | Qingyu [E2] |
"""


def checked(markdown):
    """Every cell passes, unless it has 999."""

    def judged(it):
        verdict = Verdict.UNCONFIRMED if "999" in it.text else Verdict.SUPPORTED
        cited = it.evidence or ("E1",)
        return [it if it.kind == "wording" else it.changed(evidence=cited, verdict=verdict)]

    return report(*revised(parse_draft(markdown), judged))


def chart_in(document):
    [table] = (it for it in leaves_of(document.blocks) if isinstance(it, Table))
    return chart_of(table, document)


def figures(chart):
    return [
        {it.name: [p and p.value for p in it.points] for it in own} for own in chart.plot.panels
    ]


def test_only_checked_figures_are_drawn_and_only_like_units_share_a_scale():
    chart = chart_in(compose(checked(BARS)))
    assert figures(chart) == [
        {"Sales": [1.2e9, 950e6, 40e6], "Profit": [None, -20e6, 4e6]},
        {"Margin": [8, None, 10]},
    ]
    drawn = set(re.findall(r"<!-- (.*?) -->", chart.picture("svg").decode()))
    cells = {"$1.2 billion", "$950m", "$40m", "($20m)", "$4m", "8%", "10%"}
    assert {text for text in drawn if re.search(r"\d", text)} == cells
    assert "$Marlow$ &lt;b&gt;" in drawn
    assert [it.citations for it in chart.sources] == [(), (1,)]


@pytest.mark.parametrize(
    ("table", "places"),
    [
        ("Year | Sales\n-|-\nFY2024 | 5\nFY2020 | 4\nFY2019 | 3", (2024, 2020, 2019)),
        ("Sales | 2024 | 2020 | 2019\n-|-|-|-\nMarlow | 5 | 4 | 3", (2024, 2020, 2019)),
        ("Dose | Effect\n-|-\n5 mg | 5\n10 mg | 4\n40 mg | 3", (5, 10, 40)),
        ("Term | Sales\n-|-\nQ3 2024 | 5\nQ4 2024 | 4\nQ1 2025 | 3", (0, 1, 2)),
    ],
)
def test_a_line_keeps_true_distances(table, places):
    chart = chart_in(compose(checked(f"<!-- Line chart -->\n\n{table}")))
    assert chart.plot.places == places
    assert [point.value for point in chart.plot.series[0].points] == [5, 4, 3]
    assert chart.picture("png").startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "markdown",
    [
        BARS.replace("<!-- bar chart -->", ""),
        "<!-- bar chart -->\nA | B\n-|-\nx | yes\ny | no",
        "<!-- bar chart -->\nA | B\n-|-\nx | 5 mg\ny | 2 g",
        "<!-- bar chart -->\nA | B\n-|-\nx | 5\ny | 999",
        "<!-- bar chart -->\nA | B\n-|-\nx 999 | 5\ny 999 | 6",
        "<!-- bar chart -->\nA | B\n-|-\nx\U00013000\U0010fffd | 5\ny | 6",
    ],
)
def test_what_cannot_be_drawn_truly_stays_a_table(markdown):
    assert chart_in(compose(checked(markdown))) is None


def test_every_format_has_the_chart_and_an_edited_cell_leaves_it(tmp_path):
    path = tmp_path / "r.md"
    publish(checked(BARS), path, ["pdf", "docx"])
    markdown = path.read_text(encoding="utf-8")
    assert "\n\n<!-- bar chart -->\n\n| Firm |" in markdown
    assert "chart" not in as_text(checked(BARS).body)
    assert "<!-- bar chart -->" in show_draft(checked(BARS).body)
    [picture] = docx.Document(path.with_suffix(".docx")).inline_shapes
    assert picture._inline.docPr.get("descr") == "Sales · Profit · Margin · Firm"
    page = pypdfium2.PdfDocument(path.with_suffix(".pdf"))[0]
    assert "Sources: Orrin tidal barrage" in page.get_textpage().get_text_range()

    path.write_text(markdown.replace("$950m", "$590m"), encoding="utf-8")
    assert figures(chart_in(read_document(path)))[0]["Sales"] == [1.2e9, None, 40e6]
    html = export(path, "html").read_text(encoding="utf-8")
    svg = base64.b64decode(re.search(r"svg\+xml;base64,([^\"]+)", html)[1]).decode()
    assert "<!-- $40m -->" in svg
    assert "<!-- $590m -->" not in svg
