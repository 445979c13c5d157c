"""Spreadsheets, slides, e-books, RTF, e-mail and saved pages, as people save them."""

import io
import plistlib
import zipfile
from datetime import date
from email.message import EmailMessage

import pptx
import pytest
import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from quoth.retrieval.passages import cut
from quoth.sources.errors import UnreadableError
from tests.files.samples import BEES, FERRY, blocks, read, saved, typeset


def passages(data, name):
    return cut(read(data, name).snapshot(f"file:///{name}", name, {}))


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, content in files.items():
            package.writestr(name, content)
    return file.getvalue()


def workbook(**properties):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy"}) as book:
        book.set_properties(properties)
        sheet = book.add_worksheet("Depots")
        sheet.merge_range("B2:F2", "Results (in thousands)")
        sheet.merge_range("B4:B5", "Depot")
        sheet.merge_range("C4:D4", "2025")
        sheet.merge_range("E4:F4", "2026")
        sheet.write_row("C5", ["Revenue", "Costs"] * 2)
        sheet.write_row("B6", ["Leeds", 410, 380, 520, 0.1 + 0.2])
        sheet.write_row("B8", ["Bristol", 290, "1.305,5", 340, 310])
        sheet.write_row("B10", ["Van", "Bought", "Price"])
        sheet.write_row("B11", ["Blue", date(2024, 2, 1)])
        sheet.write_formula("D11", "=2*9000", value=18000)
        book.add_worksheet("Salaries").hide()
        book.get_worksheet_by_name("Salaries").write("A1", "Secret")
    return file.getvalue()


def test_a_workbook_gives_its_tables_with_their_sheet_and_cells():
    results, vans = passages(workbook(), "depots.xlsx")
    assert results.with_heads().split("\n") == [
        *("Results (in thousands)", ""),
        "Depot\t2025 Revenue\t2025 Costs\t2026 Revenue\t2026 Costs",
        "Leeds\t410\t380\t520\t0.3",
        "Bristol\t290\t1.305,5\t340\t310",
    ]
    assert vans.text == "Van\tBought\tPrice\nBlue\t2024-02-01\t18000"
    assert (results.blocks[-1].cells, vans.cells) == ("Depots!B8:F8", "Depots!B10:D11")
    assert results.source.title == "depots.xlsx"


def test_what_a_workbook_does_not_give_is_named():
    with zipfile.ZipFile(io.BytesIO(workbook())) as package:
        files = {name: package.read(name) for name in package.namelist()}
    document = read(zipped({n: data.replace(b"<v>18000</v>", b"") for n, data in files.items()}))
    assert "Secret" not in document.text
    assert "hidden sheets (Salaries)" in document.omission
    assert "formulas have no stored result" in document.omission


def test_an_open_document_spreadsheet_is_read():
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    figure = '<table:table-cell office:value-type="float" office:value="7"/>'
    rows = (word.format("Port") + word.format("Berths"), word.format("Tarn") + figure)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Ports">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    (passage,) = passages(zipped(files), "a.ods")
    assert (passage.text, passage.cells) == ("Port\tBerths\nTarn\t7", "Ports!A1:B2")


@pytest.mark.parametrize(
    "text", ["Port\tBerths\nTarn\t7", "<table><tr><th>Port<th>Berths<tr><td>Tarn<td>7</table>"]
)
def test_an_export_that_only_calls_itself_excel_is_read(text):
    assert read(text, "export.xls").text == "Port\tBerths\nTarn\t7"


def presentation():
    deck = pptx.Presentation()
    for title in ("Ferries", "Scrapped", "Fares will not rise", "Passengers"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    first, hidden, _, last = deck.slides
    first.placeholders[1].text = FERRY
    first.notes_slide.notes_text_frame.text = BEES
    hidden.element.set("show", "0")
    figures = CategoryChartData()
    figures.categories = ["May", "June"]
    figures.add_series("Adults", (310, 420))
    last.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9000, 9000, figures)
    return saved(deck)


def test_a_presentation_is_cited_by_its_slides():
    found = passages(presentation(), "a.pptx")
    assert [(each.page, each.headings, each.text) for each in found] == [
        (1, ("Ferries",), f"{FERRY}\n\n{BEES}"),
        (3, ("Fares will not rise",), "Fares will not rise"),
        (4, ("Passengers",), "\tAdults\nMay\t310\nJune\t420"),
    ]
    assert found[0].source.slides


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
    "text/book.opf": '<package xmlns:dc="dc"><metadata><dc:title>Tides</dc:title>'
    "<dc:creator>Ana Ruiz</dc:creator><dc:date>2019</dc:date></metadata><manifest>"
    '<item id="a" href="a.xhtml"/><item id="z" href="z%20z.xhtml"/></manifest>'
    '<spine><itemref idref="z"/><itemref idref="a"/></spine></package>',
    "text/a.xhtml": f"<html><head><title/></head><body><h1>Bees</h1><p>{BEES}</p></body></html>",
    "text/z z.xhtml": f"<html><body><h1>Ferries</h1><p>{FERRY}</p></body></html>",
}


def test_a_book_is_read_in_its_own_order():
    book = read(zipped(BOOK), "a.epub")
    assert book.text.split("\n\n") == ["Ferries", FERRY, "Bees", BEES]
    assert (book.metadata.title, book.metadata.authors) == ("Tides", ("Ana Ruiz",))


