"""The application: its routes, its files and its guard."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from quoth.publish.html import STATIC as REPORT_STATIC
from quoth.web import api, pages
from quoth.web.failures import EXPLAINED, explain
from quoth.web.projects import OpenProjects, ProjectRouter

MAX_BODY_BYTES = 4_000_000


def build_app(projects: OpenProjects) -> ProjectRouter:
    app = FastAPI(
        title="Quoth",
        version=version("quoth"),
        summary="Research in which every sentence is checked against a stored source.",
        # The stock documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        # Spans would carry the sign-in link and the feed's key.
        telemetry={"tracing": False},
        exception_handlers=dict.fromkeys(EXPLAINED, explain),
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static/report", StaticFiles(directory=REPORT_STATIC))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    _declare_token(app)
    return ProjectRouter(app, projects)


def _declare_token(app: FastAPI) -> None:
    """The guard asks for it, so no route says so itself."""
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]
