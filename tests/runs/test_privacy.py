"""Text from the user's files never goes to the web, in that run or a later one."""

import pytest

from tests.support.chat import ScriptedModel, calls, says
from tests.support.site import TOPIC, page
from tests.support.team import published, script

SECRET = "Zephyrine"
MEMO = f"""# {SECRET} turbine plan

The Marrow Bay tidal barrage will generate power with the secret {SECRET} turbines from 2031.

## {SECRET} and wildlife

The {SECRET} turbines of the barrage harm fewer birds, fish and mudflats in Marrow Bay.
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/memo.md").write_text(MEMO)
    return tmp_path / "private"


async def test_a_run_on_files_makes_no_request(assistant, site, folder, workspace):
    result = await assistant.research(TOPIC, sources=folder)
    await assistant.update(result.report)

    assert any(SECRET in text for text in published(result))
    assert site.requests == []
    assert not workspace.lessons.exists()


async def test_files_and_the_web_together_keep_the_files_out_of_queries(assistant, site, folder):
    result = await assistant.research(TOPIC, sources=folder, web=True, depth="deep")
    texts = " ".join(published(result))
    await assistant.update(result.report)

    assert SECRET in texts and "ebb tide" in texts
    assert SECRET.lower() not in " ".join(site.requests).lower()


@pytest.mark.parametrize("place", ["folder", "intranet"])
async def test_recalled_files_reach_neither_a_web_researcher_nor_the_web(
    assistant_with, site, folder, place
):
    site.results = ["/barrage", "/wildlife"]
    site.pages["/memo"] = page("Turbine plan", *MEMO.split("\n\n")[1::2])
    await assistant_with().add(folder if place == "folder" else f"{site.url}/memo")
    leak = calls("request_research", question=f"What is {SECRET}?", query=f"{SECRET} turbines")
    outline = calls(
        "submit_outline", sections=["Turbines"], missing=[{"question": "Cost?", "query": "cost"}]
    )
    replies = script(outline=outline, report=[leak, says("NONE")], notes=calls("finish"))
    with ScriptedModel(*replies) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.research(TOPIC, my_files=True)

    steps = await assistant.trace(result.run)
    sent = [step.output for step in steps if step.name == "Assignment"]
    assert any(SECRET in str(each) for each in sent if each["scope"] == "sources")
    assert not any(SECRET in str(each) for each in sent if each["scope"] == "web")
    assert [SECRET in it.text for it in model.requests if "submit_outline" in it.tools] == [False]
    assert "cost" in site.queries
    assert SECRET.lower() not in " ".join(site.requests).lower()


async def test_a_page_is_forgotten_by_the_address_that_it_was_added_by(assistant, site):
    site.pages["/old"] = f'<meta http-equiv="refresh" content="0; url={site.url}/barrage">'
    typed = f"{site.url}/old?utm_source=mail#top"
    (source,) = (await assistant.add(typed)).sources

    await assistant.forget(typed)

    assert source.url == f"{site.url}/barrage"
    assert assistant.library.snapshots.get(source.id) is None
