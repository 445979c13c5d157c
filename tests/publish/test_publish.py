import json
from datetime import date, timedelta

import docx
import lxml.etree
import lxml.html
import pypdfium2
import pytest
import typst

from quoth.document.excerpts import excerpts
from quoth.document.report import Change
from quoth.document.sentence import Verdict
from quoth.errors import QuothError, UsageError
from quoth.labels import languages
from quoth.publish import check_formats, export, pdf, publish
from quoth.publish.compose import compose
from quoth.publish.markdown import to_markdown
from quoth.publish.reader import read_markdown
from quoth.publish.record import load_record
from quoth.records.documents import Skipped
from tests.support.reports import (
    CHINESE,
    CREATED,
    ENGLISH,
    EVIDENCE,
    claim,
    evidence,
    paragraph,
    report,
    source,
)

READABLE = [".md", ".html", ".pdf", ".docx"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tides.md"


def word_footnotes(path):
    parts = docx.Document(path).part.package.iter_parts()
    return lxml.etree.fromstring(next(it.blob for it in parts if "footnotes" in it.partname))


def shown(path):
    """Return the text that a reader of the file sees, without its spaces."""
    match path.suffix:
        case ".html":
            text = lxml.html.parse(path).find(".//main").text_content()
        case ".pdf":
            text = "".join(it.get_textpage().get_text_range() for it in pypdfium2.PdfDocument(path))
        case ".docx":
            parts = docx.Document(path).element, word_footnotes(path)
            text = "".join(run for part in parts for run in part.xpath("//text()"))
        case _:
            text = path.read_text("utf-8")
    return "".join(text.split())


def missing(path, *texts):
    text = shown(path)
    return [it for it in texts if it.replace(" ", "") not in text]


def published(written, path, suffix):
    publish(written, path, [suffix])
    return path.with_suffix(suffix)


def test_a_report_is_markdown_a_record_and_html(path):
    publish(ENGLISH, path)
    assert {it.name for it in path.parent.iterdir()} == {"tides.md", "tides.json", "tides.html"}
    assert (
        "[^4]: [Fish passage through slow turbines](https://letters.example/page) · "
        "**RETRACTED** · published 2019 · retrieved 2026-03-14\n"
    ) in path.read_text("utf-8")


def test_the_record_has_the_promised_shape_and_loads_back(path):
    record = json.loads(published(ENGLISH, path, ".json").read_bytes())
    assert record["topic"] == ENGLISH.topic
    assert record["sources"][0].keys() >= {"id", "url", "title", "retrieved"}
    assert [(it["id"], it["source"], it["quote"]) for it in record["evidence"]] == [
        (it.id, it.passage.source.id, it.passage.text) for it in EVIDENCE
    ]
    assert [(it["text"], it["evidence"], it["verdict"]) for it in record["sentences"]] == [
        (it.text, list(it.evidence), it.verdict) for it in ENGLISH.sentences
    ]
    assert load_record(path) == ENGLISH


@pytest.mark.parametrize("content", ["{", "[]", '{"sources": [], "evidence": [{}]}', "[" * 9999])
def test_a_damaged_record_is_refused_with_a_remedy(path, content):
    path.with_suffix(".json").write_text(content)
    with pytest.raises(UsageError, match="move it away"):
        load_record(path)


@pytest.mark.parametrize("suffix", READABLE)
def test_every_format_says_how_the_report_fared(path, suffix):
    lie = claim("The barrage is made of cheese.", "E1", verdict=Verdict.CONTRADICTED)
    changed = {"summary": (*ENGLISH.summary, paragraph(lie)), "partial": "Time ran out."}
    file = published(ENGLISH.model_copy(update=changed), path, suffix)
    assert not missing(file, "12 supported, 1 unconfirmed, 2 removed", "Partial report:", "ran out")
    assert not missing(file, "Judgement:", "What dredging costs", "It needs a password.")
    assert "unconfirmed" in shown(file).partition("cheapertoinsure.")[2][:20]
    assert "judgement" in shown(file).partition("bereliedon.")[2][:12]
    assert missing(file, "cheese", "99 turbines") == ["cheese", "99 turbines"]
    assert [it.text for it in load_record(path).removed] == ["Orrin has 99 turbines.", lie.text]


@pytest.mark.parametrize("suffix", READABLE)
def test_every_format_gives_full_references(path, suffix):
    file = published(ENGLISH, path, suffix)
    assert not missing(file, "Its 12 turbines generate 240 MW", "retrieved 2026-03-02", "RETRACTED")
    assert not missing(file, "p. 7", "Ada Venn", "doi:10.5555/silt.24", "12 days old", "240 / 60")
    assert missing(file, "Tide tables")


@pytest.mark.parametrize("suffix", READABLE)
def test_a_chinese_report_is_chinese_in_every_format(path, suffix):
    file = published(CHINESE.model_copy(update={"model": None}), path, suffix)
    assert not missing(file, CHINESE.title, "摘录模式", "未证实", "来源", "Silt cut the")
    assert missing(file, "Sources", "retrieved") == ["Sources", "retrieved"]


@pytest.mark.parametrize("language", languages())
def test_a_report_in_any_language_reads_back_unedited(language):
    written = ENGLISH.model_copy(update={"language": language, "model": None, "partial": "Late."})
    markdown = to_markdown(compose(written))
    assert to_markdown(read_markdown(markdown, written).document) == markdown


def test_an_updated_report_leads_with_what_changed():
    now = claim("Output is 240 MW.", "E1")
    change = Change(kind="changed", before=claim("Output is 200 MW.", "E9"), after=now)
    markdown = to_markdown(compose(report(paragraph(now), changes=(change,))))
    assert markdown.split("## ")[1] == (
        "What changed\n\n- **Changed:** ~~Output is 200 MW.~~ Output is 240 MW.[^1]\n\n"
    )


def test_evidence_fetched_in_this_run_has_no_age():
    fresh = evidence("E1", source("new", "New", retrieved=CREATED + timedelta(seconds=3)), "Yes.")
    written = report(paragraph(claim("Yes.", "E1")), evidence=(fresh,))
    assert "earlier research" not in to_markdown(compose(written))


def test_a_long_list_of_skipped_sources_is_cut_short():
    skipped = tuple(Skipped(url=f"{n}.pdf", reason="Locked.") for n in range(500))
    markdown = to_markdown(compose(report(skipped=skipped)))
    assert markdown.count("Locked.") == 12
    assert "and 488 more" in markdown


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            claim("Spring tides generate 240 MW."),
            "Its 12 turbines generate 240 MW on a spring tide.",
        ),
        (claim("The gift  shop\ncloses", kind="quote"), "The gift shop closes"),
        (claim("大潮时功率为二百四十兆瓦。"), EVIDENCE[0].passage.text),
    ],
    ids=["claim", "quote", "translation"],
)
def test_a_footnote_shows_the_part_of_a_passage_that_bears_on_its_claim(sentence, expected):
    text = EVIDENCE[0].passage.text
    assert [text[start:end] for start, end in excerpts(EVIDENCE[0], [sentence])] == [expected]


