import socket
import subprocess
import sys

import pytest

from quoth.errors import UsageError
from quoth.settings import Settings
from quoth.settings.chat import paired
from tests.support.chat import ScriptedModel, calls

SUBMIT = calls("submit", text="The moon.")


@pytest.fixture
def chat(tmp_path):
    return lambda **environment: Settings.load(tmp_path, environment).chat


@pytest.mark.parametrize(
    "environment",
    [
        {},
        {"QUOTH_MODEL": "gpt-4o"},
        {"OPENAI_API_KEY": "k", "QUOTH_MODEL": "None"},
        {"OPENAI_API_KEY": "k", "QUOTH_MODEL": "none", "QUOTH_NOTE_TAKER_MODEL": "gpt-4o"},
        {"OPENAI_API_KEY": "k", "QUOTH_NOTE_TAKER_MODEL": "none"},
    ],
)
def test_these_settings_mean_quote_mode(chat, environment):
    assert chat(**environment).endpoint("note-taker") is None


def test_a_roles_setting_wins_over_its_card_which_wins_over_the_common_model(chat):
    settings = chat(OPENAI_API_KEY="k", QUOTH_MODEL="common", QUOTH_EDITOR_MODEL="own")
    assert settings.endpoint("editor", "card").model == "own"
    assert settings.endpoint("checker", "card").model == "card"
    assert settings.endpoint("translator").model == "common"


def test_a_pasted_address_of_the_whole_api_is_taken_for_its_base(chat):
    settings = chat(OPENAI_BASE_URL="HTTP://Example.org:8080/v1/chat/completions/")
    assert settings.base_url == "http://example.org:8080/v1"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("OPENAI_BASE_URL", "https://me:secret@example.org/v1"),
        ("OPENAI_API_KEY", "sk-secret\nmore"),
        ("QUOTH_MODEL_PRICE", "cheap"),
        ("QUOTH_MODEL_TIMEOUT", "0"),
        ("QUOTH_MODEL_API", "grpc"),
    ],
)
def test_a_wrong_setting_is_named_without_its_value(chat, name, value):
    with pytest.raises(UsageError, match=name) as raised:
        chat(**{name: value})
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("environment", "key"),
    [
        ({"OPENAI_API_KEY": "exported"}, "saved"),
        ({"OPENAI_BASE_URL": "https://saved.example/"}, "saved"),
        ({"OPENAI_BASE_URL": "https://other.example"}, ""),
        ({"OPENAI_BASE_URL": "https://other.example", "OPENAI_API_KEY": "exported"}, "exported"),
    ],
)
def test_a_saved_server_and_its_key_stay_together(environment, key):
    saved = {"OPENAI_BASE_URL": "https://saved.example", "OPENAI_API_KEY": "saved"}
    assert paired(saved, environment)["OPENAI_API_KEY"] == key


async def test_a_role_with_its_own_server_is_not_sent_the_common_key(bench, model):
    model.add(SUBMIT)
    with ScriptedModel(SUBMIT, listing=[{"id": "the-only-one"}]) as other:
        bench.configure(api_key="sk-common", editor_base_url=other.url)
        await bench.run(role="editor")
        await bench.run(role="researcher")
    assert model.requests[0].headers["Authorization"] == "Bearer sk-common"
    assert "sk-common" not in str(other.requests[0].headers)
    assert other.requests[0].body["model"] == bench.models.name("editor") == "the-only-one"


async def test_only_the_configured_server_is_contacted_and_sampling_is_left_to_it(
    bench, model, monkeypatch
):
    contacted, connect = set(), socket.socket.connect

    def record(self, address):
        contacted.add(address)
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", record)
    model.add(SUBMIT)
    await bench.run()
    assert contacted == {model.server_address}
    assert set(model.requests[0].body) == {
        "model",
        "messages",
        "max_tokens",
        "tools",
        "tool_choice",
    }


def test_the_sdk_is_not_imported_until_a_model_is_used():
    code = "import sys, quoth.agent.loop, quoth.agent.models; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_sdk_never_meets_a_half_imported_httpx():
    code = "import sys, quoth.agent.chat.server; sys.modules['httpx'].Response"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
