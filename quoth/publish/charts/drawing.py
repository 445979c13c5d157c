"""A chart as a picture. It has no scale of round numbers: each figure on it is a cell's own."""

import io
import math
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from quoth.publish.charts.plot import Panel, Plot, Point

_WIDTH_INCHES = 6.2
_LINE_INCHES = 2.7
_BAR_INCHES = 0.25
_FRAME_INCHES = 0.6
_DOTS_AN_INCH = 220
_INK, _MUTED, _RULE = "#22211f", "#66635c", "#d9d5ca"
_COLOURS = ("#25548f", "#d9822b", "#2f8f6b", "#a3456b", "#7fb2e0", "#66635c")
_MARKERS = "osD^vP"
_LETTERS_ACROSS = 72
_LONGEST_LABEL = 26
_LONGEST_TITLE = 48
_USUAL_FONT, _BOXES = "DejaVu Sans", "Last Resort"
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "text.color": _INK,
    "svg.hashsalt": "quoth",
    "figure.titlesize": 10,
    "figure.titleweight": "bold",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.edgecolor": _MUTED,
    "axes.labelcolor": _MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "xtick.color": _MUTED,
    "ytick.major.size": 0,
    "legend.frameon": False,
}
_styling = Lock()  # The library's style is process-wide.


@lru_cache(maxsize=16)
def draw(plot: Plot, format: str) -> bytes:
    bars = [len(plot.labels) * (len(panel) + 0.4) * _BAR_INCHES * 0.8 for panel in plot.panels]
    heights = bars if plot.kind == "bar" else [_LINE_INCHES / len(bars) ** 0.5] * len(bars)
    size = _WIDTH_INCHES, sum(heights) + _FRAME_INCHES * len(heights)
    fonts = {"font.family": fonts_for(plot)}
    with _styling, style.context(["default", _STYLE | fonts]):
        figure = Figure(size, layout="constrained")
        grid = figure.subplots(len(heights), squeeze=False, height_ratios=heights)
        for axes, panel in zip(grid[:, 0], plot.panels, strict=True):
            (_bars if plot.kind == "bar" else _lines)(axes, plot, panel)
            _name(axes, panel)
        if plot.title:
            figure.suptitle(_wrapped(plot.title, _LONGEST_TITLE), x=0.01, ha="left")
        unsigned = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}}[format]
        file = io.BytesIO()
        figure.savefig(
            file, format=format, dpi=_DOTS_AN_INCH, transparent=format == "svg", metadata=unsigned
        )
    return file.getvalue()


def _bars(axes: Axes, plot: Plot, panel: Panel) -> None:
    """Bars lie on their side, where long names fit, and start at zero."""
    thickness = 1 / (len(panel) + 0.4)
    for number, series in enumerate(panel):
        shift = (number - (len(panel) - 1) / 2) * thickness
        points = {at + shift: point for at, point in enumerate(series.points) if point}
        values = [point.value for point in points.values()]
        bars = axes.barh(list(points), values, thickness * 0.92, color=_COLOURS[number])
        axes.bar_label(bars, [point.text for point in points.values()], padding=4)
    axes.set_yticks(range(len(plot.labels)), [_wrapped(it, _LONGEST_LABEL) for it in plot.labels])
    axes.set_ylim(len(plot.labels) - 0.5, -0.5)
    axes.set_ylabel(_wrapped(plot.axis, _LONGEST_LABEL) if len(panel) > 1 else "")
    axes.margins(x=0.25)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    axes.axvline(0, color=_MUTED, linewidth=0.8)


def _lines(axes: Axes, plot: Plot, panel: Panel) -> None:
    """A line breaks where a figure is missing. Its points are labelled if they have room."""
    order = sorted(range(len(plot.places)), key=plot.places.__getitem__)
    places = [plot.places[at] for at in order]
    known = [point for series in panel for point in series.points if point]
    low, high = min(known), max(known)
    for number, series in enumerate(panel):
        points = [series.points[at] for at in order]
        values = [point.value if point else math.nan for point in points]
        axes.plot(places, values, color=_COLOURS[number], marker=_MARKERS[number], markersize=4)
    longest = max(len(point.text) for point in known)
    if len(panel) == 1 and len(_spaced(places, longest - 2)) == len(places):
        _label_points(axes, places, points)
        axes.set_yticks([])
    else:
        axes.set_yticks([low.value, high.value], [low.text, high.text])
        axes.grid(axis="y", color=_RULE)
    labels = [_wrapped(plot.labels[at], _LONGEST_LABEL // 2) for at in order]
    ticks = _spaced(places, max(len(line) for it in labels for line in it.split("\n")))
    axes.set_xticks([places[at] for at in ticks], [labels[at] for at in ticks])
    axes.set_xlabel(_wrapped(plot.axis, _LETTERS_ACROSS))
    axes.margins(x=0.07, y=0.2)


def _label_points(axes: Axes, places: Sequence[float], points: Sequence[Point | None]) -> None:
    """Each label stands clear of the line: under a dip, over a peak, and beside a slope."""
    padded = (None, *points, None)
    for place, before, point, after in zip(places, padded, points, padded[2:], strict=False):
        if point:
            falls, rises = (bool(it and it.value > point.value) for it in (before, after))
            is_dip = (falls or not before) and (rises or not after)
            side = "center" if is_dip or falls == rises else "left" if falls else "right"
            offset = (0, -13 if is_dip else 6)
            axes.annotate(
                point.text, (place, point.value), offset, textcoords="offset points", ha=side
            )


def _spaced(places: Sequence[float], letters: int) -> list[int]:
    """Return which places can have a label of that many letters, without two overlapping."""
    gap, kept = (places[-1] - places[0]) * max(3, letters + 2) / _LETTERS_ACROSS, [0]
    for at, place in enumerate(places):
        kept += [at] if place - places[kept[-1]] >= gap else []
    return kept


def _name(axes: Axes, panel: Panel) -> None:
    if len(panel) == 1:
        axes.set_title(_wrapped(panel[0].name, _LONGEST_TITLE), loc="left")
    else:
        names = [_wrapped(series.name, _LONGEST_LABEL) for series in panel]
        columns = 2 if max(map(len, names)) > _LONGEST_LABEL // 2 else 4
        handles = axes.containers or axes.lines
        axes.legend(
            handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0
        )


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.wrap(text, width, max_lines=2, placeholder="…"))


@lru_cache(maxsize=16)
def fonts_for(plot: Plot) -> list[str]:
    """Return the fonts that have its letters, or none if some letter would be drawn as a box."""
    cells = (point.text for series in plot.series for point in series.points if point)
    texts = (plot.title, plot.axis, *plot.labels, *(series.name for series in plot.series), *cells)
    lacking, names = set(map(ord, "".join(texts))), []
    installed = (it for it in font_manager.fontManager.ttflist if _BOXES not in it.name)
    for font in sorted(installed, key=_preference):
        if lacking and (found := lacking & font_manager.get_font(font.fname).get_charmap().keys()):
            names.append(font.name)
            lacking -= found
    return [] if lacking else names


def _preference(font: font_manager.FontEntry) -> tuple[bool, bool, str]:
    return font.name != _USUAL_FONT, "Sans" not in font.name, font.name
