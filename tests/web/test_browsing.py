"""Finding reports and sources in the app, reading them, and keeping them in order."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.files.samples import BEES, FERRY, typeset
from tests.support.browser import audit, press, signed_in
from tests.support.chat import ScriptedModel
from tests.support.copyist import copyist, questions_from
from tests.support.server import Server
from tests.support.site import page as web_page

QUESTION = "How many passengers does the Marlow ferry carry"
FILLER = "The cafe on the quay sells buns, tea and postcards to those who wait.\n\n" * 25
TIMETABLE = f'#set document(title: "Strait timetable")\n{FILLER}{BEES}\n#pagebreak()\n{FERRY}'


@pytest.fixture(params=["quotes", "a model"])
def either(request, server, tmp_path):
    if request.param == "quotes":
        yield server
        return
    model = ScriptedModel(copyist(questions_from([QUESTION])))
    with model, Server(tmp_path / "home", model.environment) as own:
        yield own


def more(page, subject, action):
    page.get_by_label(f"More for {subject}").first.click()
    page.locator(".more[open]").get_by_text(action, exact=True).click()


def test_from_an_uploaded_pdf_to_its_cited_page_and_a_tidy_list(browser, either):
    with signed_in(browser, either) as page:
        research_an_upload(page, either)
        page.get_by_role("link", name="Read the report").click()
        read_the_cited_page(page)
        rename_find_and_delete(page)


def research_an_upload(page, server):
    page.goto("/documents")
    file = {"name": "strait.pdf", "mimeType": "application/pdf", "buffer": typeset(TIMETABLE)}
    page.locator("[type=file]").set_input_files(file)
    more(page, "Strait timetable", "Research with it")
    page.get_by_label("Topic").fill(f"{QUESTION}?")
    page.get_by_role("button", name="Research", exact=True).click(click_count=2, delay=80)

    expect(page.get_by_role("link", name="Read the report")).to_be_visible()
    assert [run["topic"] for run in server.get("/runs")].count(f"{QUESTION}?") == 1
    story = page.locator(".story")
    expect(story.get_by_role("heading", name=QUESTION)).to_be_visible()
    expect(story.get_by_role("link", name="Strait timetable")).to_be_visible()
    assert "Searched your sources" in (told := story.inner_text())
    assert [word for word in ("q1", "{", "file:", "submit_") if word in told] == []


def read_the_cited_page(page):
    page.wait_for_load_state()
    assert page.locator("[href^='file:']").count() == 0
    quote = page.locator(".quotes > li", has_text="240 passengers").get_attribute("id")
    page.locator(f".sentence [href='#{quote}']").first.click()
    with page.expect_popup() as opened:
        page.get_by_role("dialog").get_by_role("link", name="Open the source").click()
    source = opened.value

    expect(source.locator("mark")).to_have_text(FERRY)
    expect(source.locator("mark")).to_be_in_viewport()
    expect(source.locator(".source-bar")).to_contain_text("Page 2")
    audit(source)
    with source.expect_download() as download:
        more(source, "Strait timetable", "Download the file")
    assert download.value.suggested_filename == "strait.pdf"
    source.get_by_role("link", name="Page", exact=True).click()
    drawn = page.request.get(source.locator("img.printed").get_attribute("src")).body()
    picture = Image.open(io.BytesIO(drawn))
    assert (255, 232, 120) in {colour for _, colour in picture.getcolors(10_000)}


def rename_find_and_delete(page):
    title = page.locator(".report h1").inner_text()
    for new in ("A slip", "Crossing the strait"):
        more(page, "this report", "Rename")
        page.get_by_label("Title").fill(new)
        page.keyboard.press("Enter")
        expect(page.locator(".report h1")).to_have_text(new)
        if new == "A slip":
            press(page, "Undo")
            expect(page.locator(".report h1")).to_have_text(title)
            page.wait_for_load_state()

    page.goto("/reports")
    page.get_by_label("Search these reports").fill("passenger crossings")
    page.keyboard.press("Enter")
    page.wait_for_url("**?q=*")
    page.get_by_role("link", name="A to Z").click()
    expect(page.locator(".reports .title")).to_have_text(["Crossing the strait"])
    page.wait_for_load_state()
    more(page, "Crossing the strait", "Delete")
    expect(page.get_by_text("No report has those words")).to_be_visible()
    press(page, "Undo")
    page.locator(".reports").get_by_role("link", name="Crossing the strait").click()
    expect(page.locator(".report")).to_contain_text("240 passengers")


def test_search_finds_reports_is_filtered_and_opens_a_hit_at_its_passage(page, researched):
    page.goto("/search?q=barrage+wildlife+mudflats")
    expect(page.locator(".hits .kind").first).to_have_text("Report")
    page.get_by_role("link", name="Sources", exact=True).click()
    page.get_by_text("Filters").click()
    page.get_by_label("Site or file").fill("/wildlife")
    press(page, "Apply")
    page.wait_for_url("**source=*")

    assert set(page.locator(".hits .kind").all_inner_texts()) == {"Source"}
    assert all("Wildlife in" in each for each in page.locator(".hits .title").all_inner_texts())
    audit(page)
    page.locator(".hits li", has_text="28 percent").get_by_role("link").first.click()
    expect(page.locator("mark", has_text="28 percent")).to_be_in_viewport()


def test_an_added_page_is_listed_and_can_be_forgotten(page, server, site):
    text = "The Quillon footbridge was opened in 1931, and is closed to horses in wet weather."
    site.pages["/footbridge"] = web_page("The Quillon footbridge", text, text.upper())
    page.goto("/documents")
    page.get_by_label("Address of a web page").fill(f"{site.url}/footbridge")
    press(page, "Add")

    more(page, "The Quillon footbridge", "Forget")

    expect(page.get_by_label("More for The Quillon footbridge")).to_have_count(0)
    assert "cannot be undone" in page.errors.pop()
    assert server.get("/sources", q="Quillon", all=True) == []


def test_a_double_click_on_save_makes_one_note(page, server):
    page.goto("/new-note")
    page.get_by_label("Title").fill("Only once")
    # The second click comes after the reply, while the next page is on its way.
    page.evaluate("""document.addEventListener("sent", ({ target }) =>
        setTimeout(() => target.querySelector("button.primary").click()))""")
    press(page, "Save")

    expect(page.locator(".note h1")).to_have_text("Only once")
    assert sum(note["title"].startswith("Only once") for note in server.get("/notes")) == 1


def test_on_a_phone_the_passage_leaves_its_sentence_in_sight(page, researched):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"/reports/{researched['report_name']}")
    sentence = page.locator(".sentence:has(.cite)").last
    sentence.evaluate("it => scrollBy(0, it.getBoundingClientRect().bottom - innerHeight + 90)")

    sentence.locator(".cite").first.click()

    text, card = sentence.bounding_box(), page.get_by_role("dialog").bounding_box()
    assert 0 <= text["y"] < text["y"] + text["height"] <= card["y"]
    page.keyboard.press("Escape")
    page.get_by_role("navigation", name="Main").get_by_text("More").click()
    page.get_by_role("link", name="Documents").click()
    expect(page.get_by_role("heading", name="Documents")).to_be_visible()


def test_errors_name_the_apps_own_controls(page):
    page.get_by_label("Topic").fill("Tides")
    page.get_by_text("Sources and limits").click()
    page.get_by_label("Most dollars").fill("0")
    press(page, "Research")
    expect(page.get_by_role("alert")).to_contain_text("Most dollars: Input should be greater")

    page.goto("/runs/nothing")
    expect(page.get_by_role("main")).to_contain_text("The Runs page lists them.")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
    page.errors.clear()  # The browser logs each refusal.
