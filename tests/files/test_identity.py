"""Each source says what it is, whose it is and of when."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from quoth.library.archive import Archive
from quoth.library.memory.entries import passage_of
from quoth.retrieval.passages import cut
from tests.files.samples import FERRY, read, typeset

STORED = Path(__file__).parents[1] / "fixtures" / "workspace-0.1"
COVER = """
#set document(title: "0001-26-000004")
#align(center)[
= FORM 10-K
ANNUAL REPORT UNDER THE SECURITIES ACT

For the fiscal year ended June 30, 2025

MARLOW FERRIES, INC.
]
"""


def snapshot(data, url):
    return read(data, url.rpartition("/")[2]).snapshot(url, url.rpartition("/")[2], {})


def test_a_report_is_named_by_its_cover_and_so_is_each_passage():
    report = snapshot(typeset(f"{COVER} #pagebreak() {FERRY}"), "https://10.0.0.7/d?id=7")
    name = "MARLOW FERRIES, INC. annual report (Form 10-K) · fiscal year ended June 30, 2025"
    assert (report.source.identity, report.source.dated) == (name, date(2025, 6, 30))
    assert cut(report)[-1].place.startswith(name)


@pytest.mark.parametrize(
    ("path", "text", "identity"),
    [
        ("leases/cedar-court.md", "# Tenancy\n\nPets.", "Tenancy · cedar court · leases"),
        ("Acme/2024/terms.md", "# Terms\n\nPay.", "Terms · 2024 · Acme"),
        ("fees/fees.md", "---\ndate: 2026-09-01\n---\n# Fees\n\nPay.", "Fees · 2026-09-01"),
        ("fees/fees.md", "# Fees\n\nPublished 2014\n\nPay.", "Fees · 2014"),
        ("fees/fees.md", "# Fees\n\n3 March 2021\n\nPay.", "Fees · 2021-03-03"),
        ("fees/fees.md", "# Fees\n\nAcme Ltd raised them on 3 March 2021.", "Fees"),
        ("fees/fees.md", "# Fees\n\n01/02/2024\n\nPay.", "Fees"),
        ("Daily/2026-03-09.md", "# Meeting\n\nWe met.", "Meeting · 2026-03-09 · Daily"),
        ("0123456789abcdef/fees.md", "# Fees\n\nPay.", "Fees"),
    ],
)
def test_a_file_is_known_by_its_opening_its_name_and_its_folder(path, text, identity):
    assert snapshot(text, f"file:///data/{path}").source.identity == identity


@pytest.mark.parametrize(
    ("head", "identity"),
    [
        ("", "Tides · bay.example"),
        ('<meta property="og:site_name" content="Bay Post">', "Tides · Bay Post"),
        ('<meta name="date" content="2020-02-03">', "Tides · bay.example · 2020-02-03"),
    ],
)
def test_a_page_is_known_by_its_publisher_and_date(head, identity):
    page = f"<html><title>Tides</title>{head}<p>{FERRY}"
    assert snapshot(page, "https://www.bay.example/a").source.identity == identity


def test_a_source_that_format_1_stored_gets_its_identity_and_its_heads(workspace):
    shutil.copytree(STORED, workspace.root)
    lines = ["For the year ended June 30, 2025", "MARLOW, INC.", "Port\tShips", "Tarn\t7"]
    text = "\n".join(lines)
    spans = [(text.index(line), text.index(line) + len(line)) for line in lines]
    blocks = [["row" if "\t" in text[a:b] else "paragraph", a, b, 0] for a, b in spans]
    url, when = "file:///data/2025.pdf", "2026-01-01T00:00:00.000000+00:00"
    source = json.dumps({"id": "old", "url": url, "title": "FORM 10-K"})
    body = json.dumps({"text": text, "blocks": blocks, "page_starts": [0]})
    row = json.dumps({"headings": [], "blocks": [["row", 0, 6, 0]], "page": 1})
    with closing(sqlite3.connect(workspace.archive)) as old, old:
        stored = ("old", url, when, when, source, body)
        old.execute("INSERT INTO sources VALUES (?, ?, ?, ?, 1, ?, ?)", stored)
        entry = old.execute(
            "INSERT INTO entries (source, url, start, wanted, place, text, structure) "
            "VALUES ('old', ?, ?, 1, 'FORM 10-K', ?, ?)",
            (url, spans[-1][0], lines[-1], row),
        ).lastrowid
        old.execute("INSERT INTO entry_terms (rowid, terms) VALUES (?, 'tarn 7')", (entry,))

    with closing(Archive(workspace)) as archive:
        (found,) = archive.rows(
            """SELECT sources.source, retrieved, start, text, structure FROM entry_terms
            JOIN entries ON entries.id = entry_terms.rowid JOIN sources ON sources.id = 'old'
            WHERE entry_terms MATCH 'marlow ship tarn 2025'"""
        )
    passage = passage_of(found)
    assert passage.place.startswith("FORM 10-K · MARLOW, INC. · year ended June 30, 2025")
    assert passage.with_heads().endswith("Port\tShips\nTarn\t7")
