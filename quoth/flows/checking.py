"""Finding a workflow's mistakes before anything runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from quoth.definitions import choices
from quoth.errors import UsageError
from quoth.flows.definition import MAX_STEPS, Flow, FlowStep, actions_in
from quoth.flows.templates import as_template, references

_OPTIONS = {
    "research": (
        *("sources", "web", "my_files", "plan", "depth"),
        *("language", "since", "fresh", "formats"),
    ),
    "role": ("my_files",),
}

Known = Mapping[str, "Known | None"]
"""The variables at a place in the file. None is a value whose keys cannot be known yet."""


def check_variables(flow: Flow, path: Path) -> None:
    checker = _Checker()
    known: Known = {"inputs": dict.fromkeys(flow.inputs), "steps": checker.steps}
    names = [step.id for step in actions_in(flow.steps)]
    if len(names) > MAX_STEPS:
        raise UsageError(f"{path} is over the limit of {MAX_STEPS} steps. Use `for_each`.")
    checker.faults += (
        f"two steps are called `{n}`" for n in sorted({*names}) if names.count(n) > 1
    )
    checker.walk(flow.steps, known)
    checker.check("output", flow.output, known)
    if checker.faults:
        raise UsageError("\n".join(f"{path}: {fault}" for fault in dict.fromkeys(checker.faults)))


class _Checker:
    def __init__(self) -> None:
        self.steps: dict[str, Known] = {}
        """Those that may have run by the place that has been reached."""
        self.faults: list[str] = []

    def walk(self, steps: Sequence[FlowStep], known: Known) -> None:
        for step in steps:
            if step.then:
                self.check("if", None, known, step.if_)
                self._branches(step.then, step.else_, known)
            elif step.repeat:
                # A round may use what the one before it gave.
                self.steps |= {each.id: _fields(each) for each in actions_in(step.repeat)}
                self.walk(step.repeat, {**known, "round": None})
                self.check("until", None, {**known, "round": None}, step.until)
            else:
                self._action(step, known)

    def _branches(self, one: Sequence[FlowStep], other: Sequence[FlowStep], known: Known) -> None:
        before = set(self.steps)
        self.walk(one, known)
        apart = {name: self.steps.pop(name) for name in self.steps.keys() - before}
        self.walk(other, known)
        self.steps |= apart

    def _action(self, step: FlowStep, known: Known) -> None:
        place = f"step {step.id}"
        self.check(place, None, known, step.if_, step.for_each)
        inside = known if step.for_each is None else {**known, "item": None}
        self.check(place, [step.subject, step.task, step.with_], inside)
        for key in step.with_ if step.kind in _OPTIONS else ():
            if key not in _OPTIONS[step.kind]:
                advice = choices(key, _OPTIONS[step.kind])
                self.faults.append(f"{place}: {step.kind} has no option `{key}`. {advice}")
        self.steps[step.id] = _fields(step)
        self.walk(step.on_failure, {**known, "error": None})

    def check(self, place: str, texts: Any, known: Known, *expressions: Any) -> None:
        try:
            value = [texts, *map(_braced, expressions)]
            self.faults += (f"{place}: {f}" for c in references(value) if (f := _fault(c, known)))
        except UsageError as error:
            self.faults.append(f"{place}: {error}")


def _fault(chain: Sequence[str], known: Known | None) -> str | None:
    for depth, key in enumerate(chain, start=1):
        if known is None:
            break
        if key not in known:
            return f"`{'.'.join(chain[:depth])}` is not known here. {choices(key, known)}"
        known = known[key]
    return None


def _fields(step: FlowStep) -> Known:
    return dict.fromkeys(step.not_run)


def _braced(value: Any) -> Any:
    return as_template(value) if isinstance(value, str) else value
