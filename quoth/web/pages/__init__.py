"""The pages. They only read: their forms send changes to the API."""

from fastapi import APIRouter

from quoth.web.pages import (
    conversations,
    drafts,
    notes,
    projects,
    reports,
    runs,
    search,
    sign_in,
    sources,
    tables,
    versions,
    watches,
)

router = APIRouter()
for _part in (
    sign_in,
    runs,
    reports,
    versions,
    tables,
    drafts,
    conversations,
    notes,
    search,
    sources,
    watches,
    projects,
):
    router.include_router(_part.router)
