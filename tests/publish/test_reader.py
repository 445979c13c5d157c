import codecs

import pytest

from quoth.errors import UsageError
from quoth.publish import publish
from quoth.publish.compose import compose
from quoth.publish.markdown import to_markdown
from quoth.publish.reader import Reference, read_markdown, read_report
from tests.support.reports import CHINESE, ENGLISH

MARKDOWN = to_markdown(compose(ENGLISH))
FIRST = "The Orrin barrage generates 240 MW on a spring tide."
NEAP = "On a neap tide, output falls to 90 MW."


def edited(old, new):
    assert old in MARKDOWN
    return read_markdown(MARKDOWN.replace(old, new), ENGLISH)


def changed(reading):
    return [claim.sentence.text for claim in reading.claims if claim.sentence.edited]


def with_references(reading):
    return [(it.sentence, reading.references_of(it.sentence)) for it in reading.claims]


def cited(markdown):
    reading = read_markdown(markdown)
    return [(it.text, [each.url for each in cites]) for it, cites in with_references(reading)]


@pytest.mark.parametrize("report", [ENGLISH, CHINESE], ids=["English", "Chinese"])
def test_an_untouched_report_reads_back_as_its_record(report):
    markdown = to_markdown(compose(report))
    reading = read_markdown(markdown, report)
    read = [claim.sentence.changed(styled=(), citations=(), mark="") for claim in reading.claims]
    assert read == report.sentences
    assert [tuple(it.id for it in cites) for _, cites in with_references(reading)] == [
        sentence.evidence for sentence in report.sentences
    ]
    assert to_markdown(reading.document) == markdown


def test_a_changed_figure_loses_its_verdict_and_keeps_its_citation():
    reading = edited(NEAP, NEAP.replace("90", "95"))
    [(sentence, references)] = [it for it in with_references(reading) if it[0].edited]
    assert (sentence.text, sentence.standing) == (NEAP.replace("90", "95"), "unchecked")
    assert [(it.id, it.url) for it in references] == [
        (name, "https://harbour.example/page") for name in ("E1", "E3")
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (FIRST, f"Nobody says that: {FIRST}", [f"Nobody says that: {FIRST}"]),
        (f"{NEAP}[^1]", f"{NEAP}[^2]", [NEAP]),
        (f"{NEAP}[^1]", NEAP, [NEAP]),
        (f"{NEAP}[^1]", f"It is old. {NEAP}[^1] It is grey.", ["It is old.", "It is grey."]),
        ("| 60 MW |", "| 60 MW or more |", ["60 MW or more"]),
        (" *(unconfirmed)*", "", ["Lagoons are cheaper to insure."]),
        (
            "ebb\n```",
            "ebb\nsluice close\n```",
            ["sluice open --all\nsluice wait ebb\nsluice close"],
        ),
    ],
)
def test_only_what_was_edited_loses_its_verdict(old, new, expected):
    assert changed(edited(old, new)) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("barrage generates 240", "barrage\ngenerates  **240**"),
        ("[^1]", "[^manual]"),
        ("\n", "  \n"),
        (" ", "\N{NO-BREAK SPACE}"),
        ("## Output and silt", "## Power"),
        ("# Barrage or", "---\ntags: [tides]\n---\n# Barrage or"),
        ("“Silt cut the Orrin basin's volume by 4% in ten years. ", "“"),
    ],
)
def test_rewrapping_restyling_and_relabelling_change_no_verdict(old, new):
    assert changed(edited(old, new)) == []


def test_an_altered_quote_is_handed_over_as_written():
    true = "Nearly all salmon passed the turbines unharmed."
    altered = true.replace("Nearly all", "All")
    references = with_references(edited(f"(4) “{true}", f"(4) “{altered}"))[-2][1]
    assert references == (Reference("4", "https://letters.example/page", (true, altered), "E4"),)


