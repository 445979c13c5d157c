"""Citing a draft in the browser and over HTTP, with a chat model and without."""

import io

import docx
import pytest
from playwright.sync_api import expect

from quoth.workspace import Workspace
from tests.library.test_forget import files_holding
from tests.support.browser import audit, press
from tests.support.chat import ScriptedModel
from tests.support.drafts import DRAFT, ON_THE_WEB, TRUE, UNKNOWN, script
from tests.support.server import Server
from tests.web.test_browser import MARKUP

PHONE = {"width": 390, "height": 844}


def test_a_pasted_draft_on_a_phone_with_no_chat_model(page, site):
    page.set_viewport_size(PHONE)
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Cite").click()
    page.get_by_label("Or paste its text").fill(f"{DRAFT}\nIt says `{MARKUP}` too.")
    page.get_by_label("Use only these sources").fill(f"{site.url}/barrage\n{site.url}/wildlife")
    page.get_by_label("Search the web for the rest").check()
    audit(page)
    asked = len(site.queries)
    press(page, "Find sources")
    expect(page.get_by_label("Query", exact=True).first).to_contain_text("Zephyrine")
    press(page, "Finish without the web")

    expect(page.locator(".claims .status")).to_have_text(
        ["Contradicted", "Unfound", "Unfound", "Supported"]
    )
    audit(page)
    assert not any("Zephyrine" in query for query in site.queries[asked:])
    page.get_by_role("link", name="Supported 1").click()
    page.get_by_role("link", name="The Marrow Bay tidal barrage").click()
    expect(page.locator("mark")).to_have_text(TRUE)


def test_a_word_draft_with_a_chat_model_and_approved_queries(browser, site, tmp_path):
    word = docx.Document()
    word.add_paragraph(f"{ON_THE_WEB} {UNKNOWN}")
    word.save(draft := tmp_path / "My memo.docx")
    with (
        ScriptedModel(*script()) as model,
        Server(tmp_path / "home", site.environment | model.environment) as server,
    ):
        page = browser.new_page(base_url=server.url)
        page.set_default_timeout(120_000)
        page.goto(server.link)
        page.goto("/cite")
        page.get_by_label("Drop your draft here").set_input_files(draft)
        page.get_by_label("Citation style").fill("apa")
        page.get_by_label("Search the web for the rest").check()
        asked = len(site.queries)
        press(page, "Find sources")
        page.get_by_label("Query", exact=True).first.fill("Orlen goat cheese")
        page.get_by_label("Remove this query").last.click()
        audit(page)
        assert site.queries[asked:] == []
        press(page, "Send them")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the cited copy").click()

        copy = docx.Document(io.BytesIO(download.value.path().read_bytes()))
        assert site.queries[asked:] == ["Orlen goat cheese"]
        assert [it.author for it in copy.comments] == ["Quoth: supported", "Quoth: no source found"]
        assert server.get("/documents") == []
        page.close()


def test_a_deleted_draft_leaves_no_word_behind_and_the_users_own_file_stays(page, server):
    sent = server.api.post("/api/drafts", files={"file": ("bid.md", b"Xanthippe bid 9 million.")})
    (own := server.home / "bid.md").write_text("The barrage has 16 turbines.")
    drafts = [sent.json()["draft"]] * 2 + [own.name]
    *_, again, other = [server.when(server.post("/cite", draft=it))["run"] for it in drafts]
    assert files_holding(Workspace(server.home), "Xanthippe")

    page.goto(f"/cite/{again}")
    page.get_by_role("button", name="Delete").click()
    page.wait_for_url("**/cite")
    assert "cannot be undone" in page.errors.pop()

    assert not files_holding(Workspace(server.home), "Xanthippe")
    assert "16 turbines" in server.api.get(f"/api/cite/{other}/copy").text
    assert server.api.delete(f"/api/cite/{other}").status_code == 204
    assert own.exists() and not list(server.home.glob("reports/drafts/**/bid*"))


@pytest.mark.parametrize(
    ("body", "told"),
    [({"draft": "../memo.md"}, "outside"), ({"draft": "flows/mark.yaml"}, "not Markdown or Word"),
     ({"draft": "memo.md", "style": "/tmp/own.csl"}, "style")],
)  # fmt: skip
def test_a_caller_names_only_drafts_in_the_workspace_and_no_style_file(server, body, told):
    reply = server.api.post("/api/cite", json=body)
    assert reply.is_client_error and told in reply.text


def test_a_report_downloads_in_a_style(page, researched):
    page.goto(f"/reports/{researched['report_name']}")
    page.get_by_text("Export", exact=True).click()
    page.get_by_label("Citation style").fill("vancouver")
    with page.expect_download() as download:
        press(page, "Word, in that style")
    word = docx.Document(io.BytesIO(download.value.path().read_bytes()))
    assert "References" in [each.text for each in word.paragraphs]
