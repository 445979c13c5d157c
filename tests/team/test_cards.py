import pytest

from quoth.errors import UsageError
from quoth.team.cards import Cards

CARD = "---\ntools: [look]\nmax_turns: 2\n---\nBe brief, café.\n\n## plan\n\nPlan.\n\n## section\n\nWrite.\n"  # noqa: E501


def save(workspace, content, name="editor.md"):
    workspace.roles.mkdir(parents=True)
    (workspace.roles / name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_a_task_gets_the_common_text_and_its_own_part(workspace):
    save(workspace, CARD)
    assert Cards(workspace)["editor"].instructions("section") == "Be brief, café.\n\nWrite."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_card_saved_on_windows_overrides_the_bundled_one(workspace, encoding):
    save(workspace, ("\n" + CARD).replace("\n", "\r\n").encode(encoding), "Editor.MD")
    card = Cards(workspace)["editor"]
    assert (card.tools, card.max_turns) == (("look",), 2)
    assert card.instructions("plan") == "Be brief, café.\n\nPlan."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Be brief.", "no front matter"),
        ("---\nmax_turn: 2\n---\n", "max_turn"),
        ("---\nmax_turns: many\n---\n", "max_turns"),
        ("---\ntools: [look\n---\n", "not valid YAML"),
        ("---\n---\nBe brief.", "no `## plan` part"),
    ],
)
def test_a_mistake_is_reported_by_file_and_key(workspace, content, cause):
    save(workspace, content)
    with pytest.raises(UsageError, match=cause) as error:
        Cards(workspace).complete("editor")
    assert "editor.md" in str(error.value)
