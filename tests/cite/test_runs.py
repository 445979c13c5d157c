"""`cite` from end to end, with a chat model and without."""

import json
import shutil
import subprocess
import sys

import docx
import pytest

from quoth import Assistant
from quoth.commands.cite.copies import Wording
from quoth.commands.cite.statements import Statement
from quoth.commands.cite.twins import twins
from quoth.commands.cite.verdicts import examined
from quoth.errors import UsageError
from quoth.team.user import User
from tests.support.chat import ScriptedModel
from tests.support.drafts import DRAFT, ON_THE_WEB, TRUE, UNKNOWN, WRONG, script, standings
from tests.support.reports import MANUAL, evidence
from tests.support.site import page

EXPECTED = {TRUE: "supported", WRONG: "contradicted", UNKNOWN: "unfound"}


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "work").mkdir()
    (path := tmp_path / "work" / "memo.md").write_text(DRAFT)
    return path


@pytest.fixture
def pages(site):
    return [f"{site.url}/barrage", f"{site.url}/wildlife"]


async def test_with_no_chat_model_the_archive_settles_each_claim(assistant, site, draft, pages):
    await assistant.add(pages)

    found = await assistant.cite(draft)

    assert standings(found) == EXPECTED
    assert [it.text for it in found.sentences[0].passages] == [TRUE]
    assert "by 28 percent" in found.sentences[1].passages[0].text
    assert found.uncited == ("Dear Ann,", "Shall we visit?")
    assert draft.read_text() == DRAFT and site.queries == []
    copy = found.cited_copy.read_text()
    assert f"{TRUE}[^quoth1] {WRONG}[^quoth2] *(contradicted)*" in copy
    assert f"{UNKNOWN} *(no source found)*" in copy
    checked = await assistant.verify(found.cited_copy)
    assert [it.verdict for it in checked.sentences] == ["supported", "contradicted"]


async def test_the_chat_model_judges_and_code_has_the_last_word(assistant_with, draft, pages):
    lenient = "The barrage has 61 bulb turbines with a combined capacity of 192 megawatts."
    draft.write_text(f"{DRAFT}\n{lenient} I think that it is ugly.\n")
    with ScriptedModel(*script()) as model:
        found = await assistant_with(model.environment).cite(draft, sources=pages)

    assert standings(found) == EXPECTED | {lenient: "unfound"}
    assert found.sentences[1].reason == "The source has 28 percent."
    assert "I think that it is ugly." in found.uncited


async def test_named_sources_shut_out_the_archive(judging, draft, pages):
    await judging.add(pages[0])
    assert standings(await judging.cite(draft, sources=pages[1]))[TRUE] == "unfound"


async def test_no_copy_of_the_draft_is_its_support(judging, site, draft):
    word = docx.Document()
    for line in DRAFT.replace("16 bulb", "sixteen bulb").split("\n\n"):
        word.add_paragraph(line)
    word.save(draft.with_name("older.docx"))
    site.pages["/blog"] = page("A blog", f"{TRUE} {WRONG}", UNKNOWN)
    earlier = draft.with_name("other.md")
    earlier.write_text(f"{UNKNOWN}\n\n" + "Gulls nest on the wall in spring. " * 9)
    (await judging.cite(earlier)).cited_copy.rename(draft.with_name("evidence.md"))
    earlier.unlink()

    found = await judging.cite(draft, sources=[draft.parent, f"{site.url}/blog"])

    assert set(standings(found).values()) == {"unfound"}
    left_out = {each.url.rpartition("/")[2] for each in found.unread}
    assert left_out == {"memo.md", "older.docx", "blog", "evidence.md"}
    assert set(standings(await judging.cite(draft)).values()) == {"unfound"}


def test_a_long_document_is_a_copy_only_if_it_has_the_draft_in_one_stretch():
    own = [f"Pier {n} was rebuilt with {n + 3} oak piles after the gale." for n in range(12)]
    other = [f"Boat {n} lands crab and lobster on most days of the week, " * 3 for n in range(12)]
    wording = Wording(" ".join(own))

    assert wording.is_copied_in(" ".join([*other, *own, *other]))
    assert wording.is_copied_in(" ".join(own[:2]))
    assert not wording.is_copied_in(" ".join(map(str.__add__, other, own)))


