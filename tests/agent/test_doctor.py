import pytest

from quoth import Assistant
from quoth.settings import Settings
from tests.support.chat import calls, fails, says
from tests.support.site import Reply, Site, page


@pytest.fixture
def site():
    with Site({"/time": page("Time", "Time and tide wait for nobody.")}) as site:
        yield site


@pytest.fixture
def doctor(workspace, site, monkeypatch, tmp_path):
    monkeypatch.setattr("quoth.sources.search.blocks.user_cache_path", lambda _: tmp_path)

    async def run(**environment):
        settings = Settings.load(workspace.root, site.environment | environment)
        async with Assistant(settings=settings) as assistant:
            checkups = await assistant.doctor()
        return {each.name: f"{each.status}: {each.detail}" for each in checkups}

    return run


async def test_a_sound_set_up_passes_every_checkup(doctor, model):
    model.listing = [{"id": "scripted", "max_model_len": 8192}]
    model.add(calls("greet", name="Ada"))
    found = await doctor(**model.environment)
    assert [name for name, told in found.items() if not told.startswith("ok")] == []
    assert "Its context is 8,192 tokens. Tools work." in found["chat model"]


async def test_each_fault_comes_with_its_remedy(doctor, model, site, workspace, tmp_path):
    workspace.notes.mkdir(parents=True)
    workspace.archive.write_text("Not a database. " * 100)
    (workspace.root / ".env").write_text("QUOTH_MODLE=mine\n")
    (plugin := workspace.root / "plugins" / "broken").mkdir(parents=True)
    (plugin / "manifest.json").write_text("{")
    site.pages["/search"] = Reply(status=403)
    model.add(fails(401))
    found = await doctor(**model.environment, QUOTH_EMBEDDING_MODEL=str(tmp_path))
    assert found["settings"] == "warning: QUOTH_MODLE is not a setting. Did you mean QUOTH_MODEL?"
    assert found["tools"].startswith("warning") and "manifest.json" in found["tools"]
    for name, remedy in {
        "archive": "restore",
        "chat model": "OPENAI_API_KEY",
        "search": "json",
        "embedding model": "QUOTH_EMBEDDING_MODEL",
    }.items():
        assert found[name].startswith("failed")
        assert remedy.lower() in found[name].lower()


async def test_a_ranking_model_that_cannot_be_had_is_a_fault(doctor, monkeypatch):
    monkeypatch.setattr("quoth.retrieval.relevance._loaded", [None])
    found = (await doctor())["ranking model"]
    assert found.startswith("failed") and "quoth download" in found


async def test_each_distinct_model_is_tried_and_dropped_tools_are_noticed(doctor, model):
    model.add(
        calls("greet", name="Ada").when(test=lambda request: request.body["model"] == "strong"),
        says("Hello, Ada.").when(tool="greet").always(),
        says('{"name": "greet", "arguments": {"name": "Ada"}}').when("To call a tool"),
    )
    found = await doctor(**model.environment, QUOTH_EDITOR_MODEL="strong")
    assert "Tools work." in found["editor's model"]
    assert "no working tools" in found["checker's model"]
