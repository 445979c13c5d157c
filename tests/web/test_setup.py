from tests.support.browser import chromium
from tests.support.chat import ScriptedModel, calls, fails
from tests.support.server import Server
from tests.support.site import TOPIC


def test_a_model_is_set_up_on_the_first_page_and_the_next_run_uses_it(site, tmp_path):
    with (
        ScriptedModel(fails(401), calls("greet", name="Ada"), fails(402).always()) as model,
        Server(tmp_path, site.environment) as server,
        chromium() as browser,
    ):
        server.when(server.post("/ask", question="Is the worker up?"))
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(server.link)
        page.get_by_text("Set up a chat model").click()
        page.get_by_label("another server").fill(model.url)
        page.get_by_label("API key").fill("sk-secret-123")
        page.get_by_role("button", name="Test and save").click()
        page.get_by_text("answered 401").wait_for()
        page.get_by_role("button", name="Test and save").click()
        page.get_by_text("Written by scripted").wait_for()

        assert "secret" not in page.content()
        assert "Add credit" in server.when(server.post("/runs", topic=TOPIC))["message"]
