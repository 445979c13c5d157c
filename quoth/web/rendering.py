"""Templates, and the filters that they use. Everything is escaped unless it is `Markup`."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from quoth.publish.references import site_of
from quoth.records import now
from quoth.text.ages import with_age
from quoth.text.counts import counted
from quoth.text.markup import one_line, parser, printable, safe_url
from quoth.web.wording import as_html

_AGES = ((86_400, "day"), (3600, "hour"), (60, "minute"))
_RECENT_DAYS = 14


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    csrf = getattr(request.state, "csrf", "")
    jobs = (
        list(request.state.services.queue.jobs.values())
        if hasattr(request.state, "services")
        else []
    )
    waiting = sum(job.status == "waiting" for job in jobs) if csrf else 0
    page = _templates.get_template(template)
    return HTMLResponse(page.render(request=request, csrf=csrf, waiting=waiting, **values), status)


def clip(value: object, width: int) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    line = one_line(text[: 4 * width])
    return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"


def _prose(markdown: str) -> Markup:
    """Set a report's own Markdown. It has no citations here, so any link is a source's words."""
    return Markup(parser().disable(["link", "autolink", "reference"]).render(printable(markdown)))


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.{seconds < 10:d}f} s"


def _when(time: datetime) -> str:
    seconds = (now() - time).total_seconds()
    if abs(seconds) > _RECENT_DAYS * 86_400:
        return f"{time.day} {time:%b %Y}"
    for length, unit in _AGES:
        if abs(seconds) >= length:
            age = counted(round(abs(seconds) / length), unit)
            return f"{age} ago" if seconds > 0 else f"in {age}"
    return "just now"


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    # `str` subclasses such as Markup must pass as they are, or they would be escaped again.
    finalize=lambda value: printable(value) if type(value) is str else value,
)
_templates.filters.update(
    clip=clip,
    duration=_duration,
    in_app=as_html,
    many=counted,
    prose=_prose,
    when=_when,
    with_age=with_age,
    site=site_of,
    web_url=safe_url,
    segment=lambda text: quote(text, safe="", errors="replace"),
)
