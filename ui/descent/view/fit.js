// The data, with the hypothesis of each path at the playhead.

import { sigmoid } from "../../web/forward.js";
import { cutAtZero, SQUARE } from "../../web/geometry.js";
import { circle, extent, marker, polygon } from "../../web/plot.js";
import { layeredPlot } from "./marks.js";

// θᵀx for raw inputs. `point` holds the two parameters in view.
function weightedSum(data, point, inputs) {
  const [bias, ...weights] = data.heldBias === null ? point : [data.heldBias, ...point];
  return weights.reduce((z, w, j) => z + (w * (inputs[j] - data.mean[j])) / data.scale[j], bias);
}

function hypothesis(data, point, inputs) {
  const z = weightedSum(data, point, inputs);
  return data.linear ? z : sigmoid(z);
}

function scatter({ ctx, look, toPixels }, { targets, linear }, places) {
  const radius = targets.length > 100 ? 2.8 : 4;
  for (const [i, place] of places.entries()) {
    marker(ctx, look, ...toPixels(place), { k: linear ? 0 : targets[i], radius });
  }
}

const column = (data, j) => data.inputs.map((inputs) => inputs[j]);

const residual = (plot, ends) => plot.line(ends, `${plot.look.neutral}b3`);

// Each of these three draws the data, and returns its plot and a function that draws one fit.
// Residuals and shading are drawn only when a fit `isAlone`.

// One input: the line or the sigmoid, with a residual from each example.
function curvePanel(layers, data) {
  const ranges = [extent(column(data, 0)), extent([...data.targets, 0], 0.1)];
  const titles = [data.inputNames[0], data.linear ? data.targetName : "h, y"];
  const plot = layeredPlot(layers, ranges, titles);
  const places = data.inputs.map(([x], i) => [x, data.targets[i]]);
  scatter(plot, data, places);
  const [low, high] = plot.xRange;
  const xs = Array.from({ length: 81 }, (_, i) => low + (i / 80) * (high - low));
  const drawFit = (top, point, color, isAlone) => {
    const at = (x) => [x, hypothesis(data, point, [x])];
    if (isAlone) for (const place of places) residual(top, [place, at(place[0])]);
    top.line(xs.map(at), color, 3);
  };
  return [plot, drawFit];
}

// Two inputs and two classes: the boundary θᵀx = 0, shaded on the side of y = 1.
function boundaryPanel(layers, data) {
  const ranges = [extent(column(data, 0)), extent(column(data, 1))];
  const plot = layeredPlot(layers, ranges, data.inputNames);
  scatter(plot, data, data.inputs);
  const corners = SQUARE.map(([right, up]) => [plot.xRange[right], plot.yRange[up]]);
  const drawFit = (top, point, color, isAlone) => {
    const z = corners.map((corner) => weightedSum(data, point, corner));
    const { inside, crossings } = cutAtZero(corners, z);
    if (isAlone) polygon(top.ctx, inside.map(top.toPixels), { fill: `${top.look.classes[1]}24` });
    top.line(crossings, color, 3);
  };
  return [plot, drawFit];
}

// Two inputs and a number to predict: h against y, where a perfect fit lies on the diagonal.
function predictionPanel(layers, data) {
  const range = extent([...data.targets, 0], 0.1);
  const plot = layeredPlot(layers, [range, range], [data.targetName, data.text.prediction]);
  const onDiagonal = (y) => [y, y];
  plot.line(range.map(onDiagonal), plot.look.neutral, 1, [4, 4]);
  const drawFit = (top, point, color, isAlone) => {
    for (const [i, y] of data.targets.entries()) {
      const place = [y, hypothesis(data, point, data.inputs[i])];
      if (isAlone) residual(top, [place, onDiagonal(y)]);
      circle(top.ctx, top.toPixels(place), 3.5, { fill: `${color}b3` });
    }
  };
  return [plot, drawFit];
}

// Returns a function that takes one θ for each path, and draws their fits.
export function fitPanel(layers, data) {
  const twoInputs = data.linear ? predictionPanel : boundaryPanel;
  const [plot, drawFit] = (data.heldBias === null ? curvePanel : twoInputs)(layers, data);
  return (points) =>
    plot.over((top) => {
      for (const [k, point] of points.entries())
        drawFit(top, point, data.paths[k].color, points.length === 1);
    });
}
