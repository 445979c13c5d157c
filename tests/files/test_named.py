import os
import shutil
import sys

import pypdfium2 as pdfium
import pytest

from quoth import Assistant
from quoth.library import Library
from quoth.records import now
from quoth.settings import Settings
from quoth.sources.extract.formats import MAX_TEXT_BYTES, OWN_OUTPUT
from quoth.sources.extract.parsing import parse
from quoth.sources.extract.pool import ParserStoppedError
from quoth.team.reading import WebCollection, open_sources, read_named
from tests.files.samples import BEES, FERRY, IMAGE, drawn, fill, saved, typeset
from tests.support.site import Reply, Site


class Shelf:
    """Opens sources as a new run would, parsing in this process and noting what it parsed."""

    def __init__(self, workspace, folder):
        self.workspace, self.folder = workspace, folder
        self.library = Library(workspace, Settings.load(workspace.root, {}).memory)
        self.busy = False

    async def open(self, *named, how=open_sources, environment=()):
        self.parsed, self.events = [], []
        settings = Settings.load(self.workspace.root, dict(environment)).sources
        async with WebCollection(settings, self.library.snapshots, reuse_after=now()) as web:
            web.parsers.parse = self._parse
            return await how(named or [str(self.folder)], self.library, web, self.events.append)

    async def _parse(self, raw, *_):
        self.parsed.append(raw.url.rpartition("/")[2])
        if self.busy:
            raise ParserStoppedError("It took too long.")
        return parse(raw)


@pytest.fixture
def shelf(workspace, tmp_path):
    folder = fill(tmp_path.resolve() / "my papers", {"bees.md": BEES, "ferry.txt": FERRY})
    shelf = Shelf(workspace, folder)
    yield shelf
    shelf.library.close()


async def texts(collection, query, pages=10):
    return [each.text for each in (await collection.search(query, pages)).snapshots]


async def test_only_what_changed_is_read_again(shelf):
    fill(shelf.folder, {"broken.pdf": "%PDF-1.7 cut short"})
    first = await shelf.open()
    assert [(e.done, e.total) for e in shelf.events] == [(1, 3), (2, 3), (3, 3)]

    began, second = now(), await shelf.open()
    assert (shelf.parsed, shelf.events) == ([], [])
    assert (second.sources, second.skipped) == (first.sources, first.skipped)
    assert "damaged" in second.skipped[0].reason
    (ferry,) = (await second.search("passengers", 1)).snapshots
    assert (ferry.text, ferry.source.private) == (FERRY, True)
    assert ferry.source.retrieved >= began

    (shelf.folder / "bees.md").unlink()
    (shelf.folder / "ferry.txt").write_text(FERRY.replace("240", "250"))  # The same size.
    third = await shelf.open()
    assert shelf.parsed == ["ferry.txt"]
    assert await texts(third, "bees ferry") == [FERRY.replace("240", "250")]


async def test_a_file_that_a_busy_machine_failed_is_tried_again(shelf):
    shelf.busy = True
    assert len((await shelf.open()).skipped) == 2
    shelf.busy = False
    assert len((await shelf.open()).sources) == 2


async def test_a_forgotten_file_is_read_anew_and_a_refused_one_leaves_no_trace(shelf):
    fill(shelf.folder, {"empty.txt": ""})
    await shelf.open()
    shelf.library.forget(str(shelf.folder))
    assert b"papers" not in shelf.workspace.archive.read_bytes()
    assert await texts(await shelf.open(), "bees", 1) == [BEES]


async def test_search_keeps_to_what_was_named_and_counts_copies_once(shelf, tmp_path):
    other = fill(tmp_path.resolve() / "other", {"a.md": "Ferry passengers, ferry passengers."})
    await shelf.open(str(other))
    fill(shelf.folder, {"copy.txt": FERRY})
    collection = await shelf.open()
    assert await texts(collection, 'ferry OR "passengers') == [FERRY, BEES]
    assert await texts(collection, "渡轮") == [BEES, FERRY]
    assert (await collection.read((other / "a.md").as_uri())).snapshots == ()


