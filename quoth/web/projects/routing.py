"""Which project a request is for, decided before any route sees it.

`/projects/NAME/notes` is that project's `/notes`. A request with no such prefix belongs to the
project of the page that made it. So routes, links and scripts know nothing of projects, and each
tab stays in its own. If a browser hides that page, its CSRF token fits no other project.
"""

from functools import partial
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.errors import QuothError
from quoth.web.failures import explain
from quoth.web.guard import RequestGuard, is_open
from quoth.web.projects.opening import PREFIX, OpenProjects


class ProjectRouter:
    def __init__(self, app: ASGIApp, projects: OpenProjects):
        self._app = app
        self._projects = projects

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        projects = self._projects
        named, path = _split(scope["path"])
        name = named or self._referring_project(Request(scope))
        scope = {**scope, "path": path, "state": {"projects": projects}}
        prefix = projects.path_of(name) if name else ""

        async def send_within(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if (place := headers.get("location", "")).startswith("/") and not _split(place)[0]:
                    headers["location"] = prefix + place
            await send(message)

        if prefix and not named and _is_visit(scope):
            # The address shows the project, for bookmarks and for the links on the next page.
            query = scope["query_string"].decode("latin-1")
            app: ASGIApp = RedirectResponse(f"{prefix}{quote(path)}{query and '?'}{query}")
        else:
            # A stranger must not learn which projects there are.
            app = partial(self._enter, None if is_open(scope) else name)
        guarded = RequestGuard(app, projects.credentials_of(name), projects.first.address)
        await guarded(scope, receive, send_within)

    async def _enter(self, name: str | None, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        try:
            scope["state"]["services"] = await self._projects.services_of(name)
        except QuothError as error:
            app = await explain(Request(scope), error)
        await app(scope, receive, send)

    def _referring_project(self, request: Request) -> str | None:
        try:
            page = urlsplit(request.headers.get("referer", ""))
        except ValueError:
            return None
        ours = (request.headers.get("host"), urlsplit(self._projects.first.address).netloc)
        return _split(unquote(page.path))[0] if page.netloc in ours else None


def _split(path: str) -> tuple[str | None, str]:
    """Return the project that a path names, and the path within it."""
    name, _, rest = path.removeprefix(PREFIX).partition("/")
    return (name, f"/{rest}") if path.startswith(PREFIX) and name else (None, path)


def _is_visit(scope: Scope) -> bool:
    request = Request(scope)
    return request.method == "GET" and "text/html" in request.headers.get("accept", "")