def test_word_gets_one_real_footnote_for_each_source(path):
    file = published(ENGLISH, path, ".docx")
    body = docx.Document(file).element
    assert body.xpath("//w:footnoteReference/@w:id") == ["1", "2", "3", "4"]
    assert len(word_footnotes(file).xpath("//*[local-name()='footnoteRef']")) == 4
    assert body.xpath("//w:fldSimple/@w:instr")[0].startswith("NOTEREF _Ref2 ")


def test_formats_are_named_as_people_name_them():
    assert check_formats(["PDF, .bib", "md", "word", "html", "pdf"]) == ("pdf", "bibtex", "docx")
    with pytest.raises(UsageError, match="Choose from html, pdf, docx, "):
        check_formats(["epub"])


def test_a_pdf_without_its_fonts_is_refused_and_the_report_is_kept(path, monkeypatch):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    with pytest.raises(UsageError, match="fonts-noto-cjk"):
        check_formats(["pdf"], CHINESE.topic)
    with pytest.raises(UsageError, match="needs a font"):
        publish(CHINESE, path, ["pdf"])
    assert {it.suffix for it in path.parent.iterdir()} == {".md", ".json", ".html"}


@pytest.mark.parametrize("format", ["html", "bibtex"])
def test_exporting_an_untouched_report_changes_nothing(path, format):
    publish(ENGLISH, path, [format])
    again = export(path, format, path.with_name("again"))
    assert again.read_bytes() == next(path.parent.glob(f"tides.{format[:3]}*")).read_bytes()


@pytest.mark.parametrize("format", ["html", "pdf", "docx"])
def test_an_export_shows_the_user_s_edits_as_unchecked(path, format):
    publish(ENGLISH, path)
    mine = "I went in **May**.\n\n- Boots\n  1. Tall\n  > Wet\n-\n\n#\n\n![A map](map.png)"
    text = path.read_text("utf-8").replace("On a neap tide, output falls to 90 MW.[^1]", mine)
    path.write_text(text.replace("# Barrage or lagoon", "# My notes"), "utf-8")
    file = export(path, format)
    assert not missing(file, "My notes", "Edited:", "Boots", "Tall", "Wet", "A map")
    assert "notchecked" in shown(file).partition("IwentinMay.")[2][:12]
    assert missing(file, "On a neap tide, output", "map.png") == [
        "On a neap tide, output",
        "map.png",
    ]


@pytest.mark.parametrize("format", ["html", "pdf", "docx", "bibtex"])
def test_another_tool_s_report_exports_too(path, format):
    path.write_text("# Tides\n\nThey turn ([Almanac](https://a.example/x)).[^gone]\n")
    assert not missing(export(path, format, path.parent), "Almanac")


def test_an_export_never_overwrites_its_report(path):
    publish(ENGLISH, path)
    for target in (path, path.with_suffix(".json")):
        with pytest.raises(UsageError, match="overwrite"):
            export(path, "html", target)
    with pytest.raises(QuothError, match="Cannot write"):
        export(path, "html", path / "inside.html")


def test_each_footnote_to_a_filing_gives_its_period_which_is_no_date_of_publication():
    period = {"period": "year ended June 30, 2023", "period_end": date(2023, 6, 30), "year": 2023}
    filing = source("filing", "Orrin annual report", **period)
    cited = [evidence(f"E{n}", filing, "Sales rose.", page=n) for n in (1, 2)]
    written = report(paragraph(claim("Sales rose.", "E1", "E2")), evidence=tuple(cited))
    notes = [it for it in to_markdown(compose(written)).splitlines() if it.startswith("[^")]
    assert [("year ended June 30, 2023" in it, "published" in it) for it in notes] == [
        (True, False)
    ] * 2
