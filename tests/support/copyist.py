"""A stand-in model for whole runs on any pages. It copies sentences out of its evidence.

Each reply depends on the request alone, so two runs that ask the same get the same.
"""

import re

from tests.support.chat import calls, calls_all, computed, says
from tests.support.judge import judge

_PASSAGE = re.compile(r"^\[(E\d+)\] (?:\(.*?\) )?([A-Z][^.\n]{30,300}\.)(?:\s|$)", re.MULTILINE)


def copyist(questions):
    """Return a reply to every request of a run whose plan has these questions."""
    return computed(lambda request: _reply(request, questions)).always()


def questions_from(queries):
    return [{"heading": query, "question": f"{query}?", "queries": [query]} for query in queries]


def _reply(request, questions):
    if "Reply with: Here." in request.text:
        return says("Here.")
    if "submit_plan" in request.tools:
        return calls("submit_plan", title=questions[0]["heading"], questions=questions)
    if "submit_findings" in request.tools:
        return _research(request, questions)
    if "write_note" in request.tools:
        return _notes(request)
    if "submit_verdicts" in request.tools:
        return judge()
    if "submit_outline" in request.tools:
        return calls("submit_outline", sections=[each["heading"] for each in questions])
    if "failed their check" in request.text:
        return says("NONE")
    return _section(request)


def _research(request, questions):
    """Search once more, so that there is a second turn."""
    if len(request.messages) > 2:
        return calls("submit_findings")
    own = next(each for each in questions if each["question"] in request.text)
    return calls("search", query=f"{own['queries'][0]} details")


def _section(request):
    """End with an invention, so that there is a repair."""
    copied = _PASSAGE.findall(request.text)[:3]
    invented = [(name, "It was first described in 1066.") for name, _ in copied[:1]]
    return says(" ".join(f"{text[:-1]} [{name}]." for name, text in copied + invented) or "NONE")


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
