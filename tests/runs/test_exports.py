"""An export gives away nothing private, and takes the place of nobody's work."""

import zipfile

import pypdfium2
import pytest

from quoth.errors import UsageError
from quoth.publish import FORMATS, STYLED, export

SHOWN = "The harbour office will move to the east quay in March"
SECRET = "because Zephyrine Oake was dismissed"
FILLER = "Who buys the biscuits? Who pours the lemonade? Who sweeps up after the party? " * 4
MEMO = f"""# Office move

{SHOWN} {SECRET}. Is Quillon to be told?
{FILLER}
"""
OLD_PAGE = '<meta name="generator" content="Quoth"><p>An older page.'
TABLE = "| Office | Month |\n|---|---|\n| Harbour | March[^1] |\n\n"
TOPIC = "When will the harbour office move to the east quay?"


def contents(path):
    """Return all that can be got out of the file."""
    if path.suffix in (".docx", ".xlsx"):
        with zipfile.ZipFile(path) as package:
            return "".join(package.read(name).decode("latin-1") for name in package.namelist())
    pages = pypdfium2.PdfDocument(path) if path.suffix == ".pdf" else ()
    text = " ".join(page.get_textpage().get_text_range() for page in pages)
    return " ".join(text.split()) + path.read_bytes().decode("latin-1")


def with_table(markdown):
    """A spreadsheet needs one."""
    return markdown.replace("## Sources", f"{TABLE}## Sources")


@pytest.fixture
async def report(assistant, tmp_path):
    (folder := tmp_path / "confidential").mkdir()
    (folder / "memo.md").write_text(MEMO)
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7\n\0\0")
    return (await assistant.research(TOPIC, sources=folder, formats=["docx"])).report


async def test_an_export_holds_only_the_quotes_that_the_markdown_holds(report):
    text = report.read_text()
    assert SECRET in text and "confidential/broken.pdf" in text and "Quillon" not in text
    for suffix in (".html", ".docx"):
        beside = contents(report.with_suffix(suffix))
        assert SECRET in beside and "Quillon" not in beside and "confidential" not in beside
    report.write_text(with_table(text.replace(f" {SECRET}.", "")))

    for format in FORMATS:
        held = contents(export(report, format))

        assert "Office move" in held and (SHOWN in held or format not in STYLED), format
        assert [word for word in ("Zephyrine", "Quillon", "confidential") if word in held] == []


async def test_an_updates_warning_names_a_file_without_its_path(assistant, report, tmp_path):
    (tmp_path / "confidential/memo.md").unlink()

    result = await assistant.update(report)

    page = contents(report.with_suffix(".html"))
    assert result.alerts and "memo.md" in page and "confidential" not in page


async def test_a_name_that_was_cut_from_the_footnotes_stays_out(report):
    report.write_text(with_table(report.read_text().replace("Office move", "A memo")))

    for format in FORMATS:
        held = contents(export(report, format))
        assert "A memo" in held and "Office move" not in held, format


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_replaces_only_its_own_unchanged_work(tmp_path, format):
    table = "| Tide | Metres |\n|---|---|\n| High | 3 |"
    paper, suffix = tmp_path / "paper.md", FORMATS[format].suffix
    paper.write_text(f"# Tides\n\nThey [rise](https://example.org/).\n\n{table}")
    (own := paper.with_suffix(suffix)).write_text("My own work.")

    second = export(paper, format)
    assert second == tmp_path / f"paper (2){suffix}" == export(paper, format)
    second.write_bytes(edited := second.read_bytes() + b"\n")

    assert export(paper, format) == tmp_path / f"paper (3){suffix}"
    with pytest.raises(UsageError, match="would overwrite"):
        export(paper, format, own)
    assert (own.read_text(), second.read_bytes()) == ("My own work.", edited)


async def test_an_update_leaves_the_files_that_the_user_changed(assistant, report, tmp_path):
    changed = [report.with_suffix(suffix) for suffix in (".docx", ".html")]
    for path in changed:
        path.write_bytes(path.read_bytes() + b" ")
    before = [path.read_bytes() for path in changed]
    (tmp_path / "confidential/memo.md").write_text(MEMO.replace("March", "April"))

    await assistant.update(report)

    assert [path.read_bytes() for path in changed] == before
    assert all("April" in contents(path.with_stem(f"{path.stem} (2)")) for path in changed)


async def test_a_page_from_before_seals_is_kept_and_makes_way(assistant, report, tmp_path):
    (page := report.with_suffix(".html")).write_text(OLD_PAGE)
    (tmp_path / "confidential/memo.md").write_text(MEMO.replace("March", "April"))

    await assistant.update(report)

    assert "April" in page.read_text()
    assert page.with_stem(f"{page.stem} (2)").read_text() == OLD_PAGE
