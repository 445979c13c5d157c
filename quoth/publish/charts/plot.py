"""What a chart shows."""

from typing import NamedTuple

from quoth.document.blocks import ChartKind


class Point(NamedTuple):
    value: float
    text: str
    """Its cell's own words."""


class Series(NamedTuple):
    name: str
    points: tuple[Point | None, ...]
    """One for each label."""


Panel = tuple[Series, ...]
"""Series in one unit, which share a scale."""


class Plot(NamedTuple):
    kind: ChartKind
    title: str
    axis: str
    labels: tuple[str, ...]
    places: tuple[float, ...]
    """Where each label stands along a line."""
    panels: tuple[Panel, ...]

    @property
    def series(self) -> list[Series]:
        return [series for panel in self.panels for series in panel]