@pytest.mark.parametrize("with_model", [False, True])
async def test_only_approved_queries_reach_the_web(assistant, judging, site, draft, with_model):
    assistant = judging if with_model else assistant
    draft.write_text(f"{ON_THE_WEB}\n\n{UNKNOWN}\n")

    waiting = await assistant.cite(draft, web=True)

    assert (waiting.status, len(waiting.proposed), site.requests) == ("partial", 2, [])
    assert with_model or "4,400" not in waiting.proposed[1]
    found = await assistant.cite_from_web(waiting.run, ["Orlen goat cheese"])
    assert site.queries == ["Orlen goat cheese"] and found.status == "complete"
    assert standings(found) == {ON_THE_WEB: "supported", UNKNOWN: "unfound"}
    assert found.cited_copy == waiting.cited_copy
    with pytest.raises(UsageError, match="No queries"):
        await assistant.cite_from_web(waiting.run, ["Zephyrine"])


async def test_the_user_s_files_never_reach_the_writer_of_queries(judging, model, draft):
    (deed := draft.with_name("deed.md")).write_text("Zephyrine sold the lighthouse to Quillon.")

    async def refuse(plan):
        return []

    found = await judging.cite(draft, sources=deed, web=True, user=User(refuse))

    asked = [it.text for it in model.requests if "submit_queries" in it.tools]
    assert asked and not any("Quillon" in text for text in asked)
    assert (found.status, found.searched) == ("complete", ())


async def test_a_spent_budget_is_told_and_resume_finishes(judging, draft, pages):
    found = await judging.cite(draft, sources=pages, max_tokens=2500)
    assert found.status == "partial" and "--max-tokens" in found.message

    await judging.resume(found.run, max_tokens=100_000)

    assert all(each.judged for each in (await judging.citations(found.run)).sentences)


async def test_nothing_of_the_user_s_is_overwritten(judging, draft):
    copy = (await judging.cite(draft)).cited_copy
    assert (await judging.cite(draft)).cited_copy == copy == draft.with_name("memo.cited.md")
    copy.write_text(edited := copy.read_text().replace("Ann", "Bob"))

    assert (await judging.cite(draft)).cited_copy.name == "memo.cited (2).md"
    for output in (draft, copy):
        with pytest.raises(UsageError, match="overwrite"):
            await judging.cite(draft, output=output)
    assert (draft.read_text(), copy.read_text()) == (DRAFT, edited)


def test_the_command_shows_the_queries_and_takes_silence_for_no(site, model, draft, monkeypatch):
    for name, value in (site.environment | model.environment).items():
        monkeypatch.setenv(name, value)
    draft.write_text(ON_THE_WEB)

    def quoth(*arguments, typed=""):
        command = [sys.executable, "-m", "quoth", "cite", str(draft), "--web", *arguments]
        return subprocess.run(command, input=typed, capture_output=True, text=True, check=False)

    silent = quoth()
    assert (silent.returncode, site.queries) == (1, [])
    assert "UNFOUND" in silent.stdout and "1. the milk of mountain goats" in silent.stderr
    approved = quoth("--json", typed="1 Orlen cheese\ny\n")
    found = json.loads(approved.stdout)
    assert (approved.returncode, site.queries, found["ok"]) == (0, ["Orlen cheese"], True)
    assert found["counts"] == {"supported": 1, "unconfirmed": 0, "contradicted": 0, "failed": 0}
    assert found["sentences"][0]["sources"] == [f"{site.url}/cheese"]


def test_the_device_passes_no_figure_that_it_cannot_tell_from_the_next():
    text = (
        "Fines may be up to 2% of turnover for minor breaches, "
        "or up to 4% of turnover for serious ones."
    )
    claim, passage = "Fines can reach 4% of turnover.", evidence("E1", MANUAL, text).passage

    assert list(twins(claim, text)) == ["Fines can reach 2% of turnover."]
    found = examined(Statement(claim, claim, "", "", 0, 0, 0, 0, True), [passage])
    assert found.standing == "unfound" and "several such figures" in found.reason


@pytest.mark.parametrize("output", ["reports", "reports/sent.md"])
async def test_a_named_copy_is_found_in_a_copied_workspace(assistant, pages, tmp_path, output):
    root = assistant.workspace.root
    assistant.workspace.drafts.mkdir(parents=True)
    (draft := assistant.workspace.drafts / "memo.md").write_text(TRUE)
    found = await assistant.cite(draft, sources=pages, output=root / output)
    assistant.library.close()
    copy = shutil.copytree(root, tmp_path / "copy")

    async with Assistant(copy) as moved:
        path = (await moved.citations(found.run)).cited_copy

    assert path.is_file() and path == copy / found.cited_copy.relative_to(root)
