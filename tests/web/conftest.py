"""One server for all these tests, since its worker takes seconds to load its models."""

import pytest

from quoth.files import write_atomically
from tests.support.browser import chromium, signed_in
from tests.support.server import Server
from tests.support.site import TOPIC, Reply, Site

SECRET = "whsec_" + "c2VjcmV0" * 4
FLOW = """
name: Send the digest
inputs: {word: hello}
steps:
  - {id: sure, approval: "Send {{ inputs.word }}?"}
output: "Sent {{ inputs.word }}"
"""
PLUGIN = """
from quoth.plugins import tool

@tool(side_effects=True)
def leave_mark(path: str) -> str:
    "Make an empty file."
    print("A plugin may print without upsetting the worker.", flush=True)
    open(path, "w").close()
    return "Done."
"""
FILES = {
    "flows/digest.yaml": FLOW,
    "flows/mark.yaml": """
inputs: {path: ""}
steps: [{id: mark, tool: leave_mark, with: {path: "{{ inputs.path }}"}}]
""",
    "plugins/mark/mark.py": PLUGIN,
    "plugins/mark/manifest.json": (
        '{"name": "mark", "version": "1", "description": "Marks.", "entry": "mark.py"}'
    ),
}


@pytest.fixture(scope="session")
def site():
    with Site() as site:
        site.hooks = []

        def hook(request):
            """Fails the first time, as a receiver that is restarting would."""
            site.hooks.append((request.body, dict(request.headers)))
            return Reply("", 200 if len(site.hooks) > 1 else 503)

        site.pages["/hook"] = hook
        site.secret = SECRET
        yield site


@pytest.fixture(scope="session")
def server(site, tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    for name, text in FILES.items():
        write_atomically(home / name, text)
    webhook = {"QUOTH_WEBHOOK_URL": f"{site.url}/hook", "QUOTH_WEBHOOK_SECRET": SECRET}
    with Server(home, site.environment | webhook) as server:
        yield server


@pytest.fixture(scope="session")
def researched(server):
    run = server.when(server.post("/runs", topic=TOPIC, depth="quick"))
    assert run["status"] == "complete", run["message"]
    return run


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    with signed_in(browser, server) as page:
        yield page
