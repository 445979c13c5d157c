import os

import pytest
from hypothesis import settings

from quoth.library import Library
from quoth.workspace import Workspace
from tests.support.models import prepare_models

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def on_device_models():
    prepare_models()


@pytest.fixture(autouse=True)
def isolated_settings(monkeypatch, tmp_path):
    """Keep the developer's keys and workspace out of every test."""
    for name in list(os.environ):
        if name.startswith(("QUOTH_", "OPENAI_", "OTEL_", "BRAVE_", "TAVILY_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("QUOTH_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def no_indexing(monkeypatch):
    """Writing Chroma after each of hundreds of runs would add minutes. See test_chroma.py."""
    monkeypatch.setattr(Library, "index_soon", lambda library, result: None)
    monkeypatch.setattr(Library, "index_ahead", lambda library, read, cited: None)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")
