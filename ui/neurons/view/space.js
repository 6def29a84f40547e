// The examples at the hidden units' values: a square for two units, and a cube for three.
import { ACTIVATIONS } from "../../web/forward.js";
import { dot } from "../../web/geometry.js";
import { begin, extent, label, Plot, tickText } from "../../web/plot.js";
import { SUBSCRIPTS } from "./network.js";
import { drawBoundary, outputTint, shade } from "./plane.js";

const CORNERS = Array.from({ length: 8 }, (_, i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
const CUBE_EDGES = CORNERS.flatMap((_, i) =>
  [1, 2, 4].filter((bit) => !(i & bit)).map((bit) => [CORNERS[i], CORNERS[i | bit]]),
);

// Of each unit: the bounds of g, or else what the examples reach.
export const unitRanges = (activation, hidden) =>
  hidden.map((unit) => {
    const [low, high] = ACTIVATIONS[activation].bounds ?? [Math.min(...unit), Math.max(...unit)];
    return [low, high > low ? high : low + 1]; // a dead unit gives all of them one value
  });

// Each of the two draws its frame and the output unit's boundary, and returns `ctx` and `toPixels`.
export function squareSpace(canvas, look, ranges, output) {
  const padded = ranges.map((range) => extent(range, 0.05));
  const plot = new Plot(canvas, look, padded);
  shade(plot, [[output]], "linear", outputTint);
  plot.axes("a₁", "a₂");
  drawBoundary(plot, output, look.text, 2.5);
  return plot;
}

const unitLength = (v) => v.map((x) => x / Math.hypot(...v));
const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];
const turned = (u, v, angle) => u.map((x, k) => x * Math.cos(angle) + v[k] * Math.sin(angle));

// Two directions at right angles to `normal`, and to each other.
function across(normal) {
  const first = unitLength(cross(normal, Math.abs(normal[0]) < 0.8 ? [1, 0, 0] : [0, 1, 0]));
  return [first, cross(normal, first)];
}

// The output unit's weights for coordinates that run from −1 to 1 across the cube.
export function inCube([bias, ...weights], ranges) {
  const middles = ranges.map(([low, high]) => (low + high) / 2);
  const scaled = ranges.map(([low, high], k) => (weights[k] * (high - low)) / 2);
  return [bias + dot(weights, middles), ...scaled];
}

// The corners of the polygon in which the plane z = 0 cuts the cube, in order.
function cut([bias, ...weights]) {
  const corners = CUBE_EDGES.flatMap(([from, to]) => {
    const [start, end] = [from, to].map((corner) => bias + dot(weights, corner));
    if (start < 0 === end < 0) return [];
    return [from.map((x, k) => x + ((to[k] - x) * start) / (start - end))];
  });
  const [u, v] = across(unitLength(weights));
  const mean = (axis) => corners.reduce((sum, at) => sum + dot(at, axis), 0) / corners.length;
  const angle = (at) => Math.atan2(dot(at, v) - mean(v), dot(at, u) - mean(u));
  return corners.toSorted((a, b) => angle(a) - angle(b));
}

// The cube turns about `upright`. With no tilt, a plane at right angles to that is seen edge on.
export function cubeSpace(canvas, look, ranges, output, { upright, turn, tilt }) {
  const { ctx, width, height } = begin(canvas, look);
  const axis = Math.hypot(...upright) > 0 ? unitLength(upright) : [0, 0, 1];
  const [u, v] = across(axis);
  const right = turned(u, v, turn);
  const up = turned(axis, cross(axis, right), tilt);
  const scale = Math.min(width, height) / 3.75;
  const project = (at) => [width / 2 + scale * dot(at, right), height / 2 - scale * dot(at, up)];
  const trace = (points, strokeStyle, lineWidth) => {
    ctx.beginPath();
    for (const at of points) ctx.lineTo(...project(at));
    ctx.closePath();
    Object.assign(ctx, { strokeStyle, lineWidth }).stroke();
  };
  for (const edge of CUBE_EDGES) trace(edge, `${look.neutral}99`, 1);
  trace(cut(inCube(output, ranges)), look.text, 2);
  Object.assign(ctx, { fillStyle: `${look.neutral}44` }).fill();
  // Each axis is named on the edge of its own that lies farthest out.
  for (const [k, range] of ranges.entries()) {
    const middles = CORNERS.filter((corner) => corner[k] > 0).map((corner) => corner.with(k, 0));
    const out = (at) => Math.hypot(dot(at, right), dot(at, up)) - 1e-3 * dot(at, up);
    const edge = middles.reduce((a, b) => (out(b) > out(a) ? b : a)).map((x) => 1.13 * x);
    label(ctx, `a${SUBSCRIPTS[k + 1]}`, ...project(edge), look.text);
    for (const [end, value] of range.entries()) {
      label(ctx, tickText(value, 2), ...project(edge.with(k, end ? 0.85 : -0.85)), look.neutral);
    }
  }
  const scaled = (a) => ranges.map(([low, high], k) => (2 * a[k] - low - high) / (high - low));
  return { ctx, toPixels: (a) => project(scaled(a)), clipped: (draw) => draw() };
}
