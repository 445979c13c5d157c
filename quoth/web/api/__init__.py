"""The HTTP API. The web app's pages make every change through it."""

from fastapi import APIRouter

from quoth.web.api import (
    archive,
    drafts,
    notes,
    projects,
    reports,
    revisions,
    runs,
    setup,
    sources,
    tables,
    watches,
)
from quoth.web.failures import PROBLEMS

router = APIRouter(prefix="/api", responses=PROBLEMS)
for _part in (
    runs,
    reports,
    tables,
    revisions,
    drafts,
    notes,
    archive,
    sources,
    watches,
    projects,
    setup,
):
    router.include_router(_part.router)
