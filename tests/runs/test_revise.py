"""Revising a report, editing it, and its versions. Each test has its own copy of one workspace."""

import re

import pytest

from quoth.errors import ConflictError, NotFoundError, QuothError, UsageError
from quoth.publish import versions
from quoth.publish.parts import parts_of
from quoth.publish.verdicts import as_checked
from quoth.team.delivery import report_lock
from tests.runs.test_privacy import MEMO, SECRET
from tests.support.chat import ScriptedModel, calls, fails, says
from tests.support.judge import judge
from tests.support.revising import copied, needs, part, researched, revision
from tests.support.site import TOPIC, Site
from tests.support.team import MUDFLATS, TURBINES, WORKS, script

OWN = "Ask Priya about the sluices."
DREDGING = "Silt collects behind the wall and has to be dredged every second summer"


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def originals(site, tmp_path_factory):
    """A workspace with a written report, and one with a report of quotes."""
    with ScriptedModel(*script()) as model:
        written = researched(
            tmp_path_factory.mktemp("written"), site.environment | model.environment, TOPIC
        )
    return {
        "written": written,
        "quoted": researched(tmp_path_factory.mktemp("quoted"), site.environment, TOPIC),
    }


@pytest.fixture
def written(originals, workspace):
    return copied(originals["written"], workspace)


@pytest.fixture
def quoted(originals, workspace):
    return copied(originals["quoted"], workspace)


def text_of(report):
    return report.read_text("utf-8")


def by_hand(report, old, new):
    assert old in text_of(report)
    report.write_text(text_of(report).replace(old, new), "utf-8")


async def edit(assistant, report, old, new):
    return await assistant.edit_report(report, old, new, at=text_of(report).index(old))


def standings(report):
    return {claim.sentence.text: claim.sentence.mark for claim in as_checked(report).claims}


def difference(result):
    return [tuple(it and it.text for it in (each.before, each.after)) for each in result.changes]


async def test_only_what_was_asked_changes_and_the_users_edits_stay(assistant_with, written):
    by_hand(written, "## Wildlife\n\n", f"## Wildlife\n\n{OWN}\n\n")
    by_hand(written, "reduced the area of", "shrank the area of")
    before, short = text_of(written), "The barrage has 16 bulb turbines"
    reply = revision(lambda it: {"replace": [part(it, TURBINES, f"{short} {{16 bulb}}.")]})
    with ScriptedModel(judge(), needs(), reply.when(OWN)) as model:
        result = await assistant_with(model.environment).revise(written, "shorter")

    assert result.status == "complete"
    assert difference(result) == [(f"{WORKS}.", f"{short}."), (f"{TURBINES}.", None)]
    opening, _, rest = text_of(written).partition("## How it works")
    assert before.startswith(opening) and f"{short}." in rest and "192" not in rest.split("##")[0]
    assert OWN in rest and "shrank the area of" in rest and MUDFLATS not in rest.split("## S")[0]
    assert "What changed" not in text_of(written)


async def test_what_is_new_is_checked_and_a_failure_costs_no_text(assistant_with, written):
    lie = "The barrage drowned 900 otters {28 percent}."
    reply = revision(
        lambda it: {"replace": [part(it, MUDFLATS, lie)], "title": "Otters, see evil.example.com"}
    )
    repair = says("<1> NONE").when("failed their check")
    with ScriptedModel(judge(), needs(), reply, repair) as model:
        result = await assistant_with(model.environment).revise(written, "mention otters")

    assert MUDFLATS in text_of(written)
    assert "900" not in text_of(written) and "evil" not in text_of(written)
    assert "Failed its check" in result.message


async def test_more_is_researched_and_no_edit_shapes_a_query(assistant_with, written, site):
    by_hand(written, "## Wildlife\n\n", f"## Wildlife\n\nOur client is {SECRET}.\n\n")
    asks = needs("What does the Marrow Bay barrage cost to maintain?")
    researches = calls("submit_findings").when(tool="submit_findings").always()
    added = {"after": 5, "markdown": f"## Costs\n\n{DREDGING} {{Silt collects}}."}
    with ScriptedModel(judge(), asks, researches, revision(lambda _: {"insert": [added]})) as model:
        result = await assistant_with(model.environment).revise(written, "add a section on costs")

    assert difference(result) == [(None, "Costs"), (None, f"{DREDGING}.")]
    assert standings(written)[f"{DREDGING}."] == ""
    told = [each.tools for each in model.requests if SECRET in each.text]
    assert told and all("submit_revision" in tools and "search" not in tools for tools in told)


