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
