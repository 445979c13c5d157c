"""One server for several projects. A route is given one project's services, and sees no other."""

from quoth.web.projects.opening import Opened, OpenProjects
from quoth.web.projects.routing import ProjectRouter

__all__ = ["OpenProjects", "Opened", "ProjectRouter"]
