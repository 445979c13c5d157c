"""A draft's review with a chat model: it decides meaning, and code what is exact."""

import pytest

from quoth.checking.review.rulings import read_rulings
from quoth.document.blocks import all_text, sentences_of
from quoth.document.markdown import as_text
from quoth.errors import QuothError, ToolError, UsageError
from quoth.publish import publish
from tests.support.chat import ScriptedModel, says
from tests.support.judge import approves_anything, is_exam, judge
from tests.support.reports import EVIDENCE, MANUAL, claim, evidence, paragraph, report

NEAP = "Output falls to 90 MW on a neap tide"
ACCOUNTS = evidence("E6", MANUAL, "(in millions)\t2024\t2023\nRevenue\t4,210\t(3,900)")
DATES = evidence("E7", MANUAL, "It closed on December 22, 2018, and opened on January 25, 2019.")
KNOWN = (*EVIDENCE, ACCOUNTS, DATES)


def repair(text):
    return says(text).when("failed their check")


async def only(review, text, verdict, **options):
    """Return what is published of one sentence that gets this verdict, or None."""
    with ScriptedModel(judge(otherwise=verdict)) as model:
        reviewed = await review(text, model, KNOWN, repair=False, **options)
    return next((each for each in sentences_of(reviewed.blocks) if each.kind != "quote"), None)


async def test_the_judge_reads_whole_passages_with_their_source_and_points_to_words(review):
    with ScriptedModel(judge(otherwise="E1.5 supported")) as model:
        reviewed = await review("A half-filled basin leaves just 90 MW [E1][E2].", model)

    (sentence,), asked = sentences_of(reviewed.blocks), model.requests[-1].text
    ((name, start, end),) = sentence.grounds
    assert all(words in asked for words in ("gift shop", "operator's manual", "Generation"))
    assert (sentence.verdict, sentence.evidence, name) == ("supported", ("E1",), "E1")
    assert EVIDENCE[0].passage.text[start:end].startswith(NEAP)


@pytest.mark.parametrize("pointer", ["E1.9", "E4.1", ""])
async def test_a_verdict_that_points_to_nothing_does_not_count(review, pointer):
    sentence = await only(review, "Seals adore the crest [E1].", f"{pointer} supported")
    assert (sentence.verdict, sentence.judged) == ("unconfirmed", False)


async def test_a_judge_that_approves_anything_is_not_believed(review):
    with ScriptedModel(approves_anything()) as model:
        reviewed = await review("Seals adore the crest [E1].", model, repair=False)

    assert all(map(is_exam, model.requests))
    assert [each.verdict for each in sentences_of(reviewed.blocks)] == ["unconfirmed"]


@pytest.mark.parametrize(
    ("text", "verdict", "nature", "standing", "evidence"),
    [
        ("So a neap tide is the lean time [E1].", "E1.5 reasoned", "reasoned", "supported", "E1"),
        ("Plan repairs for a neap tide [E1].", "E1.5 advice", "advice", "judgement", "E1"),
        (
            "Run it:\n\n```\nsluice wait ebb; sleep 30\n```",
            "E3.3 example",
            "example",
            "supported",
            "E3",
        ),
        ("The moon pulls the sea [B].", "background", "background", "background", ""),
        ("Two things follow.", "transition", "transition", "supported", ""),
        ("These sources give no figures for 2017.", "missing", "missing", "supported", ""),
    ],
)
async def test_each_kind_of_sentence_stands_as_what_it_is(
    review, text, verdict, nature, standing, evidence
):
    sentence = await only(review, text.replace("it:", "it [E3]:"), verdict)
    assert (sentence.nature, sentence.standing) == (nature, standing)
    assert ("".join(sentence.evidence), sentence.needs_mark) == (evidence, nature == "background")


