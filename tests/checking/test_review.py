"""A draft's review with no chat model."""

import pytest

from quoth.document.blocks import sentences_of
from quoth.document.report import Calculation

NEAP = "Output falls to 90 MW on a neap tide"


def fates(reviewed):
    return [(each.text, each.verdict, *each.evidence) for each in sentences_of(reviewed.blocks)]


@pytest.mark.parametrize("citation", ["", "[E2]", "[E99]"])
async def test_a_sentence_gets_the_passage_that_it_should_have_cited(review, citation):
    assert fates(await review(f"{NEAP} {citation}".strip() + ".")) == [
        (f"{NEAP}.", "supported", "E1")
    ]


async def test_a_wrong_figure_gives_way_to_the_sources_words(review):
    reviewed = await review("Output falls to 95 MW on a neap tide [E1].")

    assert fates(reviewed) == [(f"{NEAP}, when the basin fills only halfway.", "supported", "E1")]
    assert [each.outcome for each in reviewed.removed] == ["quoted"]


async def test_a_cell_is_checked_with_its_row_and_column(review):
    table = "| Tide | Power |\n|---|---|\n| Spring | {} MW [E1] |\n| Neap | {} MW [E1] |"
    right, swapped = await review(table.format(240, 90)), await review(table.format(90, 240))

    assert [verdict for _, verdict, *_ in fates(right)] == ["supported"] * 4
    assert not any(
        fate[0] in ("90 MW", "240 MW") and "supported" in fate for fate in fates(swapped)
    )


@pytest.mark.parametrize(("expression", "kept"), [("240 / 12", True), ("260 / 13", False)])
async def test_a_calculated_figure_needs_sourced_inputs(review, expression, kept):
    working = [Calculation(id="C1", expression=expression, result="20")]
    text = "Each turbine generates 20 MW on a spring tide"
    reviewed = await review(f"{text} [E1][C1].", working=working)
    assert ((f"{text}.", "unconfirmed", "E1", "C1") in fates(reviewed)) == kept


async def test_code_is_supported_only_line_for_line(review):
    assert fates(await review("```\nsluice open --all\n```"))[0][1:] == ("supported", "E3")
    assert fates(await review("```\nsluice close --all\n```"))[0][1] == "unconfirmed"
    assert fates(await review("```\nsluice open\n```"))[0][1] == "unconfirmed"
