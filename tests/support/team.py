"""A scripted model for whole runs on the sample site: each role's usual reply, by name."""

import json
import re

from tests.support.chat import calls, calls_all, computed, says
from tests.support.judge import judge

WORKS = "The barrage generates power only on the ebb tide"
TURBINES = "The barrage has 16 bulb turbines with a combined capacity of 192 megawatts"
MUDFLATS = "The tidal barrage reduced the area of exposed mudflats by 28 percent"
QUESTIONS = [
    {
        "heading": "How it works",
        "question": "How does the Marrow Bay barrage generate power?",
        "queries": ["Marrow Bay barrage turbines sluice gates"],
    },
    {
        "heading": "Wildlife",
        "question": "What has the barrage done to birds, fish and mudflats?",
        "queries": ["Marrow Bay wildlife birds fish mudflats"],
    },
]


def id_of(request, words):
    """Return the id under which the request shows the passage that holds `words`."""
    before = request.text[: request.text.index(words)]
    return re.findall(r"\[(E\d+)\]", before)[-1]


def cites(template):
    """Reply with `template`, in which {words} stands for the id of the passage that has them."""

    def fill(request):
        return says(re.sub(r"\{(.+?)\}", lambda found: f"[{id_of(request, found[1])}]", template))

    return computed(fill)


def notes(request):
    statement = {"text": f"{TURBINES}.", "evidence": [id_of(request, "16 bulb")]}
    note = {"title": "Marrow Bay turbines", "statements": [statement], "tags": ["tides"]}
    return calls_all(("write_note", note), ("finish", {}))


def report(
    works=f"{WORKS} {{ebb tide}}. {TURBINES} {{16 bulb}}.", wildlife=f"{MUDFLATS} {{28 percent}}."
):
    return cites(
        f"{WORKS} {{ebb tide}}.\n\n## How it works\n\n{works}\n\n## Wildlife\n\n{wildlife}"
    )


def is_report(request):
    return "Write as the best professional" in request.text


def script(**changes):
    """Return the replies for one run. A change replaces a role's reply, or adds to it in a list."""
    usual = {
        "plan": calls("submit_plan", title="The Marrow Bay barrage", questions=QUESTIONS),
        "research": calls("submit_findings").always(),
        "report": report(),
        "judge": judge(),
        "notes": computed(notes),
    }
    fits = {
        "plan": lambda reply: reply.when(tool="submit_plan"),
        "research": lambda reply: reply.when(tool="submit_findings"),
        "outline": lambda reply: reply.when(tool="submit_outline"),
        "report": lambda reply: reply.when(test=is_report),
        "summary": lambda reply: reply.when("read no further"),
        "works": lambda reply: reply.when("Yours: How it works"),
        "wildlife": lambda reply: reply.when("Yours: Wildlife"),
        "judge": lambda reply: reply,
        "notes": lambda reply: reply.when(tool="write_note"),
        "repair": lambda reply: reply.when("failed their check"),
    }
    return [
        fits[name](reply)
        for name, replies in (usual | changes).items()
        for reply in (replies if isinstance(replies, list) else [replies])
    ]


def by_sections(**changes):
    """Return the replies for a run that is written section by section."""
    usual = {
        "report": [],
        "summary": cites(f"{WORKS} {{ebb tide}}."),
        "works": cites(f"{TURBINES} {{16 bulb}}."),
        "wildlife": cites(f"{MUDFLATS} {{28 percent}}."),
    }
    return script(**usual | changes)


def record_of(result):
    return json.loads(result.report.with_suffix(".json").read_text(encoding="utf-8"))


def published(result):
    return [sentence["text"] for sentence in record_of(result)["sentences"]]