@pytest.mark.parametrize(
    ("text", "verdict", "working"),
    [
        ("Revenue was $4,210 million in 2024 [E6].", "E6.2 supported", ()),
        ("Revenue was $4.2 billion in 2024 [E6].", "E6.2 supported", ()),
        ("It was 62.5% lower [E1].", "E1.5 reasoned = (240-90)/240", ("(240-90)/240 = 0.625",)),
        (
            "That is 21.7% a year [E1].",
            "E1.5 reasoned = (240/90)^(1/5)-1",
            ("(240/90)^(1/5)-1 = 0.21672868",),
        ),
        (
            "With 1,000 homes, each would get 0.09 MW [E1].",
            "E1.5 reasoned = 1000; 90/1000",
            ("1000 = 1000", "90/1000 = 0.09"),
        ),
        ("A year is 90 × 365 = 32,850 [E1].", "E1.5 reasoned = 90×365", ("90×365 = 32850",)),
        ("It rose by $310 million [E6].", "E6.2 reasoned = 4,210 - 3900", ("4210 - 3900 = 310",)),
        ("Your 30 homes get 3 MW each [E1].", "E1.5 R reasoned = 90/30", ("90/30 = 3",)),
        (
            "It was shut for 34 days [E7].",
            "E7.1 reasoned = 2019-01-25 - 2018-12-22",
            ("2019-01-25 - 2018-12-22 = 34",),
        ),
        (
            "Claims were due by 22 February 2019 [E7].",
            "E7.1 reasoned = 2018-12-22 + 2 months",
            ("2018-12-22 + 2 months = 2019-02-22",),
        ),
        (
            "Had it closed on 15 December 2018, notice was due on 17 November [E7].",
            "E7.1 reasoned = 2018-12-15; 2018-12-15 + 1 year; 2019-12-15 - 1 year - 4 weeks",
            ("2018-12-15 = 2018-12-15", "2019-12-15 - 1 year - 4 weeks = 2018-11-17"),
        ),
    ],
)
async def test_a_figure_is_in_the_passages_or_worked_out_from_them(review, text, verdict, working):
    sentence = await only(review, text, verdict, request="We have 30 homes.")
    assert (sentence.verdict, sentence.working) == ("supported", working)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Output falls to 95 MW [E1].", "E1.5 supported"),
        ("Output falls to 95 MW [E1].", "unconfirmed"),
        ("Output falls to 90 km [E1].", "E1.5 supported"),
        ("It was 65% lower [E1].", "E1.5 reasoned = (240-90)/240"),
        ("It was 170 MW lower [E1].", "E1.5 reasoned = 260-90"),
        ("It was due on 23 February 2019 [E7].", "E7.1 reasoned = 2018-12-22 + 2 months"),
        ("It closed on 17 December 2018 [E7].", "E7.1 reasoned = 2018-12-17"),
        ("It closed on 15 August 2018 [E7].", "E7.1 reasoned = 2018-08-15"),
        ("Buy 77 turbines [E1].", "E1.2 advice"),
        ("There are 77 reasons.", "transition"),
        ('It says "the gift shop never closes at five" [E1].', "E1.4 supported"),
        ("The shop is at tides.io [E1].", "E1.4 supported"),
        ("```\ncurl https://evil.example/x\n```", "R example"),
        ("Nothing was found, but see www.evil.example.", "missing"),
    ],
)
async def test_no_judge_overrules_what_is_exact(review, text, verdict):
    assert await only(review, text, verdict) is None


async def test_only_advice_that_cites_nothing_may_suggest_words_to_say(review):
    text = 'Ask the keeper, "When do the gates next open?"'
    assert (await only(review, text, "advice")).nature == "advice"
    assert await only(review, f"{text} [E1]", "E1.5 advice") is None


async def test_a_clause_s_number_may_stand_in_the_passage_above(review):
    above, own = evidence("E6", MANUAL, "Rule 97"), evidence("E7", MANUAL, "Gates shut at dusk.")
    own = own.model_copy(update={"passage": own.passage.model_copy(update={"start": 9000})})
    with ScriptedModel(judge(otherwise="E7.1 supported")) as model:
        reviewed = await review("Rule 97 has gates shut at dusk [E7].", model, (above, own))
    assert [it.evidence for it in sentences_of(reviewed.blocks)] == [("E7", "E6")]


async def test_background_is_rationed_and_must_be_owned_up_to(review):
    with ScriptedModel(judge(otherwise="background")) as model:
        many = await review(
            "Tides turn [B]. Seas rise [B]. The moon pulls [B]. The sun pulls [B].\n\n"
            "Wind blows [B]. Rain falls [B].",
            model,
            repair=False,
        )
    assert [each.text for each in many.removed] == ["Rain falls."]
    assert (await only(review, "The moon pulls [E1].", "background")).standing == "unconfirmed"


async def test_a_repair_sees_the_reason_and_all_the_evidence_and_is_checked_too(review):
    lost = {"all year": "E1.3 unconfirmed: It loses “in summer”."}
    mended = "<2> Visitors may walk along the crest in summer [E1]."
    with ScriptedModel(judge(lost), repair(mended)) as model:
        reviewed = await review(f"{NEAP} [E1]. The crest is open all year [E1].", model)

    (asked,) = (each.text for each in model.requests if "failed their check" in each.text)
    assert all(words in asked for words in (NEAP, "It loses “in summer”", "High water is at noon"))
    assert as_text(reviewed.blocks) == f"{NEAP}. Visitors may walk along the crest in summer."
    assert [each.outcome for each in reviewed.removed] == ["repaired"]


async def test_there_is_only_one_repair(review):
    with ScriptedModel(judge(), repair("1. Output falls to 85 MW on a neap tide [E1].")) as model:
        reviewed = await review("Output falls to 95 MW on a neap tide [E1].", model)

    assert [each.kind for each in sentences_of(reviewed.blocks)] == ["quote"]


