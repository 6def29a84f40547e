"""A line chart as SVG. Plotly would add 5 MB of script to a file that is only read and printed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from thetalab.words import number, t

from .markup import Html, tag

WIDTH, HEIGHT = 340, 230
TOP, RIGHT, BOTTOM = 8, 16, 36
MOST_POINTS = 400
FEW_POINTS = 20  # each is marked
LOG_ABOVE = 100  # times the lowest value


class ChartLine(NamedTuple):
    name: str
    color: str
    x: Array
    y: Array
    dashes: str = "none"  # so that a grey print still tells the lines apart


def figure(
    lines: Sequence[ChartLine],
    x_title: str,
    y_title: str,
    caption: str,
    y_text: Callable[[float], str] = number,
    may_be_log: bool = False,
) -> Html:
    lines = [line for line in map(_drawable, lines) if len(line.x)]
    if not lines:
        return Html()
    values = np.concatenate([line.y for line in lines])
    is_log = may_be_log and 0 < LOG_ABOVE * values.min() < values.max()
    xs = _ticks(max(line.x.max() for line in lines), least_step=1)
    ys = _powers(values.min(), values.max()) if is_log else _ticks(values.max())
    y_title = t("measure.log_scale", measure=y_title) if is_log else y_title
    labels, scale = [y_text(y) for y in ys], np.log10 if is_log else np.asarray
    left, floor = 26 + 6 * max(map(len, labels)), HEIGHT - BOTTOM

    def across(x: Array) -> Array:
        return np.interp(x, xs[[0, -1]], [left, WIDTH - RIGHT]).round(1)

    def up(y: Array) -> Array:
        return np.interp(scale(y), scale(ys[[0, -1]]), [floor, TOP]).round(1)

    marks = [
        tag("text", x_title, x=(left + WIDTH - RIGHT) / 2, y=HEIGHT - 4),
        tag("text", y_title, transform=f"translate(10 {(TOP + floor) / 2}) rotate(-90)"),
    ]
    for x, at in zip(xs, across(xs), strict=True):
        marks.append(tag("text", number(x), x=at, y=floor + 14))
    for label, at in zip(labels, up(ys), strict=True):
        marks.append(tag("path", d=f"M{left} {at}H{WIDTH - RIGHT}", stroke="#ddd"))
        marks.append(tag("text", label, x=left - 4, y=at + 3, class_="end"))
    for line in lines:
        points = list(zip(across(line.x), up(line.y), strict=True))
        marks.append(_stroke(line, " ".join(f"{x},{y}" for x, y in points)))
        if len(points) <= FEW_POINTS:
            marks += [tag("circle", cx=x, cy=y, r=2.5, fill=line.color) for x, y in points]
    keys = (tag("span", tag("svg", _stroke(line, "0,5 22,5")), line.name) for line in lines)
    chart = tag("svg", *marks, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=caption)
    return tag("figure", tag("div", *keys, class_="legend"), chart, tag("figcaption", caption))


def _stroke(line: ChartLine, points: str) -> Html:
    return tag("polyline", points=points, stroke=line.color, stroke_dasharray=line.dashes)


def _drawable(line: ChartLine) -> ChartLine:
    kept = np.flatnonzero(np.abs(line.y) < 1e300)
    kept = kept[np.linspace(0, len(kept) - 1, min(len(kept), MOST_POINTS)).round().astype(int)]
    return line._replace(x=line.x[kept], y=line.y[kept])


def _ticks(most: float, least_step: float = 1e-300) -> Array:
    """From 0, in at most five round steps."""
    rough = max((most or 1) / 5, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return step * np.arange(max(math.ceil(most / step), 1) + 1)


def _powers(least: float, most: float) -> Array:
    low, high = math.floor(math.log10(least)), math.ceil(math.log10(most))
    step = math.ceil((high - low) / 5)
    return 10.0 ** np.arange(high, low - step, -step)[::-1].clip(-320)
