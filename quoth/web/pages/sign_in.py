"""Trading the token for a browser session."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from quoth.web.credentials import SESSION_SECONDS, same
from quoth.web.rendering import render
from quoth.web.services import Served

router = APIRouter()
_OUR_PAGE = re.compile(r"/(?!sign-in)\w.*")


@router.get("/sign-in")
async def by_link(request: Request, served: Served, token: str = "") -> Response:
    return await by_form(request, served, token) if token else render(request, "sign-in.html")


@router.post("/sign-in")
async def by_form(
    request: Request,
    served: Served,
    token: Annotated[str, Form()] = "",
    then: Annotated[str, Form()] = "/",
) -> Response:
    credentials = served.credentials
    if not same(token.strip(), credentials.token):
        return render(request, "sign-in.html", 401, wrong=True, then=then)
    response = RedirectResponse(then if _OUR_PAGE.fullmatch(then) else "/", 303)
    secure = served.address.startswith("https:")
    response.set_cookie(
        credentials.cookie, credentials.new_session(), SESSION_SECONDS, secure=secure, httponly=True
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request, served: Served) -> Response:
    served.credentials.end_session(request.cookies.get(served.credentials.cookie, ""))
    response = Response(status_code=204)
    response.delete_cookie(served.credentials.cookie)
    return response
