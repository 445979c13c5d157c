"""When each step of a run was at work, as a bar on a line."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.records.steps import Step, working_spans

_THINNEST_PERCENT = 0.6


class Bar(NamedTuple):
    start: float
    width: float
    """Both in percent of the whole."""


def bars(steps: Sequence[Step]) -> dict[str, Bar]:
    """Return each step's bar, by its key."""
    spans = working_spans(steps)
    scale = (100 - _THINNEST_PERCENT) / (max((end for _, end in spans), default=0) or 1)
    return {
        step.key: Bar(start * scale, max(_THINNEST_PERCENT, (end - start) * scale))
        for step, (start, end) in zip(steps, spans, strict=True)
    }
