// The data, with the hypothesis of each path at the playhead.

import { add, axes, extent, line, set } from "./plot.js";

// θᵀx for raw inputs. `point` holds the two parameters in view.
function weightedSum(data, point, inputs) {
  const [bias, ...weights] = data.heldBias === null ? point : [data.heldBias, ...point];
  return weights.reduce((z, w, j) => z + (w * (inputs[j] - data.mean[j])) / data.scale[j], bias);
}

function hypothesis(data, point, inputs) {
  const z = weightedSum(data, point, inputs);
  return data.linear ? z : 1 / (1 + Math.exp(-z));
}

function marker(data, target, [x, y]) {
  const r = data.targets.length > 100 ? 2.6 : 3.8;
  if (data.linear || !target) return `M${x - r} ${y}a${r} ${r} 0 1 0 0-.01Z`;
  return `M${x} ${y - 1.3 * r}l${1.2 * r} ${2.1 * r}h${-2.4 * r}Z`;
}

function scatter(plot, data, places) {
  const groups = data.linear ? [null] : [0, 1];
  for (const group of groups) {
    const marks = places.map((place, i) =>
      group === null || data.targets[i] === group ? marker(data, group, plot.toPixels(place)) : "",
    );
    add(plot.area, "path", {
      d: marks.join(""),
      fill: data.classColors[group ?? 0],
      class: "dots",
    });
  }
}

function column(data, j) {
  return data.inputs.map((inputs) => inputs[j]);
}

function fitLines(plot, data) {
  return data.paths.map((path) => add(plot.area, "path", { class: "fit", stroke: path.color }));
}

// One input: the line or the sigmoid, with a residual from each example.
function curvePanel(svg, data) {
  const ranges = [extent(column(data, 0)), extent([...data.targets, 0], 0.1)];
  const plot = axes(svg, ranges, [data.inputNames[0], data.linear ? data.targetName : "h, y"]);
  const residuals = add(plot.area, "path", { class: "residuals" });
  const places = data.inputs.map(([x], i) => [x, data.targets[i]]);
  scatter(plot, data, places);
  const lines = fitLines(plot, data);
  const xs = Array.from(
    { length: 81 },
    (_, i) => plot.xs[0] + (i / 80) * (plot.xs[1] - plot.xs[0]),
  );
  return (points) => {
    const at = (point, x) => plot.toPixels([x, hypothesis(data, point, [x])]);
    for (const [k, point] of points.entries()) {
      set(lines[k], { d: line(xs.map((x) => at(point, x))) });
    }
    if (points.length > 1) return;
    const gaps = places.map((place) => line([plot.toPixels(place), at(points[0], place[0])]));
    set(residuals, { d: gaps.join("") });
  };
}

// Two inputs and two classes: the boundary θᵀx = 0, shaded on the side of y = 1.
function boundaryPanel(svg, data) {
  const plot = axes(svg, [extent(column(data, 0)), extent(column(data, 1))], data.inputNames);
  const side = add(plot.area, "path", { fill: data.classColors[1], opacity: 0.14 });
  scatter(plot, data, data.inputs);
  const lines = fitLines(plot, data);
  const corners = [0, 1, 3, 2].map((bits) => [plot.xs[bits & 1], plot.ys[bits >> 1]]);
  return (points) => {
    for (const [k, point] of points.entries()) {
      const z = corners.map((corner) => weightedSum(data, point, corner));
      const region = [];
      const crossings = [];
      for (const [i, corner] of corners.entries()) {
        const next = (i + 1) % 4;
        if (z[i] >= 0) region.push(corner);
        if (z[i] >= 0 === z[next] >= 0) continue;
        const share = z[i] / (z[i] - z[next]);
        crossings.push(corner.map((value, j) => value + share * (corners[next][j] - value)));
        region.push(crossings.at(-1));
      }
      set(lines[k], { d: line(crossings.map(plot.toPixels)) });
      if (points.length === 1) set(side, { d: line(region.map(plot.toPixels)) });
    }
  };
}

// Two inputs and a number to predict: h against y, where a perfect fit lies on the diagonal.
function predictionPanel(svg, data) {
  const range = extent([...data.targets, 0], 0.1);
  const plot = axes(svg, [range, range], [data.targetName, data.text.prediction]);
  const onDiagonal = (y) => plot.toPixels([y, y]);
  add(plot.area, "path", { d: line(range.map(onDiagonal)), class: "reference" });
  const residuals = add(plot.area, "path", { class: "residuals" });
  const clouds = data.paths.map((path) =>
    add(plot.area, "path", { class: "cloud", stroke: path.color }),
  );
  return (points) => {
    for (const [k, point] of points.entries()) {
      const places = data.targets.map((y, i) =>
        plot.toPixels([y, hypothesis(data, point, data.inputs[i])]),
      );
      set(clouds[k], { d: places.map((place) => line([place, place])).join("") });
      if (points.length > 1) continue;
      const gaps = places.map((place, i) => line([place, onDiagonal(data.targets[i])]));
      set(residuals, { d: gaps.join("") });
    }
  };
}

// Returns a function that draws the fit for one point of the plane for each path.
export function fitPanel(svg, data) {
  if (data.heldBias === null) return curvePanel(svg, data);
  return (data.linear ? predictionPanel : boundaryPanel)(svg, data);
}
