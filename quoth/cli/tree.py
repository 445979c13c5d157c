"""A run's journal as a tree: each role's work on each assignment, step by step."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from quoth.agent.recorder import STOP
from quoth.cli.running import spent
from quoth.handoffs import Run
from quoth.records.steps import Step, Usage

_WIDTH = 160


def clip(text: str, width: int = _WIDTH) -> str:
    line = " ".join(text[: 4 * width].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def tree(run: Run, standing: str, steps: Sequence[Step], *, full: bool) -> Iterator[str]:
    yield f"Run {run.id} ({standing}): {clip(run.topic)}"
    yield f"{len(steps)} steps, {spent(_total(steps))}"
    if run.result.message:
        yield run.result.message
    places: dict[str, list[Step]] = {}
    for step in steps:
        places.setdefault(f"{step.role} {step.assignment}".strip(), []).append(step)
    for place, own in places.items():
        usage = _total(own)
        yield f"\n{place}" + (f"  ({spent(usage)})" if usage.calls else "")
        for step in own:
            branch, stem = ("└─", "  ") if step is own[-1] else ("├─", "│ ")
            yield f"{branch} {_heading(step, steps[0].started)}"
            yield from (f"{stem}   {line}" for line in _lines(step, full))


def _total(steps: Sequence[Step]) -> Usage:
    return sum((step.usage for step in steps), Usage())


def _heading(step: Step, start: datetime) -> str:
    at = f"+{(step.started - start).total_seconds():.1f} s"
    match step:
        case Step(kind="handoff") if step.name == STOP:
            return f"{at}  stop: {step.input}: {step.output}"
        case Step(kind="handoff", input={"to": receiver}):
            return f"{at}  handoff {step.name} → {receiver}"
    cost = f", {_cost(step.usage)}" if step.usage.calls else ""
    return f"{at}  {step.kind} {clip(step.name, 60)}  ({step.seconds:.2f} s{cost})"


def _cost(usage: Usage) -> str:
    tries = f" over {usage.calls} tries" if usage.calls > 1 else ""
    price = f", ${usage.cost:.4f}" if usage.cost else ""
    return f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out{tries}{price}"


def _lines(step: Step, full: bool) -> Iterator[str]:
    for label, value in (*_details(step, full), ("error", step.error)):
        if value in (None, "", {}, []):
            continue
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        first, *rest = text.splitlines() if full else [clip(text)]
        yield f"{label}: {first}"
        yield from (f"  {line}" for line in rest)


def _details(step: Step, full: bool) -> Iterator[tuple[str, Any]]:
    if step.kind == "model":
        yield from _read(step.input) if full else ()
        yield from _said(step.output or {})
    elif step.kind == "tool":
        yield "arguments", step.input
        yield "result", None if step.error else step.output
    elif step.name != STOP:
        yield "says", step.input.get("text") if isinstance(step.input, dict) else step.input
        yield "carries", step.output if full else None


def _read(news: Any) -> list[tuple[str, Any]]:
    return list(news.items()) if isinstance(news, dict) else [("read", text) for text in news or ()]


def _said(reply: Any) -> Iterator[tuple[str, Any]]:
    yield "wrote", reply.get("raw") or reply.get("text")
    yield "called", ", ".join(call["name"] for call in reply.get("calls", ()))
    if reply.get("cut"):
        yield "cut", "the reply reached its limit of tokens"
