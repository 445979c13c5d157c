"""A stand-in model for whole runs on any pages. It copies sentences out of its evidence.

Each reply depends on the request alone, so two runs that ask the same get the same.
"""

import re

from tests.support.chat import calls, calls_all, computed, says
from tests.support.judge import judge

_PASSAGE = re.compile(r"^\[(E\d+)\] (?:\(.*?\) )?([A-Z][^.\n]{30,300}\.)(?:\s|$)", re.MULTILINE)


def copyist(questions):
    """Return a reply to every request of a run. Research is planned as these questions."""
    return computed(lambda request: _reply(request, questions)).always()


def questions_from(queries):
    return [{"heading": query, "question": f"{query}?", "queries": [query]} for query in queries]


def _reply(request, questions):
    if "Reply with: Here." in request.text:
        return says("Here.")
    headings = [each["heading"] for each in questions]
    by_tool = {
        "submit_plan": lambda: calls("submit_plan", title=headings[0], questions=questions),
        "submit_findings": lambda: _research(request, questions),
        "write_note": lambda: _notes(request),
        "submit_verdicts": judge,
        "submit_outline": lambda: calls("submit_outline", sections=headings),
        "submit_wordings": lambda: calls("submit_wordings", wordings=[[]] * len(_columns(request))),
        "submit_cells": lambda: _cells(request),
        "submit_needs": lambda: _needs(request),
        "submit_revision": lambda: _revision(request),
    }
    if offered := [tool for tool in by_tool if tool in request.tools]:
        return by_tool[offered[0]]()
    if "failed their check" in request.text:
        return says("NONE")
    return says(_section(_PASSAGE.findall(request.text)[:3]) or "NONE")


def _needs(request):
    asked = request.last.rpartition("Instruction: add a section on ")[2].strip()
    return calls("submit_needs", missing=[{"question": f"{asked}?", "query": asked}])


def _research(request, questions):
    """Search once more, so that there is a second turn."""
    if len(request.messages) > 2:
        return calls("submit_findings")
    own = [each["queries"][0] for each in questions if each["question"] in request.text]
    return calls("search", query=f"{(own or questions[0]['queries'])[0]} details")


def _section(copied):
    """End with an invention, so that there is a repair."""
    invented = [(name, "It was first described in 1066.") for name, _ in copied[:1]]
    return " ".join(f"{text[:-1]} [{name}]." for name, text in copied + invented)


def _columns(request):
    listed = request.messages[1]["content"].rpartition("Columns:")[2]
    return re.findall(r"^(\d+)\. ", listed, re.MULTILINE)


def _cells(request):
    """Look once, so that there is a second turn."""
    if len(request.messages) == 2:
        return calls("look", find="default")
    short = (each for each in _PASSAGE.findall(request.text) if len(each[1]) < 300)
    cells = [
        {"column": int(number), "text": text, "evidence": [name]}
        for number, (name, text) in zip(_columns(request), short, strict=False)
    ]
    return calls("submit_cells", cells=cells)


def _revision(request):
    """Cut the last part, and add a section of sentences that the report lacks."""
    evidence, _, report = request.text.partition("The report, titled")
    new = [each for each in _PASSAGE.findall(evidence) if each[1][:-1] not in report][:3]
    last = int(re.findall(r"^<(\d+)>$", report, re.MULTILINE)[-1])
    added = {"after": last, "markdown": f"## More\n\n{_section(new)}"}
    return calls("submit_revision", replace=[{"parts": [last], "markdown": ""}], insert=[added])


def _notes(request):
    statements = [
        {"text": text, "evidence": [name]} for name, text in _PASSAGE.findall(request.text)
    ]
    notes = (
        ("write_note", {"title": " ".join(some[0]["text"].split()[:6]), "statements": some})
        for some in (statements[:2], statements[2:4])
        if some
    )
    return calls_all(*notes, ("finish", {}))
