"""A draft's review, apart from any run."""

import pytest

from quoth.document.report import Calculation, sentences_of
from quoth.retrieval.ledger import Ledger
from quoth.team.drafts import parse_draft
from quoth.team.review import Reviewer
from tests.support.chat import ScriptedModel, calls, says
from tests.support.reports import EVIDENCE, evidence, source
from tests.support.roles import make_team

NEAP = "Output falls to 90 MW on a neap tide"
OPEN = "Visitors may walk along the crest in summer, and enjoy the view"
MANUAL = source("manual", "Event triggers", url="https://www.orrindb.example/docs/triggers")
LEDGER = Ledger([*EVIDENCE, evidence("E6", MANUAL, "Event triggers fire in alphabetical order.")])


@pytest.fixture
def review(workspace):
    async def review(markdown, model=None, working=(), events=None):
        team = make_team(workspace, model and model.url, ([] if events is None else events).append)
        reviewer = Reviewer(team, LEDGER, working, "tidal schemes", "s1")
        reviewer.preview(markdown)
        return await reviewer.review(parse_draft(markdown).parts)

    return review


def fates(reviewed):
    return [(each.text, each.verdict, *each.evidence) for each in sentences_of(reviewed.parts)]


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


async def test_a_manuals_address_vouches_for_its_products_name(review):
    claim = "Event triggers in {} fire in alphabetical order [E6]."
    assert fates(await review(claim.format("OrrinDB")))[0][1] == "supported"
    assert fates(await review(claim.format("Oracle")))[0][1] == "unconfirmed"


@pytest.mark.parametrize(("expression", "kept"), [("240 / 12", True), ("260 / 13", False)])
async def test_a_calculated_figure_needs_sourced_inputs(review, expression, kept):
    working = [Calculation(id="C1", expression=expression, result="20")]
    text = "Each turbine generates 20 MW on a spring tide"
    reviewed = await review(f"{text} [E1][C1].", working=working)
    assert ((f"{text}.", "supported", "E1", "C1") in fates(reviewed)) == kept


async def test_code_is_supported_only_line_for_line(review):
    assert fates(await review("```\nsluice open --all\n```"))[0][1:] == ("supported", "E3")
    assert fates(await review("```\nsluice close --all\n```"))[0][1] == "unconfirmed"
    assert fates(await review("```\nsluice open\n```"))[0][1] == "unconfirmed"


@pytest.mark.parametrize("verdict", ["supported", "unconfirmed", "contradicted"])
async def test_the_judge_sees_only_what_the_device_left_open(review, verdict):
    with ScriptedModel(calls("submit_verdicts", verdicts=[verdict])) as model:
        reviewed = await review(f"{NEAP} [E1]. {OPEN} [E1].", model)

    assert "neap" not in model.requests[0].text.partition("Claims:")[2]
    assert ((f"{OPEN}.", verdict, "E1") in fates(reviewed)) == (verdict != "contradicted")


@pytest.mark.parametrize(
    ("on_decoy", "verdict"), [("supported", "unconfirmed"), ("unconfirmed", "supported")]
)
async def test_a_local_judge_that_approves_anything_is_not_believed(review, on_decoy, verdict):
    with ScriptedModel(calls("submit_verdicts", verdicts=[on_decoy, "supported"])) as model:
        model.listing = [{"id": "scripted", "owned_by": "llamacpp"}]
        reviewed = await review(f"{OPEN} [E1].", model)

    assert fates(reviewed) == [(f"{OPEN}.", verdict, "E1")]


async def test_a_repair_is_checked_too_and_there_is_only_one(review):
    with ScriptedModel(says("1. Output falls to 85 MW on a neap tide [E1].")) as model:
        reviewed = await review("Output falls to 95 MW on a neap tide [E1].", model)

    assert [each.kind for each in sentences_of(reviewed.parts)] == ["quote"]


async def test_only_sentences_that_pass_are_shown_while_a_draft_streams(review):
    events = []
    await review(f"{NEAP} [E1]. It has 14 turbines [E1]. The gift shop", events=events)
    assert [each.text for each in events if each.kind == "drafted"] == [f"{NEAP}."]


async def test_only_sound_sentences_are_passed_on_before_the_review(workspace):
    reviewer = Reviewer(make_team(workspace), LEDGER, (), "tidal schemes", "s1")
    draft = parse_draft(f"{NEAP} [E1].\n\nIt has 14 turbines [E1].")
    assert [each.text for each in sentences_of(await reviewer.sound(draft.parts))] == [f"{NEAP}."]


@pytest.mark.parametrize("verdict", ["supported", "unconfirmed"])
async def test_only_the_judges_support_clears_a_cell_that_the_model_opposes(review, verdict):
    judge = calls("submit_verdicts", verdicts=[verdict]).when(tool="submit_verdicts")
    with ScriptedModel(judge, says("1. NONE").when("failed their check")) as model:
        reviewed = await review(
            "| Place | Season |\n|---|---|\n| Crest walk | Winter [E1] |", model
        )
    assert any(fate[0] == "Winter" for fate in fates(reviewed)) == (verdict == "supported")
