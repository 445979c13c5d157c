import pytest

from quoth.commands.ask.follow_ups import with_subject
from quoth.errors import NotFoundError
from tests.library.test_forget import files_holding
from tests.runs.test_privacy import MEMO, SECRET
from tests.support.chat import ScriptedModel, calls, says
from tests.support.judge import judge
from tests.support.revising import copied, researched
from tests.support.site import TOPIC, Site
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


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def original(site, tmp_path_factory):
    topics = "How is Orlen cheese made and ripened?", TOPIC
    return researched(tmp_path_factory.mktemp("original"), site.environment, *topics)


@pytest.fixture
def report(original, workspace):
    return copied(original, workspace)


async def test_a_reports_thread_is_kept_through_a_new_name_and_an_update(assistant, report, site):
    first = await assistant.ask("How many turbines does it have?", about=report)
    for file in report.parent.glob(f"{report.stem}.*"):
        file.rename(file.with_stem("barrage"))
    await assistant.update(renamed := report.with_stem("barrage"))
    second = await assistant.ask("What does its dredging cost?", after=first.run)
    third = await assistant.ask("Summarise this report", about="barrage")

    assert "dredging" in second.answer.lower() and "Marrow Bay" in second.meant
    assert third.sentences and all(it.text in renamed.read_text("utf-8") for it in third.sentences)
    thread = [turn.id for turn in await assistant.conversation(renamed)]
    assert thread == [first.run, second.run, third.run]


async def test_another_subject_does_not_stand_in_and_research_is_offered(assistant, report):
    result = await assistant.ask("Where does it ripen?", about=report)

    assert (result.status, result.answer) == ("no_evidence", "")
    assert "Marrow Bay" in result.to_research and "ripen" in result.to_research


async def test_a_summary_leaves_out_what_the_user_has_cut(assistant, report):
    cut = (await assistant.ask("tl;dr", about=report)).sentences[0].text
    report.write_text(report.read_text("utf-8").replace(cut, ""), "utf-8")
    assert cut not in (await assistant.ask("tl;dr", about=report)).answer


async def test_an_offer_to_research_takes_no_word_from_a_private_report(assistant, tmp_path):
    (memo := tmp_path / "memo.md").write_text(MEMO)
    report = (await assistant.research(f"What is planned for {SECRET}?", sources=memo)).report
    result = await assistant.ask("Who insures it?", about=report)

    assert SECRET in result.meant
    assert result.to_research == "Who insures it?"


async def test_a_question_and_its_follow_ups_are_held_to_a_source(assistant, report, site):
    held = await assistant.ask(QUESTION, source="/BARRAGE")
    barred = await assistant.ask("What milk is Orlen cheese made from?", after=held.run)
    freed = await assistant.ask("What milk is Orlen cheese made from?", after=held.run, source=[])

    assert {item.passage.source.url for item in held.evidence} == {f"{site.url}/barrage"}
    assert (barred.status, freed.status) == ("no_evidence", "complete")
    with pytest.raises(NotFoundError, match="No stored source has 'barage'"):
        await assistant.ask(QUESTION, source="barage")


async def test_the_users_own_note_answers_as_theirs(assistant, report, workspace):
    advice = "I advised Acme to renew the lease for five years."
    note = await assistant.save_note("Call with Acme", f"{advice}\n\nLunch was late.")
    result = await assistant.ask("What did I advise Acme?")
    other = await assistant.ask("What did I advise Globex?")

    assert result.answer == f"From your own note “Call with Acme”: “{advice}”"
    assert (result.status, result.sentences, result.evidence) == ("complete", (), ())
    assert other.status == "no_evidence"
    assert (await assistant.ask(QUESTION)).from_notes == ()
    await assistant.forget(note.id)
    assert not files_holding(workspace, "renew the lease")


async def test_a_model_reads_a_follow_up_with_the_report_and_the_turns(assistant_with, report):
    await assistant_with().ask("How does it generate power?", about=report)
    meant = calls("submit_question", question=QUESTION, query="turbines capacity")
    meant = meant.when("Q: How does it generate power?", TOPIC, "Next question: With how many?")
    written = cites(f"{TURBINES} {{16 bulb}}.").when("The conversation so far")
    with ScriptedModel(judge(), meant, written) as model:
        result = await assistant_with(model.environment).ask("With how many?", about=report)

    assert (result.meant, result.answer) == (QUESTION, f"{TURBINES}.")


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("Is it dangerous?", "Is git reset --hard dangerous?"),
        ("What are its options?", "What are git reset --hard's options?"),
        ("What are the downsides?", "What are the downsides (git reset --hard)?"),
        ("Is git reset --hard safe?", "Is git reset --hard safe?"),
    ],
)
def test_quote_mode_names_the_subject_that_a_follow_up_leaves_unsaid(question, meant):
    assert with_subject(question, "git reset --hard") == meant
