"""Getting a model, from a hub that is on loopback or not there."""

import socket
import sys

import psutil
import pytest
from typer.testing import CliRunner

from quoth.checking import entailment
from quoth.cli import app
from quoth.errors import QuothError
from quoth.retrieval import relevance
from quoth.retrieval.models import preparing
from quoth.retrieval.models.defaults import DEFAULT_MODELS
from quoth.settings.memory import MemorySettings
from tests.support.server import until
from tests.support.site import closed_url


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(preparing, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", closed_url())
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    return tmp_path / "models"


def test_every_default_model_is_pinned():
    used = {relevance.MODEL, entailment.ENGLISH_MODEL, entailment.MULTILINGUAL_MODEL}
    assert used | {MemorySettings().embedding_model} == set(DEFAULT_MODELS)


def test_sizes_and_licences_are_listed_with_nothing_fetched(cache):
    listed = CliRunner().invoke(app, ["download", "--list"]).stdout
    assert listed.count("MB to download") == len(DEFAULT_MODELS) and "Apache-2.0" in listed
    assert not cache.exists()


def test_offline_the_size_is_said_and_the_first_refusal_is_believed(cache):
    notices = []
    with pytest.raises(QuothError, match=r"could not be reached.*quoth download"):
        preparing.prepare("reranker", relevance.MODEL, notices.append)
    assert "493 MB to download" in notices[0]
    assert [path for path in cache.iterdir() if path.is_dir()] == []


def test_the_pinned_revision_is_asked_for_and_the_converter_ends_with_its_parent(
    cache, monkeypatch
):
    program = (
        "import pathlib, sys; from quoth.retrieval.models import preparing; "
        "preparing.user_cache_path = lambda _: pathlib.Path(sys.argv[1]); "
        "preparing.prepare('reranker', sys.argv[2])"
    )
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub.settimeout(120)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        parent = psutil.Popen([sys.executable, "-c", program, cache, relevance.MODEL])
        with hub.accept()[0] as connection:
            request = connection.recv(1000).decode()
            [converter] = parent.children()
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
            parent.kill()
            parent.wait()
            until(lambda: has_ended(converter), 30)
    assert DEFAULT_MODELS[relevance.MODEL].revision in request


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
