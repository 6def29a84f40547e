// The data, with the hypothesis of each path at the playhead.

import { extent, marker } from "../../web/plot.js";
import { add, plotUnder, set } from "./marks.js";

// θᵀx for raw inputs. `point` holds the two parameters in view.
function weightedSum(data, point, inputs) {
  const [bias, ...weights] = data.heldBias === null ? point : [data.heldBias, ...point];
  return weights.reduce((z, w, j) => z + (w * (inputs[j] - data.mean[j])) / data.scale[j], bias);
}

function hypothesis(data, point, inputs) {
  const z = weightedSum(data, point, inputs);
  return data.linear ? z : 1 / (1 + Math.exp(-z));
}

function scatter({ ctx, look, toPixels }, { targets, linear }, places) {
  const radius = targets.length > 100 ? 2.8 : 4;
  for (const [i, place] of places.entries()) {
    marker(ctx, look, ...toPixels(place), { k: linear ? 0 : targets[i], radius });
  }
}

const column = (data, j) => data.inputs.map((inputs) => inputs[j]);

function fitLines(plot, data) {
  return data.paths.map((path) => add(plot.area, "path", { class: "fit", stroke: path.color }));
}

// One input: the line or the sigmoid, with a residual from each example.
function curvePanel(svg, data) {
  const ranges = [extent(column(data, 0)), extent([...data.targets, 0], 0.1)];
  const plot = plotUnder(svg, ranges, [data.inputNames[0], data.linear ? data.targetName : "h, y"]);
  const residuals = add(plot.area, "path", { class: "residuals" });
  const places = data.inputs.map(([x], i) => [x, data.targets[i]]);
  scatter(plot, data, places);
  const lines = fitLines(plot, data);
  const [low, high] = plot.xRange;
  const xs = Array.from({ length: 81 }, (_, i) => low + (i / 80) * (high - low));
  return (points) => {
    const at = (point, x) => [x, hypothesis(data, point, [x])];
    for (const [k, point] of points.entries()) {
      set(lines[k], { d: plot.path(xs.map((x) => at(point, x))) });
    }
    if (points.length > 1) return;
    const gaps = places.map((place) => plot.path([place, at(points[0], place[0])]));
    set(residuals, { d: gaps.join("") });
  };
}

// Two inputs and two classes: the boundary θᵀx = 0, shaded on the side of y = 1.
function boundaryPanel(svg, data) {
  const plot = plotUnder(svg, [extent(column(data, 0)), extent(column(data, 1))], data.inputNames);
  const side = add(plot.area, "path", { fill: plot.look.classes[1], opacity: 0.14 });
  scatter(plot, data, data.inputs);
  const lines = fitLines(plot, data);
  const corners = [0, 1, 3, 2].map((bits) => [plot.xRange[bits & 1], plot.yRange[bits >> 1]]);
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
      set(lines[k], { d: plot.path(crossings) });
      if (points.length === 1) set(side, { d: plot.path(region) });
    }
  };
}

// Two inputs and a number to predict: h against y, where a perfect fit lies on the diagonal.
function predictionPanel(svg, data) {
  const range = extent([...data.targets, 0], 0.1);
  const plot = plotUnder(svg, [range, range], [data.targetName, data.text.prediction]);
  const onDiagonal = (y) => [y, y];
  plot.line(range.map(onDiagonal), plot.look.neutral, 1, [4, 4]);
  const residuals = add(plot.area, "path", { class: "residuals" });
  const clouds = data.paths.map((path) =>
    add(plot.area, "path", { class: "cloud", stroke: path.color }),
  );
  return (points) => {
    for (const [k, point] of points.entries()) {
      const places = data.targets.map((y, i) => [y, hypothesis(data, point, data.inputs[i])]);
      set(clouds[k], { d: places.map((place) => plot.path([place, place])).join("") });
      if (points.length > 1) continue;
      const gaps = places.map((place, i) => plot.path([place, onDiagonal(data.targets[i])]));
      set(residuals, { d: gaps.join("") });
    }
  };
}

// Returns a function that draws the fit for one point of the plane for each path.
export function fitPanel(svg, data) {
  if (data.heldBias === null) return curvePanel(svg, data);
  return (data.linear ? predictionPanel : boundaryPanel)(svg, data);
}
