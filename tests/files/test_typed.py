import csv
import io
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.sources.errors import UnreadableError
from tests.files.samples import FERRY, blocks, read

SAMPLES = {
    "a.md": "---\ntitle: Harbour\n---\n# Fees\n\nThe café is open\nall year.\n\n- Boats pay €12.\n",
    "a.txt": "Fees\n====\n\nThe café on the quay is open\nall year.\n\n- Boats pay €12.\n",
    "a.csv": 'port,fee,note\nMarlow,12.5,"Deep, sheltered"\nZürich,3,Café on the quay\n',
}
SAVINGS = {
    "with a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "padded with a NUL": lambda text: text.replace("open", "open\0").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "coloured": lambda text: text.replace("Deep", "\x1b[32mDeep\x1b[0m").encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_reads_the_same_however_it_was_saved(name, saving):
    assert read(SAVINGS[saving](SAMPLES[name]), name.upper()) == read(SAMPLES[name], name)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_wrapped_lines_are_joined_and_markup_is_not_text(name):
    heading, paragraph, item = blocks(read(SAMPLES[name], name))
    assert (heading, item) == (("heading", "Fees"), ("item", "Boats pay €12."))
    assert paragraph[1].endswith("is open all year.")


def test_a_deep_outline_loses_nothing():
    outline = "".join(f"{'  ' * depth}- Level {depth}\n" for depth in range(15))
    assert read(f"{outline}\n{FERRY}", "a.md").text.endswith(f"Level 14\n\n{FERRY}")


def test_front_matter_describes_the_source_and_comments_are_dropped():
    document = read(f"---\nTitle: 'Guide'\ndate: 2024-03-04\n---\n<!-- Draft -->\n{FERRY}", "a.md")
    assert (document.metadata.title, document.metadata.published) == ("Guide", date(2024, 3, 4))
    assert document.text == FERRY


@pytest.mark.parametrize(
    "table",
    ["port;fee\nTarn;1.234,5\n", "port\tfee\nTarn\t1.234,5\n", "sep=|\nport|fee\nTarn|1.234,5\n"],
)
def test_values_stay_as_written_whatever_separates_them(table):
    assert blocks(read(table, "a.csv")) == [("row", "port\tfee"), ("row", "Tarn\t1.234,5")]


def test_a_title_above_a_table_is_not_its_header():
    found = blocks(read("Harbour fees,\n,\nport,fee\nTarn,7\n", "a.csv"))
    assert found == [("paragraph", "Harbour fees"), ("row", "port\tfee"), ("row", "Tarn\t7")]


def test_a_table_that_opens_with_figures_has_no_heads():
    rows = "".join(f"Port {number},{number}.5,7\n" for number in range(5))
    assert not any(block.head for block in read(rows, "a.csv").blocks)


CELL = st.text('ab1,;"é', min_size=1, max_size=5).map("x{}".format)


@given(st.lists(st.lists(CELL, min_size=3, max_size=3), max_size=5), st.sampled_from(",;\t"))
def test_a_table_survives_a_spreadsheets_export(rows, delimiter):
    rows, file = [["port", "fee", "note"], *rows], io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    text = read(file.getvalue().encode("utf-8-sig"), "a.csv").text
    assert [line.split("\t") for line in text.split("\n")] == rows


@given(
    st.text('-=#*>`|"<,;: \t\n\x0c\x1c\x85\u2028a1é', max_size=60), st.sampled_from(list(SAMPLES))
)
def test_any_text_is_read_or_refused(text, name):
    with suppress(UnreadableError):
        assert all(words.strip() for _, words in blocks(read(text, name)))


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        ('port,note\nTarn,"never closed\nMarlow,fine\n', "a.csv", "quotation mark"),
        (">" * 200 + " Deep", "a.md", "nested over 100 deep"),
        pytest.param("- a\n" * 100_001, "a.md", "limit of 100,000 lines", id="long"),
        ("# Notes\n\n<!-- Quoth writes this page again -->\n", "a.md", "never evidence"),
        ("", "a.txt", "empty"),
        (" \n\n", "a.md", "no text"),
        (bytes(range(256)) * 4, "a.txt", "not text"),
        (b"GIF89a", "a.txt", "not in a format"),
        (b"\x89PNG\r\n", "a.txt", "damaged or incomplete picture"),
    ],
)
def test_a_refusal_gives_the_true_reason(data, name, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(data, name)


NOTE = """---
aliases:
  - Project Kestrel
status: cancelled
phone: 0555 0100
owner: "[[Tom Reed]]"
---
The boiler in the [[Buildings/North|north wing]] goes in ==August==, ~~not~~ for good. ^plan1

%% The installer overcharges.

By a third. %%

> [!warning] Asbestos

- [ ] The landlord has approved.
- [x] Type `%%d%%` and `[[1]]`.
"""


def test_a_note_from_a_vault_keeps_its_properties_and_loses_its_comments():
    document = read(NOTE, "Boiler.md")
    assert [text for _, text in blocks(document)] == [
        *("aliases: Project Kestrel", "status: cancelled", "phone: 0555 0100", "owner: Tom Reed"),
        "The boiler in the north wing goes in August, for good.",
        "Asbestos",
        "☐ The landlord has approved.",
        "☒ Type %%d%% and [[1]].",
    ]
    source = document.snapshot("file:///Boiler.md", "Boiler.md", {}).source
    assert source.identity == "Boiler.md · Project Kestrel"


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("\n  - Ana Ruiz\n  - Li Wen", ("Ana Ruiz", "Li Wen")),
        ("[Ana Ruiz, Li Wen]", ("Ana Ruiz", "Li Wen")),
        ("\n  - name: Ana Ruiz\n    email: ana@example.org", ("Ana Ruiz",)),
        ("Ana Ruiz, Li Wen, and Bo Strand", ("Ana Ruiz", "Li Wen", "Bo Strand")),
        ("Ruiz, Ana; van der Berg, Li Wen", ("Ruiz, Ana", "van der Berg, Li Wen")),
        ("van der Berg, Li Wen", ("van der Berg, Li Wen",)),
        ("Food and Agriculture Council", ("Food and Agriculture Council",)),
    ],
)
def test_each_author_is_apart(written, authors):
    assert read(f"---\nauthor: {written}\n---\n{FERRY}", "a.md").metadata.authors == authors
