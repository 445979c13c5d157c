"""A team for testing one role at a time."""

from quoth.agent.budget import Budget
from quoth.agent.models import Models
from quoth.events import ignore
from quoth.records.steps import MemoryJournal
from quoth.settings.chat import ChatSettings
from quoth.team.cards import Cards
from quoth.team.roles import Team


def make_team(workspace, base_url=None, emit=ignore):
    """Return a team in quote mode, or one whose model is the server at `base_url`."""
    chat = ChatSettings(base_url=base_url, model="scripted" if base_url else None)
    return Team(Cards(workspace), Models(chat), Budget(), MemoryJournal(), emit)
