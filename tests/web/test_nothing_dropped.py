"""In real Chromium: what the user chose or typed is kept, or refused by name."""

import pytest
from playwright.sync_api import expect

from quoth.files import write_atomically
from tests.support.browser import audit, press
from tests.support.site import TOPIC


def document(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_trying_other_words_keeps_every_option(page, server, site):
    write_atomically(server.home / "uploads/kettle.md", "The kettle is descaled every Monday.")
    options = {
        "sources": ["uploads/kettle.md"],
        "web": False,
        "my_files": True,
        "plan": ["# of Quillfeather dismissals?", "Who dismissed Quillfeather?"],
        "review": False,
        "depth": "quick",
        "language": "en",
        "since": "2001-02-03",
        "fresh": True,
        "formats": ["docx"],
        "max_tokens": 50_000,
        "max_cost": 0.25,
        "max_seconds": 200,
    }
    first = server.when(server.post("/runs", topic="Quillfeather's dismissal", **options))
    page.goto(f"/runs/{first['run']}")

    page.get_by_role("link", name="Try other words").click()
    expect(page.get_by_label("Topic")).to_have_value("Quillfeather's dismissal")
    audit(page)
    page.get_by_label("Topic").fill("Why was Quillfeather sacked?")
    with page.expect_request("**/api/runs") as sent:
        press(page, "Research")
    expect(page.get_by_role("link", name="Try other words")).to_be_visible()

    assert sent.value.post_data_json == {"topic": "Why was Quillfeather sacked?", **options}
    assert "quillfeather" not in " ".join(site.requests).lower()


def test_my_files_are_used_only_if_the_box_is_ticked(page):
    expect(page.get_by_label("Use my files")).not_to_be_checked()


def test_a_question_that_begins_with_a_hash_stays_in_the_plan(page, server):
    question = "# of turbines in the Marrow Bay barrage?"
    run = server.post("/runs", topic=TOPIC, depth="quick", review=True)
    page.goto(f"/runs/{run['run']}")

    press(page, "Add a question")
    page.keyboard.insert_text(question)
    press(page, "Approve the plan")
    expect(page.locator(".outcome")).to_be_visible()

    (approved,) = (s for s in server.get(f"/runs/{run['run']}/trace") if s["name"] == "approve")
    assert approved["output"]["questions"][-1]["question"] == question


def test_a_file_chosen_during_an_upload_is_filed_too(page):
    page.goto("/documents")
    held = []
    page.route("**/api/documents", lambda route: held.append(route), times=1)
    chooser = page.locator("[type=file]")

    with page.expect_request("**/api/documents"):
        chooser.set_input_files(document("buoys.md", "# Buoys\n\nThe red buoy marks the reef."))
    chooser.set_input_files(document("slip.md", "# Slipway\n\nThe slipway is shut in winter."))
    expect(page.locator("#added .waiting")).to_have_count(2)
    held[0].continue_()

    expect(page.locator("#added p")).to_have_text(["Filed “Buoys”.", "Filed “Slipway”."])
    expect(page.locator("#documents")).to_contain_text("slip.md")


def test_one_bad_file_is_named_and_the_others_are_filed(page):
    page.goto("/documents")
    good = document("crane.md", "# Crane\n\nThe harbour crane lifts ten tonnes.")

    page.locator("[type=file]").set_input_files([document("tool.exe", "MZ"), good])

    expect(page.locator("#added .problem")).to_contain_text("tool.exe")
    expect(page.locator("#documents")).to_contain_text("crane.md")
    assert "400" in page.errors.pop()
    audit(page)


def test_the_api_also_files_the_good_files_of_a_batch(server):
    files = [("files", ("tool.exe", b"MZ")), ("files", ("ice.md", b"# Ice\n\nIce is sold daily."))]

    added = server.api.post("/api/documents", files=files).raise_for_status().json()

    assert [each["title"] for each in added["sources"]] == ["Ice"]
    assert [each["url"] for each in added["skipped"]] == ["tool.exe"]


@pytest.mark.parametrize("leaving", ["Save", "Cancel"])
def test_back_and_save_cannot_overwrite_another_tabs_edit(page, server, leaving):
    note = server.post("/notes", title=f"Pier {leaving}", text="The pier is long.")
    address = f"/notes/{note['id']}"
    page.goto(f"{address}/edit")
    page.get_by_label("Text").fill("The pier is long and wooden.")
    page.locator("#editor").get_by_text(leaving, exact=True).click()
    page.wait_for_url(f"**{address}")
    page.errors.clear()  # The warning about unsaved text.
    other = page.context.browser.new_page(base_url=server.url)
    other.goto(server.link)
    other.goto(f"{address}/edit")
    other.get_by_label("Text").fill("The pier is closed.")
    press(other, "Save")
    other.wait_for_url(f"**{address}")
    other.close()

    page.go_back()
    expect(page.get_by_label("Text")).to_have_value("The pier is long and wooden.")
    press(page, "Save")

    expect(page.locator("#collision")).to_contain_text("The pier is closed.")
    assert "409" in page.errors.pop()
    assert "The pier is closed." in server.get(address)["text"]


def test_an_answer_and_a_hit_say_how_old_their_evidence_is(page, server, researched):
    answer = server.post("/ask", question="How many turbines does the Marrow Bay barrage have?")
    oldest = min(item["passage"]["source"]["retrieved"] for item in answer["evidence"])[:10]

    page.goto(f"/runs/{answer['run']}")
    expect(page.locator("main")).to_contain_text(f"evidence was read on {oldest}, ")
    page.goto("/search?q=bulb turbines")
    expect(page.locator(".hits")).to_contain_text(f"{oldest}, ")
