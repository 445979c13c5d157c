from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from quoth.publish import publish
from tests.support.browser import chromium
from tests.support.reports import ENGLISH, claim, lines, report

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
FONT_SIZE = "it => parseFloat(getComputedStyle(it).fontSize)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_report(browser, tmp_path):
    """Open the sample, and fail the test on any complaint or any request but the file's own."""
    url, trouble, pages = (tmp_path / "report.html").as_uri(), [], []

    def open_page(shown=ENGLISH, **options):
        publish(shown, tmp_path / "report.md")
        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", trouble.append)
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == url or trouble.append(request))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


def citation(page, sentence, within="article"):
    return page.locator(f"{within} .sentence", has_text=sentence).locator(".cite").first


def test_hovering_shows_the_words_behind_that_sentence_in_their_context(open_report):
    page = open_report()
    card = page.get_by_role("dialog")
    citation(page, "On a neap tide").hover()
    quote = "Output falls to 90 MW on a neap tide, when the basin fills only halfway."
    expect(card.locator("mark")).to_have_text([quote])
    expect(card).to_contain_text("The gift shop closes at five.")
    link = card.get_by_role("link", name="Open the source").get_attribute("href")
    assert unquote(link) == f"https://harbour.example/page#:~:text={quote}"
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()


def test_the_keyboard_opens_enters_and_leaves_a_citation(open_report):
    page = open_report()
    card, cited = page.get_by_role("dialog"), citation(page, "cheaper to insure")
    cited.focus()
    expect(card).to_contain_text("Unconfirmed: The passage does not mention insurance.")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(card.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    expect(cited).to_be_focused()


def test_on_a_phone_a_tap_opens_a_sheet_and_nothing_overflows(open_report):
    page = open_report(**PHONE)
    card = page.get_by_role("dialog")
    citation(page, "salmon").tap()
    expect(card).to_be_in_viewport(ratio=0.99)
    expect(card).to_contain_text("RETRACTED")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    card.get_by_role("button", name="Close").tap()
    expect(card).to_be_hidden()


def test_without_scripts_a_citation_leads_to_its_quote(open_report):
    page = open_report(java_script_enabled=False, reduced_motion="reduce")
    citation(page, "salmon").click()
    expect(page.locator("#quote-4")).to_be_in_viewport()


def test_verdicts_can_be_shown_and_the_contents_lead_to_their_headings(open_report):
    page = open_report(reduced_motion="reduce")
    sentence, clear = page.locator(".sentence").first, "rgba(0, 0, 0, 0)"
    expect(sentence).to_have_css("background-color", clear)
    page.get_by_label("Show verdicts").check()
    expect(sentence).not_to_have_css("background-color", clear)
    page.get_by_role("link", name="Looked for and not found").click()
    assert page.locator(":target").inner_text() == "Looked for and not found"


def test_a_dark_screen_still_prints_dark_on_light(open_report):
    page = open_report(color_scheme="dark")
    expect(page.locator("h1")).to_have_css("color", "rgb(228, 226, 220)")
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(34, 33, 31)")
    expect(page.locator(".sources").get_by_text("https://harbour.example/page")).to_be_visible()


def test_a_card_shows_only_the_passages_behind_the_sentences_that_it_serves(open_report):
    page = open_report()
    card = page.get_by_role("dialog")
    citation(page, "Wait for the ebb").click()
    expect(card.locator("blockquote")).to_have_count(1)
    expect(card).to_contain_text("To flush the basin")
    page.keyboard.press("Escape")
    citation(page, "Orrin barrage", "table").click()
    expect(card.locator("mark")).to_contain_text(["240 MW on a spring tide"])


def test_a_citation_lights_up_every_sentence_that_it_serves(open_report):
    page = open_report()
    citation(page, "Wait for the ebb").click()
    expect(page.locator(".active .words")).to_have_text(["Wait for the ebb."])
    page.keyboard.press("Escape")
    citation(page, "Orrin barrage", "table").click()
    expect(page.locator(".active .words")).to_have_text(["Orrin barrage", "240 MW", "4%"])
    page.keyboard.press("Escape")
    expect(page.locator(".active")).to_have_count(0)


def test_a_phone_shows_four_short_columns_and_keeps_their_code_whole(open_report):
    cells = (claim(text, "E3") for text in ("Gates", "Turn `--gates`", "Shut", "Wait"))
    page = open_report(report(lines("table", *cells, columns=tuple("ABCD"))), **PHONE)
    assert page.locator(".scrolls").evaluate("it => it.scrollWidth <= it.clientWidth")
    code = page.locator("td code")
    assert code.bounding_box()["height"] < 2 * code.evaluate(FONT_SIZE)
