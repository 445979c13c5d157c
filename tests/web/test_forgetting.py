"""What the app shows of a document after it is forgotten, and what it says is left."""

from contextlib import closing

from playwright.sync_api import expect

from quoth.library import Library
from quoth.settings.memory import MemorySettings
from quoth.workspace import Workspace
from tests.library.test_forget import files_holding
from tests.support.browser import chromium

MEMO = "# Vault\n\nThe harbour vault opens with the password xylophonics, which changes yearly.\n"


def test_a_forgotten_upload_leaves_its_answer_and_names_the_backup(server):
    library = Library(Workspace(server.home), MemorySettings())
    server.api.post("/api/documents", files={"files": ("vault.md", MEMO)}).raise_for_status()
    answer = server.post("/ask", question="Which password opens the harbour vault?")
    run = f"/runs/{answer['run']}"
    pages = (run, f"/api{run}", f"/api{run}/events", f"/api{run}/trace")
    assert all("xylophonics" in server.api.get(page).text for page in pages)
    with closing(library):
        backup = library.backup()

    with chromium() as browser:
        page = browser.new_page(base_url=server.url)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.link)
        page.goto("/documents")
        page.get_by_label("More for Vault").click()
        page.get_by_role("button", name="Forget").click()
        expect(page.get_by_role("main")).to_contain_text(backup.name, timeout=90_000)

    replies = {page: server.api.get(page).raise_for_status().text for page in pages}
    assert [page for page in pages if "xylophonics" in replies[page]] == []
    assert "has since been forgotten" in replies[run]
    assert files_holding(library.workspace, "xylophon") == []