async def test_urls_join_files_and_a_file_is_found_by_its_url(shelf):
    url = (shelf.folder / "bees.md").as_uri()
    with Site() as site:
        page, missing = f"{site.url}/barrage", f"{site.url}/missing"
        haul = await shelf.open(page, missing, url, how=read_named, environment=site.environment)
    assert [(s.source.url, s.source.private) for s in haul.snapshots] == [
        (page, True),
        (url, True),
    ]
    assert [each.url for each in haul.skipped] == [missing]


async def test_a_file_past_the_limit_is_refused_unread(shelf):
    os.truncate(shelf.folder / "ferry.txt", 100 * MAX_TEXT_BYTES)
    assert (await shelf.open()).skipped[0].reason == "It is over the limit of 10 MB."
    assert shelf.parsed == ["bees.md"]


async def test_a_report_cites_pages_and_no_copy_of_it_comes_back_as_a_source(shelf, tmp_path):
    fill(shelf.folder, {"guide.pdf": typeset(f"{BEES} #pagebreak() {FERRY}"), "old.doc": "x"})
    (shelf.folder / "ferry.txt").unlink()
    async with Assistant(shelf.workspace.root) as assistant:
        topic = "How many passengers does the Marlow ferry carry?"
        result = await assistant.research(topic, sources=[shelf.folder])
        exports = [await assistant.export(result.report, kind) for kind in ("pdf", "docx", "html")]
    assert "guide.pdf) · p. 2" in result.report.read_text(encoding="utf-8")
    assert "Save it as DOCX" in result.report.with_suffix(".json").read_text(encoding="utf-8")

    written = [result.report, *exports, result.notes[0]]
    copies = [
        shutil.copy(path, tmp_path.resolve() / f"{n}{path.suffix}")
        for n, path in enumerate(written)
    ]
    collection = await shelf.open(*map(str, copies))
    assert [each.reason for each in collection.skipped] == [OWN_OUTPUT] * len(written)


async def test_a_partly_scanned_pdf_is_read_and_says_what_was_not(shelf):
    stamp = "BT /F 9 Tf 20 20 Td (Scanned by Acme) Tj ET"
    pdf = pdfium.PdfDocument(typeset(FERRY))
    for scan in (IMAGE, f"{IMAGE} {stamp}"):
        pdf.import_pages(pdfium.PdfDocument(drawn(scan)))
    path = fill(shelf.folder, {"mixed.pdf": saved(pdf)}) / "mixed.pdf"
    for collection in (await shelf.open(), await shelf.open()):
        assert path.as_uri() in collection.sources
        assert "2 of its 3 pages (p. 2, 3)" in collection.skipped[0].reason


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
async def test_a_file_whose_name_is_not_unicode_is_found_by_its_url(shelf):
    name = os.fsdecode(b"caf\xe9 #1 100%.txt")
    url = (fill(shelf.folder, {name: BEES}) / name).as_uri()
    assert (await shelf.open(url, how=read_named)).snapshots[0].text == BEES


async def test_a_partly_scanned_pdf_from_the_web_says_so_too(shelf):
    pdf = pdfium.PdfDocument(typeset(FERRY))
    pdf.import_pages(pdfium.PdfDocument(drawn(IMAGE)))
    reply = Reply(saved(pdf), headers={"Content-Type": "application/pdf"})

    async def search_and_name(named, library, web, emit):
        return await web.search("ferry", 1), await read_named(named, library, web, emit)

    with Site({"/a.pdf": reply}, ["/a.pdf"]) as site:
        url = f"{site.url}/a.pdf"
        hauls = await shelf.open(url, how=search_and_name, environment=site.environment)
    for haul in hauls:
        assert len(haul.snapshots) == 1
        assert [(s.url, "1 of its 2 pages" in s.reason) for s in haul.skipped] == [(url, True)]
    assert shelf.library.snapshots.latest(url).omission == haul.skipped[0].reason


@pytest.mark.parametrize("left", ["", " \n"])
async def test_an_emptied_file_leaves_memory_until_its_text_is_back(shelf, left):
    path, source = shelf.folder / "ferry.txt", (await shelf.open()).sources
    for text, is_found in ((left, False), (FERRY, True)):
        path.write_text(text, encoding="utf-8")
        await shelf.open()
        assert bool(shelf.library.memory.documents(FERRY, [source[path.as_uri()]])) == is_found
