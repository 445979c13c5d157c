"""The Python API, and the one place where Quoth's parts are wired together.

Each method imports its own machinery, so that a quick command loads only what it uses.
"""

from quoth.assistant.archive import ArchiveMethods
from quoth.assistant.asking import AskMethods
from quoth.assistant.browsing import BrowsingMethods
from quoth.assistant.citing import CitingMethods
from quoth.assistant.extending import ExtensionMethods
from quoth.assistant.projects import ProjectMethods
from quoth.assistant.research import ResearchMethods
from quoth.assistant.revising import RevisionMethods
from quoth.assistant.serving import ServerMethods
from quoth.assistant.tables import TableMethods


class Assistant(
    ResearchMethods,
    ArchiveMethods,
    AskMethods,
    BrowsingMethods,
    CitingMethods,
    RevisionMethods,
    ExtensionMethods,
    ProjectMethods,
    ServerMethods,
    TableMethods,
):
    """Quoth's commands as async methods, on one workspace."""
