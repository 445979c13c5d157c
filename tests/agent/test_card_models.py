from quoth.team.cards import Cards
from quoth.team.roles import Team
from quoth.workspace import Workspace


async def test_the_name_and_the_window_are_those_of_the_model_in_the_card(bench, model, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.roles.mkdir()
    (workspace.roles / "editor.md").write_text("---\nmodel: small\n---\n", encoding="utf-8")
    model.listing = [
        {"id": "scripted", "context_length": 128_000},
        {"id": "small", "context_length": 8000},
    ]
    team = Team(Cards(workspace), bench.models, bench.budget, bench.journal, print)
    found = [(team.model_name(r), await team.context_tokens(r)) for r in ("editor", "checker")]
    assert found == [("small", 8000), ("scripted", 128_000)]
