"""The network as a drawing that lights up step by step. Clicking an edge chooses its weight."""

import html
from collections.abc import Iterator
from itertools import product

import numpy as np

from engine.arrays import Array
from engine.inspection.trace import TraceStep, steps
from thetalab.figures import palette
from thetalab.words import number, t

from ..display import symbols
from .working import Sheet

HEIGHT, TOP, RADIUS = 320, 30, 21
# How many edges between two layers can carry numbers, by the number of layers side by side.
LABELLED_EDGES = {2: 16, 3: 12, 4: 6}


def svg(sheet: Sheet, step: TraceStep) -> str:
    width = max(440, 84 * sheet.last)
    layers = range(1, sheet.last + 1)
    places = {layer: _places(sheet, layer, width) for layer in layers}
    edges = [part for layer in layers[:-1] for part in _edges(sheet, step, layer, places)]
    units = [part for layer in layers for part in _units(sheet, step, layer, places[layer])]
    label = html.escape(t("backprop.diagram", sizes="-".join(map(str, sheet.network.sizes))))
    key = "".join(
        f'<span><i style="background: var(--{sign})"></i>{t(f"backprop.key.{sign}")}</span>'
        for sign in ("positive", "negative")
    )
    return (
        f'<svg viewBox="0 0 {width} {HEIGHT}" role="img" aria-label="{label}" data-testid="network"'
        f' data-step="{step.kind}{step.layer}">{"".join(edges + units)}</svg>'
        f'<div class="legend">{key}<span>{t("backprop.key.size")}</span></div>'
    )


Places = list[tuple[int | None, float, float]]  # a unit's number (0 is the bias), x and y


def _places(sheet: Sheet, layer: int, width: int) -> Places:
    shown = sheet.biased(layer)[layer == sheet.last :]
    x = 34 + (width - 68) * (layer - 1) / (sheet.last - 1)
    room = np.array([0.4 if unit is None else 1.0 for unit in shown])
    ys = TOP + (HEIGHT - TOP) * (room.cumsum() - room / 2) / room.sum()
    return [(unit, round(x), round(y)) for unit, y in zip(shown, ys, strict=True)]


def _edges(sheet: Sheet, step: TraceStep, layer: int, places: dict[int, Places]) -> Iterator[str]:
    trace = sheet.trace
    own = {"Delta": trace.Delta, "D": trace.D, "update": trace.new_Theta}
    lit = step in [("z", layer + 1), *((kind, layer) for kind in ("delta", *own))]
    values = (own.get(step.kind, trace.Theta) if lit else trace.Theta)[layer]
    if step.kind == "J" or (step.kind == "update" and step.layer < layer):
        values = trace.new_Theta[layer]
    flow = {"z": " forward", "delta": " backward"}.get(step.kind, "") if lit else ""
    starts = [(j, x, y) for j, x, y in places[layer] if j is not None]
    ends = [(i, x, y) for i, x, y in places[layer + 1] if i]
    largest, labels = np.abs(values).max() or 1, []
    for (j, x1, y1), (i, x2, y2) in product(starts, ends):
        value = values[i - 1, j]
        on = lit and not (step.kind == "delta" and j == 0)  # no error flows to a bias unit
        classes = (f"lit{flow}" if on else "") + (" chosen" * (sheet.focus == (layer, i, j)))
        ends_at = f'x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"'
        color = palette.POSITIVE if value >= 0 else palette.NEGATIVE
        weight = f"{symbols.weight(layer, i, j)} = {number(trace.Theta[layer][i - 1, j], 4)}"
        yield (
            f'<g class="edge {classes}" data-pick="[{layer},{i},{j}]"><title>{weight}</title>'
            f'<line class="halo" {ends_at}/><line class="wire" {ends_at} stroke="{color}"'
            f' stroke-width="{1 + 3.5 * abs(value) / largest:.1f}"/></g>'
        )
        if on and len(starts) * len(ends) <= LABELLED_EDGES.get(sheet.last, 0):
            along = 0.5 if len(ends) == 1 else 0.3
            x, y = x1 + along * (x2 - x1), y1 + along * (y2 - y1)
            labels.append(f'<text class="weight" x="{x:.0f}" y="{y:.0f}">{_short(value)}</text>')
    yield from labels


def _units(sheet: Sheet, step: TraceStep, layer: int, places: Places) -> Iterator[str]:
    kind, values = _latest(sheet, step, layer)
    if step.kind in ("Delta", "D", "update"):
        lit = step.kind == "Delta" and layer - step.layer in (0, 1)
    else:
        lit = layer == step.layer and step.kind != "J"
    heading = symbols.symbol(kind, layer) if kind else ""
    yield f'<text class="heading" x="{places[0][1]}" y="13">{heading}</text>'
    for unit, x, y in places:
        if unit is None:
            yield f'<text x="{x}" y="{y}">⋮</text>'
            continue
        text = "+1" if unit == 0 else "" if values is None else _short(values[unit - 1])
        on = lit and (unit > 0 or kind == "a")
        classes = ("bias" if unit == 0 else "error" * (kind == "delta")) + " lit" * on
        small = ' class="long"' * (len(text) > 5)
        yield (
            f'<g class="unit {classes}"><circle cx="{x}" cy="{y}" r="{RADIUS if unit else 16}"/>'
            f'<text x="{x}" y="{y}"{small}>{text}</text></g>'
        )


def _latest(sheet: Sheet, step: TraceStep, layer: int) -> tuple[str, Array | None]:
    """What a layer's units hold by this step: nothing yet, then z, a or h, and then δ."""
    trace, order = sheet.trace, steps(sheet.network)
    done = {kind for kind, at in order[: order.index(step) + 1] if at == layer}
    if done & {"delta", "output_delta"} and step != ("Delta", layer):
        return "delta", sheet.of(trace.delta[layer])
    if "h" in done:
        return "h", sheet.of(trace.h)
    if done & {"a", "input"}:
        return "a", sheet.of(trace.a[layer])[1:]
    return ("z", sheet.of(trace.z[layer])) if "z" in done else ("", None)


def _short(value: float) -> str:
    size = abs(value)
    digits = 3 if 0.1 <= size < 999.5 else 2 if 0.001 <= size < 0.1 else 1
    text = f"{value + 0.0:.{digits}g}" if size >= 0.001 or size == 0 else f"{value:.0e}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("-", "−")