async def test_a_private_report_is_revised_without_the_web(assistant, site, tmp_path):
    (memo := tmp_path / "memo.md").write_text(MEMO)
    report = (await assistant.research(TOPIC, sources=memo, web=True)).report
    site.requests.clear()
    result = await assistant.revise(report, f"add a section on {SECRET} insurance claims")

    assert (result.status, site.requests) == ("no_evidence", [])
    assert "--web" in result.message


@pytest.mark.parametrize("last", ["write_atomically", "_write_record"])
async def test_a_stop_while_writing_is_resumed_without_a_second_revision(
    assistant_with, written, monkeypatch, last
):
    whole = getattr(versions, last)

    def dies(*arguments, **options):
        whole(*arguments, **options)
        if written in arguments:
            raise OSError("The power failed.")

    added = {"after": 5, "markdown": f"## Power\n\n{TURBINES} {{16 bulb}}."}
    with ScriptedModel(judge(), needs(), revision(lambda _: {"insert": [added]})) as model:
        assistant = assistant_with(model.environment)
        with monkeypatch.context() as patch, pytest.raises(QuothError):
            patch.setattr(versions, last, dies)
            await assistant.revise(written, "add a section on power")
        result = await assistant.resume()

    assert result.status == "complete" and len(result.changes) == 2
    assert text_of(written).count("## Power") == 1
    assert set(standings(written).values()) == {""}


async def test_a_model_that_gives_out_changes_nothing(assistant_with, written):
    before = text_of(written)
    with ScriptedModel(judge(), needs(), fails(400).when(tool="submit_revision").always()) as model:
        result = await assistant_with(model.environment).revise(written, "shorter")
    assert (result.status, result.cause, text_of(written)) == ("failed", "model", before)


async def test_with_no_model_it_says_what_needs_one_and_resumes_with_it(assistant_with, written):
    refused = await assistant_with().revise(written, "for a lawyer")
    reply = revision(lambda it: {"replace": [part(it, MUDFLATS, "")]})
    with ScriptedModel(judge(), needs(), reply) as model:
        resumed = await assistant_with(model.environment).resume()

    assert refused.status == "failed" and "“for a lawyer” needs a chat model" in refused.message
    assert difference(resumed) == [("Wildlife", None), (f"{MUDFLATS}.", None)]


async def test_rules_shorten_but_keep_the_opening_and_the_users_words(assistant, quoted):
    opening = as_checked(quoted).claims[0].sentence.text
    by_hand(quoted, "## Sources", f"{OWN}\n\n## Sources")
    result = await assistant.revise(quoted, "Make it much shorter, and for a lawyer")

    assert {change.kind for change in result.changes} == {"removed"}
    assert opening in text_of(quoted) and OWN in text_of(quoted)
    assert "“for a lawyer” needs a chat model" in result.message


async def test_a_dropped_source_is_gone_and_no_update_brings_it_back(assistant, quoted, site):
    sources = as_checked(quoted).document.sources
    [(source, numbers)] = [it for it in sources.items() if it[0].url == f"{site.url}/wildlife"]
    unsure = await assistant.revise(quoted, "drop that source")
    result = await assistant.revise(quoted, f"drop source {numbers[0]}")
    await assistant.update(quoted)

    assert unsure.status == "no_evidence" and f"{numbers[0]}. {source.title}" in unsure.message
    assert f"Dropped the source {source.title}" in result.message
    assert source.url not in text_of(quoted) and source.title not in text_of(quoted)
    assert (await assistant.verify(quoted)).ok


async def test_rules_add_and_remove_a_section(assistant, written):
    added = await assistant.revise(written, "Add a section on dredging.")
    with_it = text_of(written)
    await assistant.revise(written, "remove the wildlife section")
    nothing = await assistant.revise(written, "add a section on chess")

    assert {change.kind for change in added.changes} == {"added"}
    assert "## Dredging" in with_it and "4 million" in with_it
    assert "## Wildlife" in with_it and "## Wildlife" not in text_of(written)
    assert nothing.status == "no_evidence"


async def test_an_edit_is_checked_and_its_verdict_stays(assistant, written):
    right, wrong = "The barrage has 16 bulb turbines", MUDFLATS.replace("28", "82")
    await edit(assistant, written, TURBINES, right)
    found = await edit(assistant, written, MUDFLATS, wrong)
    await assistant.revise(written, "add a section on dredging")

    assert [(each.text, each.failed) for each in found.sentences] == [(f"{wrong}.", True)]
    marks = standings(written)
    assert (marks[f"{right}."], marks[f"{wrong}."]) == ("", "contradicted")
    assert "contradicted</small>" in text_of(written.with_suffix(".html"))
    by_hand(written, "82 percent", "83 percent")
    assert standings(written)[f"{wrong.replace('82', '83')}."] == "not checked"


