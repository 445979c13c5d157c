"""The pages. They only read: their forms send changes to the API."""

from fastapi import APIRouter

from quoth.web.pages import search, sources, conversations, notes, projects, reports, runs, sign_in, watches

router = APIRouter()
for _part in (sign_in, runs, reports, conversations, notes, search, sources, watches, projects):
    router.include_router(_part.router)
