from tests.support.chat import ScriptedModel, says
from tests.support.judge import judge
from tests.support.site import TOPIC
from tests.support.team import TURBINES, cites

QUESTION = "How many turbines does the Marrow Bay barrage have?"


async def test_an_answer_comes_from_the_archive_alone(assistant, site):
    await assistant.research(TOPIC)
    site.requests.clear()

    result = await assistant.ask(QUESTION)

    assert "16 bulb turbines" in result.answer
    assert f"{site.url}/barrage" in {item.passage.source.url for item in result.evidence}
    assert site.requests == []


async def test_what_the_archive_lacks_is_not_known(assistant):
    empty = await assistant.ask(QUESTION)
    await assistant.research(TOPIC)
    unrelated = await assistant.ask("Who won the chess olympiad in Marrow Bay?")

    assert (empty.status, unrelated.status, unrelated.answer) == ("no_evidence", "no_evidence", "")


async def test_a_follow_up_is_read_with_the_question_before_it(assistant):
    await assistant.research(TOPIC)
    await assistant.research("How is Orlen cheese made and ripened?")

    first = await assistant.ask("What milk is Orlen cheese made from?")
    second = await assistant.ask("Where does it ripen?", after=first.run)
    third = await assistant.ask(QUESTION, after=second.run)

    assert "slate caves" in second.answer
    assert "16 bulb turbines" in third.answer and "Orlen" not in third.answer


async def test_a_short_question_about_a_report_is_not_drowned_by_its_topic(assistant):
    report = (await assistant.research(TOPIC)).report
    result = await assistant.ask("How many turbines does it have?", about=report.stem)
    assert "16 bulb turbines" in result.answer


async def test_a_models_answer_is_checked(assistant_with):
    await assistant_with().research(TOPIC)
    lie = cites(f"{TURBINES} {{16 bulb}}. The barrage opened in 1987 {{16 bulb}}.")
    with ScriptedModel(judge(), lie, says("<2> NONE").when("failed their check")) as model:
        result = await assistant_with(model.environment).ask(QUESTION)

    assert result.answer.startswith(TURBINES)
    assert "in 1987" not in result.model_dump_json()