async def test_the_judges_verdict_on_an_edit_outlasts_a_check_without_it(assistant_with, written):
    loose = "Birds lost over a quarter of their feeding ground"
    with ScriptedModel(judge(otherwise="* supported")) as model:
        await edit(assistant_with(model.environment), written, MUDFLATS, loose)

    assert (await assistant_with().verify(written)).ok
    assert standings(written)[f"{loose}."] == ""


async def test_an_edit_never_overwrites_another(assistant, written):
    [mudflats] = [each for each in parts_of(text_of(written)) if each.markdown.startswith(MUDFLATS)]
    by_hand(written, "## How it works", "## How it all works")
    await assistant.edit_report(written, mudflats.markdown, OWN, at=mudflats.at)
    before = text_of(written)

    assert "## How it all works" in before and OWN in before
    with pytest.raises(ConflictError, match="no longer in"):
        await assistant.edit_report(written, mudflats.markdown, "Later.", at=mudflats.at)
    with pytest.raises(ConflictError, match="several times"):
        await assistant.edit_report(written, WORKS, "Later")
    with report_lock(assistant.library, written), pytest.raises(ConflictError, match="A run is"):
        await assistant.edit_report(written, OWN, "Later.")
    assert text_of(written) == before


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_parts_are_found_where_they_stand(ending):
    text = "\n\n# T\n\nOne.\nTwo.\n\n- a\n- b\n\n```\nx\n\ny\n```\n\n[^1]: note\n".replace(
        "\n", ending
    )
    parts = parts_of(text)
    assert [re.sub(r"\W", "", each.markdown) for each in parts] == ["T", "OneTwo", "ab", "xy"]
    assert all(text.startswith(each.markdown, each.at) for each in parts)


async def test_versions_are_listed_compared_and_restored_under_a_new_name(assistant, written):
    first = text_of(written)
    await assistant.revise(written, "remove the section on wildlife")
    await assistant.edit_report(written, "## How it works", "## Workings")
    for file in written.parent.glob(f"{written.stem}.*"):
        file.rename(file.with_stem("barrage"))
    report, last = written.with_stem("barrage"), text_of(written.with_stem("barrage"))

    causes = [each.cause for each in await assistant.versions(report)]
    revised = "Revised: remove the section on wildlife"
    assert causes == ["Written", revised, f"{revised}, with your edits"]
    [change] = await assistant.compare_versions(report, 2)
    assert (change.before.text, change.after.text) == ("How it works", "Workings")

    assert (await assistant.restore_version(report, 1)).number == 4
    assert text_of(report) == first and MUDFLATS in text_of(report.with_suffix(".html"))
    await assistant.restore_version(report, 3)
    assert text_of(report) == last
    assert await assistant.notes_from(*as_checked(report).record.runs)
    with pytest.raises(NotFoundError, match="from 1 to 5"):
        await assistant.restore_version(report, 0)
    with pytest.raises(UsageError, match="what should change"):
        await assistant.revise(report, " ")


async def test_a_passage_that_is_read_again_is_quoted_once(assistant, tmp_path):
    (memo := tmp_path / "memo.md").write_text(MEMO)
    report = (await assistant.research(TOPIC, sources=memo, web=True)).report
    await assistant.revise(report, f"add a section on {SECRET} turbines and birds")

    said = [claim.sentence.text for claim in as_checked(report).claims]
    assert sum("harm fewer birds" in each for each in said) == 1


async def test_a_section_of_that_name_is_added_and_no_table_that_mentions_it(assistant, tmp_path):
    (guide := tmp_path / "guide.md").write_text(
        "# Club guide\n\n## Boats\n\nA boat may have up to 12 passengers.\n\n"
        "## Lockers\n\nEach member gets a key from the warden, and returns it in March.\n\n"
        "## Duties\n\n| Who | Looks after |\n|---|---|\n| Bosun | Ropes, lockers and paint |\n"
    )
    asked = "How many passengers may a boat have?"
    report = (await assistant.research(asked, sources=guide)).report
    await assistant.revise(report, "add a section on lockers")

    assert "key from the warden" in text_of(report) and "Bosun" not in text_of(report)
