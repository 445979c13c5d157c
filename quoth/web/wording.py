"""Messages as the app shows them.

They are written and stored once, for every interface, and name the terminal's way to put a thing
right. Where the app has a control for it, that is named instead.
"""

import re

from markupsafe import Markup, escape

from quoth.publish.references import site_of
from quoth.text.markup import printable

_CONTROLS = {
    "--sources": "“Use only these sources”",
    "--my-files": "“Use my files”",
    "--max-tokens": "“Most tokens”",
    "--max-cost": "“Most dollars”",
    "--max-seconds": "“Most seconds”",
    "--web": "“Search the web too”",
    "quoth add": "“Add” in Documents",
    "quoth forget": "“Forget”",
    "quoth index": "“Finish indexing”",
    "quoth notes history": "Its history",
    "quoth notes": "The Notes page",
    "quoth reports restore": "“Restore”, under Deleted reports in Reports,",
    "quoth resume": "“Resume”",
    "quoth runs": "The Runs page",
    "quoth setup": "“Set up a chat model” in Research",
}
_NAMES = "|".join(_CONTROLS)
_TERMINAL = re.compile(
    rf"(?P<run>\b[Rr]un )?`(?P<command>{_NAMES})\b[^`]*`(?: in a terminal)?"
    rf"|(?P<option>(?=--)(?:{_NAMES}))\b(?: [A-Z]+\b)?"
    r"|(?P<file>file:///\S*[^\s.,:;)])"
)
_CHOOSE = {"Run ": "Choose ", "run ": "choose ", None: ""}


def in_app(message: str) -> str:
    return _TERMINAL.sub(_control, message)


def as_html(message: str) -> Markup:
    """A message marks code with backticks."""
    escaped = str(escape(printable(in_app(message))))
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escaped))


def _control(found: re.Match[str]) -> str:
    if found["file"]:
        return site_of(found["file"])
    return _CHOOSE[found["run"]] + _CONTROLS[found["command"] or found["option"]]
