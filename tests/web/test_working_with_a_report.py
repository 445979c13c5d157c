"""Conversing with a report, revising and editing it in Chromium, with a chat model and without."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import audit, press
from tests.support.chat import ScriptedModel, calls
from tests.support.judge import judge
from tests.support.revising import needs, part, revision
from tests.support.server import Server
from tests.support.site import TOPIC
from tests.support.team import MUDFLATS, TURBINES, cites, script

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module", params=["quote mode", "a chat model"])
def model(request):
    if request.param == "quote mode":
        yield None
        return
    with ScriptedModel(*script(judge=judge({"82": "* contradicted: It says 28."}))) as model:
        yield model


@pytest.fixture(scope="module")
def server(server, site, model, tmp_path_factory):
    if model is None:
        yield server
        return
    with Server(tmp_path_factory.mktemp("served"), site.environment | model.environment) as own:
        yield own


@pytest.fixture(scope="module")
def report(server):
    return f"/reports/{server.when(server.post('/runs', topic=TOPIC))['report_name']}"


def ask(page, question):
    page.get_by_label("Ask a follow-up").fill(question)
    press(page, "Ask")
    expect(page.locator(".turn h2").filter(has_text=question)).to_be_visible()
    expect(page.locator("[data-awaited]")).to_have_count(0)
    page.wait_for_load_state()
    return page.locator(".turn").last


def test_a_conversation_on_a_phone(page, server, model, report):
    if model:
        for meant, reply in (
            ("How many turbines has the barrage?", f"{TURBINES} {{16 bulb}}."),
            ("Who insures the Marrow Bay barrage?", "NONE"),
            ("What did I promise Okonkwo?", "NONE"),
        ):
            reads = calls("submit_question", question=meant, query=meant)
            model.add(reads.when(tool="submit_question"), cites(reply).when(f"Request: {meant}"))
    server.post("/notes", title="Site visit", text="I promised Okonkwo a map of the sluices.")
    page.set_viewport_size(PHONE)
    page.goto(report)
    expect(page.get_by_label("Ask a follow-up")).to_be_in_viewport()

    answered = ask(page, "How many turbines does it have?")
    expect(answered).to_contain_text("16 bulb turbines")
    answered.locator(".sentence .cite").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("192 megawatts")
    page.keyboard.press("Escape")
    offer = ask(page, "Who insures it?").get_by_role("link", name="Research it")
    assert "Marrow" in offer.get_attribute("href")
    own = ask(page, "What did I promise Okonkwo?").locator(".own-words")
    expect(own).to_contain_text("From your own note, Site visit")
    audit(page)

    page.get_by_role("link", name="Back to the report").click()
    page.get_by_role("link", name="Who insures it?").click()
    expect(page.locator(".turn")).to_have_count(3)


def test_revising_comparing_and_restoring(page, model, report):
    if model:
        model.add(needs(), revision(lambda it: {"replace": [part(it, MUDFLATS, "")]}))
    page.goto(report)
    before = page.locator(".report .sentence").count()
    press(page, "Revise")
    page.get_by_label("What should change?").fill("shorter")
    audit(page)
    press(page, "Revise the report")
    expect(page.locator(".outcome del").first).to_be_visible()

    page.get_by_role("link", name="Read the report").click()
    expect(page.locator(".report .sentence")).not_to_have_count(before)
    page.goto(f"{report}/versions")
    expect(page.locator(".changes del").first).to_be_visible()
    audit(page)
    page.get_by_role("link", name="1. Written").click()
    press(page, "Restore version 1")
    expect(page.locator(".report .sentence")).to_have_count(before)


def test_editing_in_place_and_verdicts_that_stay(page, model, report):
    page.goto(report)
    press(page, "Edit")
    page.locator(".editable .words", has_text="by 28 percent").first.click()
    box = page.get_by_label("Markdown of this part")
    box.fill(box.input_value().replace("by 28 percent", "by 82 percent"))
    audit(page)
    press(page, "Save and check")
    wrong = page.locator(".sentence", has_text="by 82 percent")
    expect(wrong.locator(".mark")).to_have_text("contradicted")
    expect(page.get_by_role("button", name="Edit", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )

    page.get_by_label("More for this report").click()
    page.get_by_role("link", name="Check again").click()
    expect(page.get_by_role("heading", name="The report needs attention")).to_be_visible()
    page.get_by_role("link", name="Back to the report").click()
    expect(wrong.locator(".mark")).to_have_text("contradicted")
    audit(page)
    page.goto("/reports")
    expect(page.locator("li", has=page.locator(f"[href='{report}']"))).to_contain_text(
        "1 contradicted"
    )