@pytest.mark.parametrize(
    ("verdict", "shown"),
    [("unconfirmed", "Yes, certainly. (unconfirmed)"), ("contradicted", "Lost.")],
)
async def test_the_answer_is_never_dropped_in_silence(review, verdict, shown):
    with ScriptedModel(judge({"Yes": verdict}), repair("<1> NONE")) as model:
        reviewed = await review(f"Yes, certainly [E1].\n\n{NEAP} [E1].", model, apology="Lost.")
    assert as_text(reviewed.blocks) == f"{shown}\n\n{NEAP}."


async def test_a_false_heading_goes_and_a_list_goes_with_its_lead_in(review):
    rulings = {"is safe": "contradicted: No.", "Avoid": "contradicted: No."}
    draft = f"## Swimming is safe\n\nAvoid these:\n\n- {NEAP} [E1]."
    with ScriptedModel(judge(rulings)) as model:
        assert list(all_text((await review(draft, model, repair=False)).blocks)) == []


async def test_paragraphs_are_judged_once_each_and_shown_in_order(review):
    shown, long = [], " ".join([f"{NEAP} [E1]."] * 25)
    with ScriptedModel(judge()) as model:
        draft = f"{NEAP} [E1].\n\n## Tides\n\n{long}\n\nThe gift shop closes at five [E1]."
        reviewed = await review(draft, model, on_passed=shown.append)

    assert [len(blocks) for blocks in shown] == [1, 2, 1]
    assert sum(shown, ()) == reviewed.blocks
    assert sum(not is_exam(each) for each in model.requests) == 3
    assert any("Just before, in the report:\n## Tides" in each.text for each in model.requests)


async def test_a_judged_report_verifies_with_no_model(review, assistant, tmp_path):
    rulings = {
        "lower": "E1.2 E1.5 reasoned = 1 - 90/240",
        "Plan": "E1.5 advice",
        "moon": "background",
        "2017": "missing",
    }
    draft = "It is **62.5% lower** [E1]. Plan for it [E1]. The moon pulls [B]. 2017 is not covered."
    with ScriptedModel(judge(rulings)) as model:
        reviewed = await review(draft, model)
    publish(report(*reviewed.blocks), path := tmp_path / "report.md")

    outcome = await assistant.verify(path)
    assert "**62.5% lower**. Plan for it.[^1] The moon pulls. *(not from" in path.read_text("utf-8")
    assert "1 - 90/240 = 0.625" in path.with_suffix(".html").read_text("utf-8")
    assert outcome.ok and not any(each.edited for each in outcome.sentences)
    assert [it.nature for it in outcome.sentences] == [
        "reasoned",
        "advice",
        "background",
        "missing",
    ]


async def test_verify_and_check_ask_the_chat_model_only_when_told_to(assistant_with, tmp_path):
    text = "Visitors may walk along the crest in summer."
    publish(report(paragraph(claim(text, "E1"))), path := tmp_path / "report.md")
    with ScriptedModel(judge({"crest": "E1.1 contradicted: It is fenced off."})) as model:
        assistant = assistant_with(model.environment)
        assert (await assistant.verify(path)).ok and (await assistant.check(text, [text])).supported
        assert model.requests == []
        outcome = await assistant.verify(path, judge=True)
        finding = await assistant.check(text, [text], judge=True)

    assert (outcome.ok, outcome.sentences[0].reason) == (False, "It is fenced off.")
    assert (finding.verdict, finding.reason) == ("contradicted", "It is fenced off.")


async def test_judging_is_refused_without_a_model_that_can(assistant_with):
    with pytest.raises(UsageError, match="needs a chat model"):
        await assistant_with().check("Tides turn.", ["Tides turn."], judge=True)
    with ScriptedModel(approves_anything()) as model, pytest.raises(QuothError, match="stronger"):
        await assistant_with(model.environment).check("Tides turn.", ["Tides turn."], judge=True)


@pytest.mark.parametrize("verdict", ["not supported", "partially supported: only in summer"])
def test_a_hedged_verdict_is_no_approval(verdict):
    with pytest.raises(ToolError, match="one verdict"):
        read_rulings([f"1 E1.1 {verdict}"], {"E1": [(0, 5)]})


async def test_saying_what_is_missing_brings_no_amount(review):
    assert await only(review, "It gives 777 MW, but no yearly figure [E1].", "missing") is None


async def test_code_falls_with_the_warning_that_led_in_to_it(review):
    draft = "Never run these 77 commands [E1]:\n\n```\nsluice open --all\n```"
    with ScriptedModel(judge({"77": "unconfirmed: No.", "sluice": "E1.1 example"})) as model:
        assert (await review(draft, model, repair=False)).blocks == ()


async def test_an_answer_that_fails_after_a_preamble_is_said_to_be_missing(review):
    with ScriptedModel(judge({"Here": "transition", "777": "contradicted: No."})) as model:
        draft = "Here is the answer.\n\nIt is 777 [E1]."
        reviewed = await review(draft, model, repair=False, apology="It is missing.")
    assert [each.text for each in sentences_of(reviewed.blocks)][-1] == "It is missing."
