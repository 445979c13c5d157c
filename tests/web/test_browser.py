"""The app in real Chromium. A test fails on any console error, and `audit` on any serious fault."""

import re

from playwright.sync_api import expect

from tests.support.browser import audit, press
from tests.support.site import TOPIC
from tests.support.site import page as web_page

MARKUP = """<img src=x onerror="alert(1)"><script>alert(2)</script></textarea>'"{{7*7}}"""


def test_from_a_topic_through_the_plan_to_a_citation_and_a_follow_up(page, server):
    page.get_by_label("Let me review the plan").check()
    audit(page)
    page.get_by_label("Topic").fill(TOPIC)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Review the plan")).to_be_visible()

    press(page, "Add a question")
    page.keyboard.insert_text("What does the maintenance of the Marrow Bay barrage cost?")
    page.reload()
    expect(page.locator(".story")).to_contain_text("Planned")
    audit(page)
    press(page, "Approve the plan")
    expect(page.get_by_role("link", name="Read the report")).to_be_visible()
    expect(page.locator(".story")).to_contain_text("You approved the plan")
    audit(page)

    page.get_by_role("link", name="Read the report").click()
    page.wait_for_load_state()
    expect(page.get_by_role("heading", name=re.compile("maintenance", re.I)).first).to_be_visible()
    sentence = page.locator(".sentence", has=page.locator(".cite")).first
    sentence.locator(".cite").first.click()
    card = page.get_by_role("dialog")
    expect(card).to_contain_text(sentence.locator(".words").inner_text().strip("“”")[:40])
    assert card.bounding_box()["x"] > page.locator(".pane").bounding_box()["x"]
    audit(page)

    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="BibTeX").click()
    assert download.value.suggested_filename.endswith(".bib")

    page.get_by_label("Ask a follow-up").fill("How many turbines does the Marrow Bay barrage have?")
    press(page, "Ask")
    expect(page.locator(".answer .report")).to_contain_text("16 bulb turbines")
    audit(page)


def test_writing_linking_editing_and_finding_a_note(page, server):
    page.goto("/new-note")
    page.get_by_label("Title").fill("Harbour lights")
    page.get_by_label("Text").fill("The lamp is green. See [[Harbour dues]]. #harbour\n\n# More")
    press(page, "Save")
    page.get_by_role("link", name="Harbour dues").click()
    expect(page.get_by_label("Title")).to_have_value("Harbour dues")
    press(page, "Save")
    page.locator(".pane").get_by_role("link", name="Harbour lights").click()
    expect(page.locator(".prose h1")).to_have_text("More")
    audit(page)

    page.get_by_role("link", name="Edit").click()
    page.wait_for_load_state()
    note = server.get("/notes/Harbour lights")
    theirs = {"title": note["title"], "text": "The lamp is red.", "base_revision": 1}
    server.api.put(f"/api/notes/{note['id']}", json=theirs).raise_for_status()
    page.get_by_label("Text").fill("The lamp is vermilion.")
    press(page, "Save")
    expect(page.locator("#collision")).to_contain_text("The lamp is red.")
    assert "409" in page.errors.pop()
    audit(page)
    page.get_by_label("Text").press("Control+Enter")

    page.get_by_role("link", name="History", exact=True).click()
    expect(page.locator(".diff ins")).to_have_text("The lamp is vermilion.")
    audit(page)
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill("vermilion")
    page.keyboard.press("Enter")
    expect(page.locator(".hits .title").first).to_have_text("Harbour lights")
    audit(page)


def test_signing_out_warns_of_an_unsaved_note(page):
    page.goto("/new-note")
    page.get_by_label("Title").fill("Half a thought")

    with page.expect_event("dialog") as warning:
        press(page, "Sign out")

    assert warning.value.type == "beforeunload"
    page.errors.pop()


def test_an_upload_and_a_workflow_on_a_phone_in_the_dark(page, researched):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto("/documents")
    text = b"# Moorings\n\nVisiting boats may lie at the east quay for three nights at most."
    file = {"name": "moorings.md", "mimeType": "text/markdown", "buffer": text}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("#documents")).to_contain_text("moorings.md")
    audit(page)

    page.goto("/watches")
    page.get_by_label("Workflow").select_option("flows/digest.yaml")
    page.get_by_label("Inputs").fill("word = tides")
    audit(page)
    press(page, "Run now")
    expect(page.locator(".prompt pre")).to_have_text("Send tides?")
    audit(page)
    press(page, "Allow")
    expect(page.locator(".outcome")).to_contain_text("Sent tides")

    page.mouse.move(0, 0)  # Pointing at a note of the graph would dim the others.
    for path in ("/notes", "/graph", "/runs", f"/reports/{researched['report_name']}"):
        page.goto(path)
        audit(page)


def test_markup_stays_text_on_every_page(page, server, site):
    claim = f"The Zorvath lighthouse keeper painted {MARKUP} on the tower in 1902."
    rest = "The Zorvath lighthouse stands on a granite reef, and its tower is forty metres high."
    site.pages["/markup"] = web_page(f"Zorvath lighthouse {MARKUP}", claim, rest)
    topic = f"What was painted on the Zorvath lighthouse tower? {MARKUP}"
    run = server.post("/runs", topic=topic, sources=[f"{site.url}/markup"], review=True)
    [prompt] = server.when(run, "waiting")["prompts"]
    page.goto(f"/runs/{run['run']}")
    expect(page.locator(".plan")).to_contain_text("<script>")
    page.goto("/")
    server.post(f"/runs/{run['run']}/prompts/{prompt['id']}", allow=True)
    report = server.when(run)["report_name"]
    server.post("/watches", report=report)
    text = f"{MARKUP} [a](javascript:alert(3)) ![b](/b.png) [[x|<b onclick=alert(4)>]]"
    note = f"/notes/{server.post('/notes', title=MARKUP, text=text)['id']}"

    lists = ["/", "/runs", "/reports", "/notes", "/graph", "/watches", "/search?q=Zorvath"]
    lists += ["/documents?all=true&q=Zorvath", f"/source?url={site.url}/markup"]
    items = [f"/runs/{run['run']}", f"/reports/{report}", note, f"{note}/history", f"{note}/edit"]
    for path in lists + items:
        page.goto(path)
        assert "<img src" in page.locator("main").text_content(), path
        live = "main :is(img, script, [onerror], [onclick], [href^=javascript])"
        assert page.locator(live).count() == 0, path
    expect(page.get_by_label("Text")).to_have_value(f"{text}\n")


def test_a_table_is_a_grid_whose_cells_open_their_passages(page, server):
    lease = "# Lease\n\n## Pets\n\nPets are not allowed.\n\n## Keys\n\nThe agent holds the keys.\n"
    (server.home / "lease.md").write_text(lease)
    page.get_by_role("link", name="Table", exact=True).click()
    page.get_by_label("Subject").fill("Leases")
    page.get_by_label("Columns").fill("Pets")
    page.get_by_label("these documents").fill("lease.md")
    audit(page)
    press(page, "Make the table")
    page.get_by_role("link", name="Read the report").click()

    page.get_by_text("Add a column").click()
    page.get_by_label("What to ask of each row").fill("Keys")
    press(page, "Add it")
    page.get_by_role("link", name="Read the report").click()
    page.get_by_role("cell", name="The agent holds").click(position={"x": 4, "y": 4})
    expect(page.get_by_role("dialog")).to_contain_text("The agent holds the keys.")
    audit(page)
