"""Making a project. The switcher is on every page."""

from fastapi import APIRouter, Request, Response

from quoth.projects import MAX_NAME_CHARACTERS
from quoth.web.rendering import render

router = APIRouter()


@router.get("/new-project")
def new_project(request: Request) -> Response:
    return render(request, "project-new.html", longest=MAX_NAME_CHARACTERS)
