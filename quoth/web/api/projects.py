"""Listing and making projects."""

from fastapi import APIRouter

from quoth.projects import Project
from quoth.web.api.shapes import Body
from quoth.web.projects import Opened

router = APIRouter(tags=["projects"])


class NewProject(Body):
    name: str


@router.get("/projects")
def list_projects(projects: Opened) -> list[Project]:
    """To work in one, put `/projects/NAME` before any path: `/projects/acme/api/runs`."""
    return projects.listed()


@router.post("/projects", status_code=201)
async def new_project(body: NewProject, projects: Opened) -> Project:
    return await projects.create(body.name)
