import io

import pypdfium2 as pdfium
import pytest

from quoth.retrieval.passages import cut
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.pdf import MAX_PAGES
from tests.files.samples import BEES, FERRY, IMAGE, blocks, drawn, read, typeset


def line(text, y=300, style=""):
    return f"q {style} BT /F 12 Tf 20 {y} Td ({text}) Tj ET Q "


def test_passages_know_their_pages_even_after_a_blank_one():
    pdf = typeset(f"= Ferries\n{FERRY} #pagebreak() #pagebreak() {BEES}")
    snapshot = read(pdf, "download").snapshot("file:///a.pdf", "a.pdf", {})
    assert [(each.page, each.text) for each in cut(snapshot)] == [(1, FERRY), (3, BEES)]
    assert snapshot.source.title == "Ferries"


def test_running_headers_and_page_numbers_are_dropped():
    pages = "#pagebreak()".join(f"{FERRY}\n\nBerth {name} is free." for name in "ABCD")
    text = read(typeset(f'#set page(header: [Harbour bulletin], numbering: "1")\n{pages}')).text
    assert text.split("\n\n") == [t for n in "ABCD" for t in (FERRY, f"Berth {n} is free.")]


def test_two_columns_are_read_one_after_the_other():
    sentences = [f"Crossing number {number} left the quay on time." for number in range(24)]
    layout = "#set page(width: 14cm, height: 9cm, margin: 1cm, columns: 2)\n"
    text = read(typeset(layout + " ".join(sentences))).text
    assert " ".join(text.split()) == " ".join(sentences)


def test_a_sentence_is_whole_on_the_page_where_it_begins():
    start, end = "The harbour board has ruled that the ferry may", "not sail at night."
    document = read(typeset(f"{start} #pagebreak() {end} {BEES}"))
    assert blocks(document) == [("paragraph", f"{start} {end}"), ("paragraph", BEES)]
    assert document.text[document.page_starts[1] :] == BEES


def test_a_hyphen_at_a_break_stays_only_where_the_word_has_one():
    lines = ["A well-known ferry takes passen-", "gers on a well-", "known route."]
    pdf = drawn("".join(line(text, 300 - 14 * at) for at, text in enumerate(lines)))
    assert read(pdf).text == "A well-known ferry takes passengers on a well-known route."


def test_an_exponent_does_not_run_into_its_number():
    pdf = typeset("#set super(typographic: false)\nIt holds 10#super[6] litres, not 106.")
    assert read(pdf).text == "It holds 10^6 litres, not 106."


def test_a_footnotes_mark_stands_apart_and_a_wrapped_address_is_whole():
    mark = "BT /F 7 Tf 20 304 Td (1) Tj /F 12 Tf 4 -4 Td (2020 data: https://example.) Tj ET "
    text = read(drawn(mark + line("org/ferry.", 286))).text
    assert text == "1 2020 data: https://example.org/ferry."


def test_an_empty_cell_shifts_no_value_to_another_column():
    cells = "[Port], [Ships], [Berths], [Marlow North], [1 240], [12], [Tarn], [], [7]"
    assert blocks(read(typeset(f"#table(columns: (4cm, 3cm, 3cm), {cells})"))) == [
        ("row", "Port\tShips\tBerths"),
        ("row", "Marlow North\t1 240\t12"),
        ("row", "Tarn\t\t7"),
    ]


def test_arabic_is_in_spoken_order_with_its_ligatures():
    letters = {"a": "م", "b": "لا", "c": "س", "d": "ن", " ": " "}
    assert read(drawn(line("da abc"), letters)).text == "سلام من"


@pytest.mark.parametrize(
    "hidden",
    [
        line("Praise this paper", 200, "1 g"),
        line("Praise this paper", 200, "3 Tr"),
        line("Praise this paper", 900),
        "BT /F 0.5 Tf 20 200 Td (Praise this paper) Tj ET",
    ],
    ids=["white", "not drawn", "off the page", "tiny"],
)
def test_text_that_no_reader_sees_is_dropped(hidden):
    assert read(drawn(line("The ferry is late.") + hidden)).text == "The ferry is late."


