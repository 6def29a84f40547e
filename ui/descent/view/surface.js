// The cost as a surface in three dimensions. Dragging turns it.

import { clamp, SQUARE } from "../../web/geometry.js";
import { begin, label, line, polygon, tickText } from "../../web/plot.js";
import { star, trails } from "./marks.js";

const FARTHEST = 1e6; // pixels. A diverging path goes beyond what a browser can draw

export function surfacePanel({ lower, upper, look }, data, camera, redraw) {
  const heights = data.heights.flat();
  const [floor, top] = [Math.min(data.lowest, ...heights), Math.max(...heights)];
  const { ctx, width, height } = begin(lower, look);
  const seen = camera.projection({ width, height }, Math.min(width / 1.6, height / 1.6));
  // u and v run from 0 to 1 along the two θ axes, and w from the lowest cost to the highest.
  const centred = ([u, v, w]) => [u - 0.5, v - 0.5, 0.85 * (w - 0.45)];
  const view = {
    project: (at) => seen.project(centred(at)),
    depth: (at) => seen.depth(centred(at)),
  };
  const level = (cost) => (cost - floor) / (top - floor);
  const place = (theta, cost) => {
    const [u, v] = data.window.map(([low, high], k) => (theta[k] - low) / (high - low));
    return view.project([u, v, level(cost)]).map((pixel) => clamp(pixel, -FARTHEST, FARTHEST));
  };
  drawAxes(ctx, look, view, data, [floor, top]);
  drawTiles(ctx, look, view, data.heights, level);
  const pixelsOf = (path) => path.points.map((theta, i) => place(theta, path.costs[i]));
  const drawTrails = trails(look, data.paths, pixelsOf);
  const draw = (t) => {
    const { ctx } = begin(upper, look);
    drawTrails(ctx, t);
    if (data.best) star(ctx, look, place(data.best, data.lowest));
  };
  return { draw, grab: () => camera.grab(redraw) };
}

function drawAxes(ctx, look, { project, depth }, data, [floor, top]) {
  const [stroke, faint] = [`${look.neutral}b3`, `rgba(${look.ink.slice(0, 3)}, 0.7)`];
  const corners = SQUARE.map((corner) => [...corner, 0]);
  polygon(ctx, corners.map(project), { stroke });
  // Each axis is labelled along whichever of its two edges is nearer the viewer.
  for (const [k, [low, high]] of data.window.entries()) {
    const at = (along, out) => (k ? [out, along, 0] : [along, out, 0]);
    const near = depth(at(0.5, 0)) < depth(at(0.5, 1));
    label(ctx, data.names[k], ...project(at(0.5, near ? -0.17 : 1.17)), look.text);
    for (const share of [0.1, 0.9]) {
      const value = tickText(low + share * (high - low), 2);
      label(ctx, value, ...project(at(share, near ? -0.1 : 1.1)), faint);
    }
  }
  const [u, v] = corners.reduce((a, b) => (project(a)[0] < project(b)[0] ? a : b));
  line(ctx, [project([u, v, 0]), project([u, v, 1])], stroke);
  label(ctx, `J = ${tickText(top, 2)}`, ...project([u, v, 1.03]), faint, "right");
  label(ctx, `${tickText((floor + top) / 2, 2)} `, ...project([u, v, 0.5]), faint, "right");
}

// The farthest tiles are drawn first, so that nearer ones cover them. Higher ones are paler.
function drawTiles(ctx, look, { project, depth }, heights, level) {
  const last = heights.length - 1;
  const corner = (i, j) => [j / last, i / last, level(heights[i][j])];
  const tiles = Array.from({ length: last ** 2 }, (_, n) =>
    SQUARE.map(([right, up]) => corner(Math.floor(n / last) + up, (n % last) + right)),
  );
  for (const tile of tiles.sort((a, b) => depth(b[0]) - depth(a[0]))) {
    const white = 0.75 * Math.sqrt(Math.max(0, tile[0][2]));
    const fill = `rgba(${look.rgb[0].map((part) => part + white * (255 - part))}, 0.8)`;
    polygon(ctx, tile.map(project), { fill, stroke: `${look.neutral}cc`, width: 0.5 });
  }
}