def test_a_book_s_style_sheet_strikes_out_and_raises():
    styled = {
        "css/a.css": ".gone {text-decoration: line-through} .up {vertical-align: super}",
        "text/a.xhtml": '<html><head><link href="../css/a.css" rel="stylesheet"/></head><body>'
        '<p>Pay <span class="gone">£40</span>£55 for 10<span class="up">6</span> bees.</p>',
    }
    assert read(zipped(BOOK | styled), "a.epub").text.endswith("Pay £55 for 10^6 bees.")


def test_rich_text_keeps_powers_bullets_and_cells_of_several_lines():
    rtf = (
        r"{\rtf1{\listtext\u61623?\tab}Give 10{\super 6} units on the 2{\super nd}.\par"
        r"\trowd\intbl Port\cell Berths\cell\row\intbl Tarn\par\intbl Bay\cell 7\cell\row}"
    )
    assert blocks(read(rtf, "a.rtf")) == [
        ("item", "Give 10^6 units on the 2nd."),
        ("row", "Port\tBerths"),
        ("row", "Tarn Bay\t7"),
    ]


def test_rich_text_keeps_its_letters_and_tables_and_loses_what_is_struck_out():
    rtf = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}The caf\'e9 asks \u8364?{\strike 40}55."
        r"\par Tenants may \strike not \strike0 keep {\deleted\revauthdel1 no }hens.\par"
        r"\trowd\cellx1\cellx2 Port\cell Berths\cell\row\trowd Tarn\cell 7\cell\row}"
    )
    assert blocks(read(rtf, "a.rtf")) == [
        ("paragraph", "The café asks €55."),
        ("paragraph", "Tenants may keep hens."),
        ("row", "Port\tBerths"),
        ("row", "Tarn\t7"),
    ]


def message():
    mail = EmailMessage()
    mail["From"], mail["To"] = "Owen Åberg <owen@example.org>", "ines@example.org"
    mail["Subject"], mail["Date"] = "Dinner at the café", "Mon, 14 Dec 2026 09:00:00 +0000"
    mail.set_content("Dinner is €1,250 for the whole group.", cte="quoted-printable")
    return mail


def test_a_message_is_decoded_and_says_who_sent_it_and_when():
    document = read(message().as_bytes(), "a.eml")
    assert document.text.endswith("Dinner is €1,250 for the whole group.")
    assert (document.metadata.title, document.metadata.authors, document.metadata.published) == (
        *("Dinner at the café", ("Owen Åberg",), date(2026, 12, 14)),
    )


@pytest.mark.parametrize("ending", [b"\r\n", b"\r", b"  \n"])
def test_a_message_reads_the_same_whatever_ends_its_lines(ending):
    lines = (b"Content-Transfer-Encoding: quoted-printable", b"", b"It is =E2=82=", b"=AC1,250.")
    data = ending.join(lines).replace(b"\n  \n", b"\n\n")
    assert read(data, "a.eml").text == "It is €1,250."


def test_a_malformed_address_does_not_cost_the_message():
    assert read(f'To: "\nSubject: Ferries\n\n{FERRY}', "a.eml").text.endswith(FERRY)


def test_attachments_are_read_and_a_broken_one_costs_only_itself():
    mail = message()
    files = {"broken.pdf": typeset(BEES)[:900], "fares.pdf": typeset(FERRY), "q3.xlsx": workbook()}
    for name, data in files.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    mail.add_attachment(message())

    _, fares, results, _, forwarded = passages(mail.as_bytes(), "a.eml")

    assert (fares.headings, fares.text) == (("fares.pdf",), FERRY)
    assert (results.headings, results.cells) == (("q3.xlsx", "Depots"), "Depots!B2:F8")
    assert "€1,250" in forwarded.text
    assert "broken.pdf: It is a damaged" in read(mail.as_bytes(), "a.eml").omission


def test_a_page_that_a_browser_saved_in_one_file_is_read():
    page, address = f"<html><title>Ferries</title><p>{FERRY} Café.", "https://bay.example/a"
    mhtml = EmailMessage()
    mhtml["From"] = "<Saved by Blink>"
    mhtml.add_related(
        page, "html", cte="quoted-printable", headers=[f"Content-Location: {address}"]
    )
    archive = {"WebMainResource": {"WebResourceData": page.encode(), "WebResourceURL": address}}
    for data in (mhtml.as_bytes(), plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)):
        document = read(data, "saved")
        assert (document.metadata.title, document.text) == ("Ferries", f"{FERRY} Café.")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: workbook()[:2000], "damaged or incomplete"),
        (lambda: workbook(author="Quoth"), "never evidence"),
        (lambda: zipped({"xl/workbook.xml": "<a"}), "damaged spreadsheet"),
        (lambda: zipped({"ppt/presentation.xml": "<a"}), "damaged or incomplete presentation"),
        (lambda: zipped({"photos/a.txt": "Hello"}), "not in a format"),
        (lambda: zipped(BOOK | {"text/book.opf": "<a"}), "damaged or incomplete e-book"),
        (lambda: zipped(BOOK | {"META-INF/encryption.xml": "text/a.xhtml"}), "locked"),
        (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"), "a password"),
        (lambda: '<?xml version="1.0"?>\n<Workbook xmlns="x"><Table>', "old XML format"),
        (lambda: r"{\rtf1 It was cut o", "damaged or incomplete RTF"),
        (lambda: "MIME-Version: 1.0\nContent-Type: multipart/encrypted\n\n", "encrypted"),
    ],
)
def test_a_refusal_gives_the_true_reason(make, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(make())
