import io

import pytest
import typer

from quoth.cli import app
from quoth.cli.slips import with_command
from quoth.errors import UsageError

COMMANDS = typer.main.get_group(app).commands


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    "topic", ["Tableau", "city", "project", "tablet", "Citi", "ADHD", "revision", "exports"]
)
def test_a_word_or_a_name_is_a_topic_however_like_a_command(topic):
    assert with_command([topic, "--json"], COMMANDS) == ["research", topic, "--json"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("verfy", "verify"),
        ("doctro", "doctor"),
        ("resum --max-cost 1", "resume"),
        ("serv", "serve"),
        ("RUNS", "runs"),
        ("note show tides", "notes"),
        ("Exprot report.md", "export"),
    ],
)
def test_a_slip_is_refused(typed, meant):
    with pytest.raises(UsageError, match=f"Did you mean `quoth {meant}`"):
        with_command(typed.split(), COMMANDS)


def test_a_person_is_asked_only_if_the_word_could_be_a_whole_command(monkeypatch):
    monkeypatch.setattr("sys.stdin", Terminal("n\n\n"))

    assert with_command(["exports"], COMMANDS) == ["research", "exports"]
    with pytest.raises(UsageError, match="quoth serve"):
        with_command(["server"], COMMANDS)
    assert with_command(["server"], COMMANDS) == ["research", "server"]
