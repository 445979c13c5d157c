"""What a model wrote cites each public source by one footnote, and as seldom as it can."""

import re
import shutil
from pathlib import Path

import pytest

from quoth.document.blocks import Aside, Code
from quoth.document.sentence import Span, Verdict
from quoth.publish import publish
from quoth.publish.compose import compose
from quoth.publish.markdown import to_markdown
from quoth.publish.reader import read_markdown, read_report
from quoth.publish.record import load_record
from tests.support.reports import claim, evidence, lines, paragraph, report, source

FIXTURES = Path(__file__).parents[1] / "fixtures"
WALL, BIRDS = source("wall", "Tides · The wall"), source("birds", "Tides · Birds")
LOG = source("log", "Logbook", url="file:///home/ann/log.txt", private=True)
EVIDENCE = (
    evidence("E1", WALL, "The wall is long.", page=21),
    evidence("E2", WALL, "The wall has gates.", page=21),
    evidence("E3", BIRDS, "Dunlin are fewer.", "Waders"),
    evidence("E4", LOG, "The gates stick."),
    evidence("E5", LOG, "The gates leak."),
)
LONG, GATES = claim("It is very long.", "E1"), claim("It has some gates.", "E2")
DUNLIN = claim("It drove the dunlin off.", "E2", "E3")
SAMPLE = report(
    paragraph(LONG, GATES, DUNLIN),
    paragraph(claim("Know this:", "E1")),
    lines("bullets", claim("Gates exist.", "E2"), claim("Dunlin left.", "E3")),
    lines(
        "table",
        *(claim("Gates", "E2"), claim("Yes", "E2"), claim("Few", "E3")),
        *(claim("Length", "E1"), claim("Yes", "E1"), claim("Much", "E1")),
        columns=("Part", "Known", "Amount"),
    ),
    evidence=EVIDENCE,
)
MARKDOWN = to_markdown(compose(SAMPLE))


def written(*parts, **changed):
    return to_markdown(compose(report(*parts, evidence=EVIDENCE, **changed)))


def unvouched(reading):
    return [claim.sentence.text for claim in reading.claims if claim.sentence.edited]


def test_a_run_a_list_and_a_row_each_cite_once():
    assert "It is very long. It has some gates. It drove the dunlin off.[^1][^2]\n" in MARKDOWN
    assert "Know this:[^1]\n\n- Gates exist.\n- Dunlin left.[^2]\n" in MARKDOWN
    assert "| Gates[^1][^2] | Yes | Few |\n| Length[^1] | Yes | Much |" in MARKDOWN


def test_neighbours_share_a_citation_only_while_it_stays_short():
    birds, stick = claim("Birds left.", "E3"), claim("They stick.", "E4")
    markdown = written(paragraph(LONG, birds, stick, claim("They leak.", "E5")))
    assert "long. Birds left. They stick.[^1][^2][^3] They leak.[^4]\n" in markdown


def test_a_colon_after_bold_words_is_not_escaped():
    bold = LONG.changed(styled=(Span("Length", strong=True), Span(": great.")))
    assert "**Length**: great.[^1]" in written(paragraph(bold))


def test_code_is_cited_by_its_lead_in_and_still_vouched_for():
    sample = report(
        paragraph(claim("Run this.", "E1")), Code(claim("count()", "E3")), evidence=EVIDENCE
    )
    markdown = to_markdown(compose(sample))
    assert "Run this.[^1][^2]\n\n```\ncount()\n```\n\n## " in markdown
    assert unvouched(read_markdown(markdown, sample)) == []


def test_a_table_from_one_source_is_cited_by_the_sentence_above_it():
    cells = (claim(text, "E1") for text in ("Length", "Much", "Height", "Little"))
    table = lines("table", *cells, columns=("Part", "Amount"))
    sample = report(paragraph(GATES), table, evidence=EVIDENCE)
    markdown = to_markdown(compose(sample))
    assert "gates.[^1]\n\n| Part | Amount |\n| --- | --- |\n| Length | Much |\n" in markdown
    assert unvouched(read_markdown(markdown, sample)) == []
    assert "Little" in unvouched(read_markdown(markdown.replace("gates.[^1]", "gates."), sample))


def test_items_that_cite_alike_do_so_by_their_lead_in_and_no_figure_bears_a_citation():
    items = lines("bullets", LONG, GATES)
    table = lines("table", claim("125", "E3"), claim("Skip", "E3"), columns=("Code", "Does"))
    sample = report(table, paragraph(claim("Two things:")), items, evidence=EVIDENCE)
    markdown = to_markdown(compose(sample))
    assert "| 125 | Skip[^1] |\n\nTwo things:[^2]\n\n- It is very long.\n- It has some" in markdown
    assert unvouched(read_markdown(markdown, sample)) == []


def test_chinese_sentences_follow_each_other_with_no_space():
    sample = report(paragraph(claim("墙很长。", "E1"), claim("墙有门。", "E2")), evidence=EVIDENCE)
    assert "墙很长。墙有门。[^1]" in (markdown := to_markdown(compose(sample)))
    assert unvouched(read_markdown(markdown, sample)) == []


def test_a_judges_reason_is_not_passed_on_where_it_may_quote_a_private_file(tmp_path):
    doubted = claim("It is grey.", "E1", verdict=Verdict.UNCONFIRMED)
    doubted = doubted.changed(judged=True, reason="The logbook says that the gates leak.")
    publish(report(paragraph(doubted), evidence=EVIDENCE), tmp_path / "wall.md")
    assert "gates leak" not in (tmp_path / "wall.html").read_text()


