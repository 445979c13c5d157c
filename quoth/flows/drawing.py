"""A workflow as a Mermaid flowchart."""

import re
from collections.abc import Sequence

from quoth.flows.definition import Flow, FlowStep
from quoth.text.markup import one_line

_LABEL_CHARACTERS = 60

Ends = list[tuple[str, str]]
"""The nodes from which the next step is reached, each with its edge's label."""


def mermaid(flow: Flow) -> str:
    chart = _Chart()
    ends = chart.walk(flow.steps, [(chart.node("([", "])", [], "start"), "")])
    chart.node("([", "])", ends, "done")
    return "\n    ".join(["flowchart TD", *chart.lines])


class _Chart:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._count = 0

    def node(self, opens: str, closes: str, ends: Ends, *label: str) -> str:
        self._count += 1
        name = f"n{self._count}"
        self.lines.append(f'{name}{opens}"{"<br>".join(map(_escaped, label))}"{closes}')
        self._join(ends, name)
        return name

    def walk(self, steps: Sequence[FlowStep], ends: Ends) -> Ends:
        for step in steps:
            if step.repeat:
                ends = self._loop(step, ends)
            elif step.if_ is not None:
                test = self.node("{", "}", ends, step.if_)
                yes = [(test, "yes")]
                taken = self.walk(step.then, yes) if step.then else self._action(step, yes)
                ends = [*taken, *self.walk(step.else_, [(test, "no")])]
            else:
                ends = self._action(step, ends)
        return ends

    def _loop(self, step: FlowStep, ends: Ends) -> Ends:
        top = self.node("{{", "}}", ends, f"at most {step.at_most} rounds")
        body = self.walk(step.repeat or (), [(top, "")])
        test = self.node("{", "}", body, step.until or "last round")
        self._join([(test, "no")], top)
        return [(test, "yes")]

    def _action(self, step: FlowStep, ends: Ends) -> Ends:
        label = [step.id, f"{step.kind}: {step.subject}"]
        if step.for_each is not None:
            label.append(f"for each of {step.for_each}")
        shape = ("[/", "/]") if step.kind == "approval" else ("[", "]")
        name = self.node(*shape, ends, *label)
        failed = self.walk(step.on_failure, [(name, "fails")]) if step.on_failure else []
        if failed and not step.carry_on:
            self.node("([", "])", failed, "stop")
            failed = []
        return [(name, ""), *failed]

    def _join(self, ends: Ends, target: str) -> None:
        for source, label in ends:
            arrow = "-.->" if label == "fails" else "-->"
            self.lines.append(f"{source} {arrow}{f'|{label}|' if label else ''} {target}")


def _escaped(text: str) -> str:
    line = one_line(text)
    short = line if len(line) <= _LABEL_CHARACTERS else f"{line[:_LABEL_CHARACTERS]}…"
    return re.sub(r"""["#&<>`%$\\]""", lambda found: f"#{ord(found[0])};", short)
