"""`quoth setup`. Its list of local servers is replaced, so that no usual port is tried."""

import os
import stat

import pytest
from typer.testing import CliRunner

from quoth import Assistant
from quoth.cli import app
from quoth.errors import QuothError, UsageError
from quoth.settings import Settings, read_dotenv
from tests.support.chat import ScriptedModel, calls, fails
from tests.support.site import closed_url

GREET = calls("greet", name="Ada")


@pytest.fixture
def dotenv(workspace):
    workspace.root.mkdir()
    return workspace.root / ".env"


@pytest.fixture
def setup(workspace, dotenv):
    async def setup(*choice, **environment):
        async with Assistant(settings=Settings.load(workspace.root, environment)) as assistant:
            await assistant.setup(*choice)
            return assistant.settings.chat

    return setup


def test_a_running_local_server_is_offered_first(model, dotenv, monkeypatch):
    servers = {"Ollama": closed_url(), "llama.cpp": model.url}
    monkeypatch.setattr("quoth.commands.setup.LOCAL_SERVERS", servers)
    model.add(GREET)

    result = CliRunner().invoke(app, ["setup"], input="1\n")

    assert "1  llama.cpp: scripted" in result.stderr and "Saved" in result.stdout
    assert read_dotenv(dotenv) == model.environment | {"OPENAI_API_KEY": "no-key"}


def test_a_key_is_piped_in_and_never_shown(model, dotenv):
    model.add(GREET)
    result = CliRunner().invoke(app, ["setup", model.url], input="sk-secret-123\n")
    assert model.requests[0].headers["Authorization"] == "Bearer sk-secret-123"
    assert "Tools work" in result.stdout and "secret" not in result.output


async def test_the_users_lines_stay_and_only_they_can_read_the_file(setup, model, dotenv):
    dotenv.write_text("# Mine\n\nQUOTH_MODEL=old\nQUOTH_MODEL_PRICE=0,0\nBRAVE_API_KEY=b # Work")
    model.add(GREET)

    chat = await setup(model.url, "new", "a\"b#$c\\'")

    assert (chat.model, chat.api_key.get_secret_value(), chat.price) == ("new", "a\"b#$c\\'", None)
    kept = ["# Mine", "# QUOTH_MODEL_PRICE=0,0", "BRAVE_API_KEY=b # Work"]
    assert [line for line in dotenv.read_text().splitlines() if line][:3] == kept
    assert os.name == "nt" or stat.S_IMODE(dotenv.stat().st_mode) == 0o600


async def test_a_model_that_does_not_answer_is_not_saved(setup, model, dotenv):
    model.add(fails(401))
    with pytest.raises(QuothError, match="Set the API key"):
        await setup(model.url, "", "wrong")
    assert not dotenv.exists()


async def test_a_stored_key_goes_only_to_its_own_address(setup, model):
    model.add(GREET, GREET)
    await setup(model.url, "", "sk-stored")
    await setup(model.url, "another")
    with ScriptedModel(GREET) as other:
        chat = await setup(other.url, OPENAI_API_KEY="sk-exported")

    assert [each.headers["Authorization"] for each in model.requests] == ["Bearer sk-stored"] * 2
    assert "sk-" not in f"{other.requests[0].headers} {chat.api_key.get_secret_value()}"


@pytest.mark.parametrize("name", ["QUOTH_EDITOR_API_KEY", "QUOTH_MODEL"])
async def test_a_setting_that_would_leak_or_override_is_named(setup, model, name):
    with pytest.raises(UsageError, match=name):
        await setup(model.url, **{name: "mine"})


@pytest.mark.parametrize(("url", "name"), [("antropic", ""), (None, "a\nQUOTH_TOKEN=b")])
async def test_a_malformed_choice_is_refused(setup, model, url, name):
    with pytest.raises(UsageError, match="Name one of openai, anthropic"):
        await setup(url or model.url, name)