def test_a_marked_sentence_cites_for_itself_alone():
    doubted = claim("It is grey.", "E1", verdict=Verdict.UNCONFIRMED)
    assert "long.[^1] It is grey.[^1] *(unconfirmed)*" in written(paragraph(LONG, doubted))
    row = lines("table", DUNLIN, doubted, columns=("One", "Two"))
    assert "off.[^1][^2] | It is grey.[^1] *(unconfirmed)* |" in written(row)


def test_a_public_source_has_one_footnote_and_its_quotes_come_last():
    body, _, end = MARKDOWN.partition("\n## How this report was checked\n\n<details>\n\n")
    assert re.findall(r"^\[\^.*", body, re.MULTILINE) == [
        "[^1]: [Tides · The wall](https://wall.example/page#page=21) · p. 21"
        " · retrieved 2026-03-14",
        "[^2]: [Tides · Birds](https://birds.example/page) · Waders · retrieved 2026-03-14",
    ]
    assert (
        "- (1) “The wall is long.” — p. 21\n- (1) “The wall has gates.” — p. 21\n"
        "- (2) “Dunlin are fewer.” — Waders\n\n</details>\n"
    ) in end
    assert not re.search(r"^(## |\[\^)", end, re.MULTILINE)


def test_each_page_of_a_document_is_cited_by_itself_and_reads_back():
    far = evidence("E6", WALL, "The wall cost much.", page=50)
    parts = paragraph(LONG), paragraph(claim("It was dear.", "E6"))
    markdown = to_markdown(compose(sample := report(*parts, evidence=(*EVIDENCE, far))))
    assert "[^2]: [Tides · The wall](https://wall.example/page#page=50) · p. 50\n" in markdown
    assert unvouched(read_markdown(markdown, sample)) == []
    assert unvouched(read_markdown(markdown.replace("dear.[^2]", "dear.[^1]"), sample))


def test_prices_are_not_escaped_and_open_no_formula():
    assert r"From $5 to $6, or \$x\$." in written(paragraph(claim("From $5 to $6, or $x$.", "E1")))


def test_private_passages_keep_their_quotes_in_footnotes():
    private = written(paragraph(claim("They stick.", "E4"), claim("They leak.", "E5")))
    assert "[^2]: “The gates leak.” — [Logbook]" in private and private.count("gates leak") == 1


def test_a_quotation_cites_once_and_is_not_quoted_again():
    quotes = (claim(it.passage.text, it.id).changed(kind="quote") for it in EVIDENCE[:2])
    sample = report(Aside(tuple(map(paragraph, quotes))), evidence=EVIDENCE, model=None)
    markdown = to_markdown(compose(sample))
    assert "> The wall is long.\n> \n> The wall has gates.[^1]" in markdown
    assert markdown.count("wall has gates") == 1
    assert unvouched(read_markdown(markdown, sample)) == []
    assert unvouched(read_markdown(markdown.replace("gates.[^1]", "gates."), sample))


@pytest.mark.parametrize("text", [MARKDOWN, MARKDOWN.partition("## How this")[0]])
def test_each_sentence_reads_back_with_its_own_passages(text):
    reading = read_markdown(text, SAMPLE)
    assert unvouched(reading) == []
    assert [tuple(it.id for it in reading.references_of(c.sentence)) for c in reading.claims] == [
        sentence.evidence for sentence in SAMPLE.sentences
    ]
    assert {quote for each in reading.references for quote in each.quotes} == {
        item.passage.text for item in EVIDENCE[:3]
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("off.[^1][^2]", "off.", [LONG.text, GATES.text, DUNLIN.text]),
        ("this:[^1]", "this:[^2]", ["Know this:", "Gates exist."]),
        ("Length[^1]", "Length[^2]", ["Length", "Yes", "Much"]),
        ("birds.example", "other.example", [DUNLIN.text, "Dunlin left.", "Gates", "Few"]),
        ("drove the dunlin", "drove the birds", ["It drove the birds off."]),
    ],
)
def test_a_citation_that_was_changed_vouches_for_none_that_it_served(old, new, expected):
    assert unvouched(read_markdown(MARKDOWN.replace(old, new), SAMPLE)) == expected


def test_an_update_gives_the_citation_of_a_cut_sentence_to_those_before_it(tmp_path):
    publish(SAMPLE, path := tmp_path / "report.md")
    path.write_text(MARKDOWN.replace(f" {DUNLIN.text}[^1][^2]", ""), "utf-8")
    publish(SAMPLE, path)
    assert "It is very long. It has some gates.[^1]\n" in path.read_text("utf-8")
    assert unvouched(read_report(path)) == []


def test_an_update_keeps_each_source_s_number_and_lists_its_quotes_under_it(tmp_path):
    publish(SAMPLE, path := tmp_path / "report.md")
    path.write_text(MARKDOWN.replace("Know this:", "Mine.[^2]\n\nKnow this:"), "utf-8")
    news = paragraph(claim("Birds come first.", "E3"))
    publish(SAMPLE.model_copy(update={"summary": (news, *SAMPLE.summary)}), path)
    text = path.read_text("utf-8")
    assert "Birds come first.[^2]" in text and "[^2]: [Tides · Birds]" in text
    assert sorted(re.findall(r"- \(\d.*", text)) == sorted(re.findall(r"- \(\d.*", MARKDOWN))
    assert unvouched(read_report(path)) == ["Mine."]


def test_a_model_s_report_by_0_1_is_still_vouched_for(tmp_path):
    [old] = FIXTURES.glob("workspace-0.1/reports/how-*.md")
    shutil.copy(old.with_suffix(".json"), tmp_path / "old.json")
    reading = read_report(Path(shutil.copy(old, tmp_path / "old.md")))
    assert [(it.sentence.evidence, it.sentence.standing) for it in reading.claims] == [
        (it.evidence, "supported") for it in load_record(old).sentences
    ]
