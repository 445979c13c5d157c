"""A small role with two tools, for trying the loop against a scripted model."""

from quoth.agent.budget import Budget
from quoth.agent.loop import Rules, Task, run_loop
from quoth.agent.messages import Call
from quoth.agent.models import Models
from quoth.agent.tools import Tool
from quoth.records.steps import MemoryJournal
from quoth.settings.chat import ChatSettings


def submit(text: str) -> str:
    """Hand in the answer."""
    return text


def rules(*calls):
    """Rules that make these calls, one a turn, and by default just submit."""
    waiting = list(calls or [Call("submit", {"text": "By the rules."})])

    async def next_calls():
        return [waiting.pop(0)] if waiting else []

    return Rules(next_calls)


class Bench:
    def __init__(self, model):
        self.model = model
        self.journal = MemoryJournal()
        self.budget = Budget()
        self.events = []
        self.searched = []
        self.pages = {}
        self.tools = [Tool.of(self.search), Tool.of(submit, final=True)]
        self.configure()

    def configure(self, **settings):
        usual = {"base_url": self.model.url, "model": "scripted"}
        self.models = Models(ChatSettings(**usual | settings))

    async def restart(self, **settings):
        """Keep only the journal, as a resumed run does."""
        await self.models.aclose()
        self.configure(**settings)
        self.budget = Budget()

    async def search(self, query: str, limit: int = 3) -> str:
        """Search for pages."""
        self.searched.append(query)
        return self.pages.get(query, f"[E1] Something about {query}.")

    async def run(self, prompt="Why are there tides?", then=None, role="researcher", **options):
        usual = {"assignment": "q1", "tools": self.tools, "max_turns": 6}
        task = Task(role=role, instructions="Find out.", prompt=prompt, **usual | options)
        policies = [self.models.policy(role, self.budget), then or rules()]
        return await run_loop(task, list(filter(None, policies)), self.journal, self.events.append)

    async def write(self, prompt="Write about tides.", **options):
        """Run a task whose plain text is its handoff, and return the texts that streamed too."""
        streamed = []
        usual = {"tools": self.tools[1:], "text_tool": "submit", "on_text": streamed.append}
        return await self.run(prompt, writing=True, **usual | options), streamed

    def steps(self, kind):
        return [step for step in self.journal.steps.values() if step.kind == kind]