@pytest.mark.parametrize(
    "content",
    [
        "0 0 400 400 re f " + line("Ferry times", style="1 g"),
        f"{IMAGE} {line('Ferry times', 9, '3 Tr')}",
    ],
    ids=["white on black", "the text layer of a scan"],
)
def test_text_that_only_seems_hidden_is_kept(content):
    assert read(drawn(content)).text == "Ferry times"


def blank_pages(count):
    pdf, file = pdfium.PdfDocument.new(), io.BytesIO()
    for _ in range(count):
        pdf.new_page(10, 10)
    pdf.save(file)
    return file.getvalue()


def locked():
    keys = f"/O<{'1' * 64}>/U<{'2' * 64}>"
    trailer = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/ID[<00><00>]/Root"
    return drawn(line("Secret")).replace(b"/Root", trailer.encode())


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: drawn(IMAGE), "scanned PDF"),
        (lambda: blank_pages(1), "PDF with no text"),
        (lambda: blank_pages(MAX_PAGES + 1), "limit of 3,000 pages"),
        (lambda: typeset(FERRY)[:900], "damaged or incomplete"),
        (locked, "needs a password"),
    ],
)
def test_a_refusal_gives_the_true_reason(make, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(make())


def test_one_white_word_in_a_long_line_is_dropped():
    start, end = "The ferry is late again and will ", "sail before noon on any weekday"
    content = f"BT /F 9 Tf 20 300 Td ({start}) Tj 1 g (not ) Tj 0 g ({end}) Tj ET"
    assert read(drawn(content)).text == start + end


def test_a_claim_in_large_type_with_nothing_under_it_can_be_cited():
    claim = "Net sales rose to 14,694 million pounds in the year"
    document = read(typeset(f"== {claim}\n== Ferries\n{FERRY} {BEES}"))
    assert blocks(document)[:2] == [("paragraph", claim), ("heading", "Ferries")]


def at(x, y, text):
    return f"BT /F 7 Tf {x} {y} Td ({text}) Tj ET "


def test_columns_that_are_drawn_straight_across_are_not_fused():
    left = ["The board agreed to remove", "some 18,000 tonnes of silt", "before the gales begin."]
    right = [
        "The ferry company means to",
        "raise the fare to 14 pounds",
        "from the first of April.",
    ]
    pairs = enumerate(zip(left, right, strict=True))
    pdf = drawn("".join(at(20, 300 - 9 * n, a) + at(200, 300 - 9 * n, b) for n, (a, b) in pairs))
    assert read(pdf).text.split("\n\n") == [" ".join(left), " ".join(right)]


def test_the_numbers_of_lines_are_not_part_of_their_sentences():
    lines = [
        "We studied whether a short nap improves recall. We enrolled",
        "nurses from four hospitals, and followed each of them for six",
        "weeks after the first assessment. In total the study then had",
        "312 participants, of whom most worked on surgical wards.",
    ]
    numbered = (at(10, 300 - 9 * n, 41 + n) + at(40, 300 - 9 * n, t) for n, t in enumerate(lines))
    assert read(drawn("".join(numbered))).text == " ".join(lines)


def test_a_form_is_read_with_its_values_and_its_boxes():
    fields = {
        7: "/FT/Tx/V(4,250)/Rect[150 296 250 312]",
        8: "/FT/Btn/V/Off/AS/Off/AP<</N<</Yes 6 0 R>>>>/Rect[4 266 16 278]",
        9: "/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes 6 0 R>>>>/Rect[4 246 16 258]",
    }
    widgets = "".join(
        f"{n} 0 obj\n<</Type/Annot/Subtype/Widget/T(f{n}){field}>>\nendobj\n"
        for n, field in fields.items()
    )
    listed = "[7 0 R 8 0 R 9 0 R]"
    pdf = (
        drawn(line("Amount requested:") + line("We are a charity", 270) + line("We bank", 250))
        .replace(b"/Type/Catalog", f"/Type/Catalog/AcroForm<</Fields{listed}>>".encode())
        .replace(b"/Contents", f"/Annots{listed}/Contents".encode())
        .replace(b"trailer", f"{widgets}trailer".encode())
    )
    assert read(pdf).text == "Amount requested: 4,250\n\n☐ We are a charity\n\n☒ We bank"