def test_a_footnote_that_points_elsewhere_is_no_longer_the_record_s():
    reference = with_references(edited("letters.example", "other.example"))[-2][1][0]
    assert (reference.id, reference.url) == (None, "https://other.example/page")


def test_a_missing_footnote_is_noticed():
    assert with_references(edited(f"{NEAP}[^1]", f"{NEAP}[^9]"))[4][1] == (Reference("9", None),)


def test_a_cell_knows_its_row_and_column():
    contexts = {it.sentence.text: it.heads for it in read_markdown(MARKDOWN, ENGLISH).claims}
    assert contexts["60 MW"] == ("Skerry lagoon", "Peak output")


def test_marks_and_quotes_are_understood_without_the_record():
    reading = read_markdown(MARKDOWN)
    claims = {claim.sentence.text: claim.sentence for claim in reading.claims}
    assert claims["Lagoons are cheaper to insure."].standing == "unconfirmed"
    assert claims["A lagoon is the safer choice on a muddy coast."].standing == "judgement"
    assert "Its 12 turbines generate 240 MW" in reading.references_of(claims[FIRST])[0].quotes[0]


A, B = "https://a.example/x", "https://b.example/y"


@pytest.mark.parametrize(
    "markdown",
    [
        f"Tides turn ([Venn, 2024]({A})). Silt settles ([A]({A}); [B]({B})).",
        f"Tides turn. ([Venn]({A})) Silt settles. (Source: [A]({A}), [B]({B}))",
        f"Tides turn ({A}). Silt settles ({A}, {B}).",
        f"Tides turn [[1]]({A}). Silt settles.[1]({A})[2]({B}#:~:text=silt)",
        f"Tides turn.[^a] Silt settles.[^a][^b]\n\n[^a]: <{A}>\n[^b]: “Title”, {B}.",
        f"Tides turn [1]. Silt settles [1][2].\n\n[1]: {A}\n[2]: {B}",
        f"Tides turn [1]. Silt settles [1, 2].\n\n### Sources\n[1] One: {A}\n[2] Two: {B}",
        f"Tides turn.[1] Silt settles.[1-2]\n\n## References\n\n1. [One]({A})\n2. Two. {B}",
        f"[Tides]({A}) turn. [Silt][a] [settles]({B}).\n\n[a]: {A}\n\n# References\n\n- [V]({A})",
    ],
)
def test_other_tools_citations_are_found(markdown):
    assert cited(markdown) == [("Tides turn.", [A]), ("Silt settles.", [A, B])]


def test_chinese_citations_are_found():
    assert cited(f"潮水上涨（[来源]({A})）。泥沙沉积[2]。\n\n## 参考文献\n\n2. {B}") == [
        ("潮水上涨。", [A]),
        ("泥沙沉积。", [B]),
    ]


def test_numbered_steps_and_indexes_are_not_references():
    assert cited(f"1. Read `a[1]` and b[1] ([A]({A})).") == [("Read `a[1]` and b[1].", [A])]


def test_a_linked_figure_stays_in_its_sentence():
    assert cited(f"It has [12]({A}) turbines.") == [("It has 12 turbines.", [A])]


def test_images_and_scripts_are_not_references():
    assert cited(f"See ![a chart]({A}).") == [("See a chart.", [])]
    assert cited("Click [here](javascript:go).")[0][1] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "report.md"
    publish(CHINESE, path)
    clean = read_report(path)
    path.write_bytes(codecs.encode(path.read_text("utf-8").replace("\n", "\r\n"), encoding))
    assert read_report(path) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("report.md", " \n", "is empty"),
        ("report.html", "<p>Hello</p>", "not Markdown"),
        ("report.md", "> " * 50 + "deep", "too deeply"),
        ("report.md", "word " * 500_000, "over the limit"),
    ],
    ids=["empty", "html", "deep", "large"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(UsageError, match=cause):
        read_report(tmp_path / name)
