"""Labels, lead-ins and tables, as strong writers use them and as liars might."""

import pytest

from quoth import check
from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.document.blocks import sentences_of
from quoth.document.reader.drafts import parse_draft
from quoth.document.sentence import text_of
from quoth.publish import publish
from quoth.retrieval.ledger import Ledger
from tests.support.reports import EVIDENCE, MANUAL, evidence, report

NEAP = "Output falls to 90 MW on a neap tide [E1]."
GATES = "Gate\tOn a flood\tOn an ebb\nNorth\tNot open\tOpen\nSouth\tOpen\tOpen\n"
KNOWN = (
    *EVIDENCE,
    evidence("E6", MANUAL, "Do not open the sluices at high water. Grease the hinges weekly."),
    evidence("E7", MANUAL, "不要在涨潮时打开闸门。"),
    evidence("E8", MANUAL, GATES),
)


@pytest.fixture
def review(review):
    return lambda markdown: review(markdown, evidence=KNOWN)


def supported(reviewed):
    sentences = sentences_of(reviewed.blocks)
    return {each.text: each.evidence for each in sentences if each.verdict == "supported"}


@pytest.mark.parametrize(
    ("draft", "label"),
    [
        (f"Output differs as follows:\n\n- {NEAP}", "Output differs as follows:"),
        ("| Tide | Power |\n|-|-|\n| Neap | 90 MW [E1] |", "Neap"),
    ],
)
async def test_a_label_needs_no_citation_and_no_judge(review, draft, label):
    assert supported(await review(draft))[label] == ()


def test_bold_words_on_their_own_line_are_a_heading():
    gate = Gate(Known(Ledger(KNOWN), ""))
    heading, _ = gate.blocks(parse_draft(f"**Output up 37%**\n\n{NEAP}"))
    assert (heading.kind, text_of(heading.line)) == ("heading", "Output up")


@pytest.mark.parametrize(
    "lie",
    [
        "**Turbines explode.** ",
        "**14 turbines.** ",
        "**No turbines.** ",
        "The barrage kills fish:\n\n- ",
        "The gift shop never closes:\n\n- ",
        "Visitors walk along the crest after five:\n\n- ",
        "See tides.io as follows:\n\n- ",
    ],
)
async def test_a_label_cannot_smuggle_a_claim(review, lie):
    text = parse_draft(lie + NEAP)[0].line[0].text
    assert text not in supported(await review(lie + NEAP))


async def test_a_label_falls_with_what_it_names(review):
    assert not supported(await review("Neap tides:\n\n- Seals adore the sluices [E1]."))
    table = "| Risk | Scale |\n|-|-|\n| Turbines maim divers | Dreadful [E1] |"
    assert not supported(await review(table))


async def test_items_are_read_under_a_lead_in_that_forbids_them(review):
    items = "- Open the sluices at high water [E6].\n- Grease the hinges weekly [E6]."
    found = supported(await review(f"Avoid the following:\n\n{items}"))
    assert "Open the sluices at high water." in found
    assert "Grease the hinges weekly." not in found
    chinese = await review("最好避免以下做法：\n\n- 在涨潮时打开闸门 [E7]。")
    assert "在涨潮时打开闸门。" in supported(chinese)


async def test_forbidden_items_never_outlive_their_lead_in(review):
    draft = "At 77 MW, avoid the following:\n\n- Open the sluices at high water [E6]."
    assert "Open the sluices at high water." not in supported(await review(draft))


async def test_verify_reads_labels_and_lead_ins_as_the_run_did(review, assistant, tmp_path):
    draft = (
        f"**Neap tides.** {NEAP}\n\n"
        "| Gate | On a flood | On an ebb |\n|-|-|-|\n| North | Not open [E8] | 7 m [E8] |\n\n"
        "Avoid the following:\n\n- Open the sluices at high water [E6]."
    )
    path = tmp_path / "report.md"
    publish(report(*(await review(draft)).blocks, evidence=KNOWN), path)
    text = path.read_text("utf-8")
    assert "| … *(unconfirmed)* |" in text
    assert (await assistant.verify(path)).ok

    path.write_text(text.replace("Avoid the following", "Do the following"), "utf-8")
    failed = [each.text for each in (await assistant.verify(path)).sentences if each.failed]
    assert "Open the sluices at high water." in failed


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        ("North: On a flood: Not open", "supported"),
        ("On a flood: North: Not open", "supported"),
        ("North: On a flood: Open", "contradicted"),
        ("North: On an ebb: Not open", "contradicted"),
    ],
)
def test_a_cell_is_looked_up_in_the_sources_table(cell, verdict):
    assert check(cell, [GATES]).verdict == verdict
