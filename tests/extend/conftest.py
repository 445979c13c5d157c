import json
import shutil
import textwrap
from pathlib import Path

import pytest

from quoth import Assistant
from quoth.flows import attempts
from quoth.settings import Settings
from quoth.team.user import User

EXAMPLES = Path(__file__).parents[2] / "examples"

TOOLS = '''
    import asyncio
    from pathlib import Path
    from quoth.plugins import tool

    LOG = Path(__file__).with_name("log.txt")

    def note(text):
        with LOG.open("a") as log:
            print(text, file=log)
        return LOG.read_text().splitlines().count(text)

    @tool(public=True)
    def echo(value):
        """Return the value."""
        note(f"echo {value}")
        return value

    @tool
    def flaky(name: str, fails: int) -> str:
        """Fail at first."""
        if note(f"flaky {name}") <= fails:
            raise ConnectionError("down")
        return name

    @tool
    async def hang() -> None:
        """Never end."""
        await asyncio.Event().wait()

    @tool(side_effects=True)
    def send(text: str) -> str:
        """Send it."""
        note(f"send {text}")
        return "It was sent."
'''


class Home:
    """A workspace, and ways to fill it."""

    def __init__(self, root):
        self.root = root
        self.made = []

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = textwrap.dedent(content) if isinstance(content, str) else json.dumps(content)
        path.write_text(text, encoding="utf-8")
        return path

    def plugin(self, folder="kit", code=TOOLS, **changes):
        manifest = {"name": folder, "version": "1", "description": "", "entry": "main.py"}
        self.write(f"plugins/{folder}/manifest.json", manifest | changes)
        self.write(f"plugins/{folder}/main.py", code)

    def role(self, name, front):
        return self.write(f"roles/{name}.md", f"---\n{front}\n---\nHelp.")

    def with_examples(self):
        shutil.copytree(EXAMPLES, self.root, dirs_exist_ok=True)

    @property
    def log(self):
        path = self.root / "plugins/kit/log.txt"
        return path.read_text().splitlines() if path.exists() else []

    def assistant(self, *servers, **variables):
        for server in servers:
            variables |= server.environment
        self.made.append(Assistant(settings=Settings.load(self.root, variables)))
        return self.made[-1]


class Person:
    """Gives the answers in turn, and remembers what was asked."""

    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []
        self.user = User(approve=self.approve)

    async def approve(self, permission):
        self.asked.append(permission)
        return self.answers.pop(0)


@pytest.fixture
def home(workspace, monkeypatch):
    monkeypatch.setattr(attempts, "FIRST_PAUSE_SECONDS", 0)
    home = Home(workspace.root)
    yield home
    for assistant in home.made:
        assistant.library.close()


@pytest.fixture
def person():
    return Person
