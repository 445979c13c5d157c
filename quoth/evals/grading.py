"""Whether what a role did is what a case expects, and the scores of many cases."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from statistics import fmean

from pydantic import JsonValue, computed_field

from quoth.agent.messages import Call, compact
from quoth.evals.cases import Case
from quoth.records import Record

_IN_WORD = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"
"""A digit, or a letter of a script that puts spaces between words."""


class Conduct(Record):
    """What a role did in one case."""

    calls: tuple[Call, ...]
    faults: dict[str, str]
    """Why a call failed, by the call's text."""
    answer: str | None
    stopped: str
    steps: int
    tokens: int


class Graded(Record):
    name: str
    role: str
    passed: bool
    tools: tuple[str, ...]
    reasons: tuple[str, ...]
    steps: int
    tokens: int


class Score(Record):
    label: str
    cases: tuple[Graded, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pass_rate(self) -> float:
        return fmean(case.passed for case in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mean_steps(self) -> float:
        return fmean(case.steps for case in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mean_tokens(self) -> float:
        return fmean(case.tokens for case in self.cases)


class Scorecard(Record):
    run: str
    threshold: float
    passed: bool
    """Whether the last set-up, which is the one being tried, reached the threshold."""
    setups: tuple[Score, ...]


def grade(case: Case, role: str, conduct: Conduct) -> Graded:
    reasons = (*_about_tools(case, conduct), *_about_answer(case, conduct))
    return Graded(
        name=case.name or " ".join(case.input.split())[:60],
        role=role,
        passed=not reasons,
        tools=tuple(call.name for call in conduct.calls),
        reasons=reasons,
        steps=conduct.steps,
        tokens=conduct.tokens,
    )


def _about_tools(case: Case, conduct: Conduct) -> Iterator[str]:
    names = ", ".join(call.name for call in conduct.calls) or "no tool"
    if case.expect_tool == () and (conduct.calls or conduct.answer is None):
        yield f"expected an answer with no tool, but it called {names} and {conduct.stopped}"
    if not case.expect_tool:
        return
    left: Sequence[Call] = conduct.calls
    for name in case.expect_tool[:-1]:
        made = [at for at, call in enumerate(left) if call.name == name]
        sound = [at for at in made if str(left[at]) not in conduct.faults]
        if made and not sound:
            yield f"its call of {name} failed: {conduct.faults[str(left[made[0]])]}"
            return
        left = left[sound[0] + 1 :] if sound else ()
    last = [call for call in left if call.name == case.expect_tool[-1]]
    fitting = [call for call in last if matches(case.expect_args, call.arguments)]
    if not last:
        yield f"expected {' then '.join(case.expect_tool)}, but it called {names}"
    elif not fitting:
        yield f"expected {compact(case.expect_args)}, but it called {str(last[0])[:200]}"
    elif all(str(call) in conduct.faults for call in fitting):
        yield f"its call of {fitting[0].name} failed: {conduct.faults[str(fitting[0])]}"


def _about_answer(case: Case, conduct: Conduct) -> Iterator[str]:
    if case.expect_contains and conduct.answer is None:
        yield f"there was no answer: it {conduct.stopped}"
        return
    for wanted in case.expect_contains:
        if _plain(wanted) not in _plain(conduct.answer or ""):
            yield f"the answer lacks {wanted!r}: {(conduct.answer or '')[:200]!r}"


def matches(wanted: JsonValue, given: JsonValue) -> bool:
    """Text must hold the wanted words. An object or a list must hold what is wanted of it."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(
            key in given and matches(each, given[key]) for key, each in wanted.items()
        )
    if isinstance(wanted, list):
        return isinstance(given, list) and all(any(matches(w, g) for g in given) for w in wanted)
    if isinstance(wanted, str) and isinstance(given, str | int | float):
        whole = rf"(?<!{_IN_WORD}){re.escape(_plain(wanted))}(?!{_IN_WORD})"
        return bool(re.search(whole, _plain(str(given))))
    return wanted == given or compact(wanted) == given


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
