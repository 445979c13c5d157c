"""Listing and making projects."""

import asyncio

from quoth.assistant.runs import RunMethods
from quoth.projects import Project, create_project


class ProjectMethods(RunMethods):
    async def projects(self) -> list[Project]:
        """Return the projects by name. The main workspace is not one of them."""
        return list(map(Project.of, await asyncio.to_thread(self.workspace.all_projects)))

    async def new_project(self, name: str) -> Project:
        return Project.of(await asyncio.to_thread(create_project, self.workspace.home, name))
