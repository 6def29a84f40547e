// The cost as a surface in three dimensions. Dragging turns it.

import { tickText } from "../../web/plot.js";
import { add, star, through, trails } from "./marks.js";

// `camera` holds the turn and the tilt, and outlives the drawing.
export function surfacePanel(svg, data, camera) {
  const heights = data.heights.flat();
  const floor = Math.min(data.lowest, ...heights);
  const top = Math.max(...heights);
  const size = Math.min(svg.clientWidth / 1.6, svg.clientHeight / 1.5);

  // From the unit cube to pixels, and to depth from the viewer.
  const project = ([u, v, w]) => {
    const across = (u - 0.5) * Math.cos(camera.turn) - (v - 0.5) * Math.sin(camera.turn);
    const away = (u - 0.5) * Math.sin(camera.turn) + (v - 0.5) * Math.cos(camera.turn);
    const up = away * Math.sin(camera.tilt) + 0.85 * (w - 0.45) * Math.cos(camera.tilt);
    return [svg.clientWidth / 2 + size * across, svg.clientHeight / 2 - size * up, away];
  };
  const level = (cost) => (cost - floor) / (top - floor);
  const place = (point, cost) => {
    const [u, v] = point.map((value, k) => {
      const [low, high] = data.window[k];
      return (value - low) / (high - low);
    });
    // A diverging path goes beyond what a browser can draw.
    return project([u, v, level(cost)]).map((pixel) => Math.max(-1e6, Math.min(pixel, 1e6)));
  };

  let time = 0;
  let drawTrails;
  const paint = () => {
    svg.replaceChildren();
    paintBase(svg, data, project, [floor, top]);
    paintTiles(svg, data.heights, project, level);
    drawTrails = trails(svg, data.paths, (path) =>
      path.points.map((point, i) => place(point, path.costs[i])),
    );
    if (data.best) star(svg, place(data.best, data.lowest));
    drawTrails(time);
  };
  svg.onpointerdown = (event) => svg.setPointerCapture(event.pointerId);
  svg.onpointermove = (event) => {
    if (!svg.hasPointerCapture(event.pointerId)) return;
    camera.turn += event.movementX / 90;
    camera.tilt = Math.max(0.05, Math.min(1.5, camera.tilt + event.movementY / 120));
    paint();
  };
  paint();
  return (t) => {
    time = t;
    drawTrails(t);
  };
}

function paintBase(svg, data, project, [floor, top]) {
  const corners = [0, 1, 3, 2].map((bits) => [bits & 1, bits >> 1, 0]);
  add(svg, "path", { d: `${through(corners.map(project))}Z`, class: "border" });
  const label = (at, text, className = "tick") => {
    const [x, y] = project(at);
    add(svg, "text", { x, y: y + 4, class: className }, text);
  };
  // Each axis is labelled along whichever of its two edges is nearer the viewer.
  for (const k of [0, 1]) {
    const at = (along, out) => (k ? [out, along, 0] : [along, out, 0]);
    const near = project(at(0.5, 0))[2] < project(at(0.5, 1))[2];
    const [low, high] = data.window[k];
    label(at(0.5, near ? -0.17 : 1.17), data.names[k], "");
    for (const share of [0.1, 0.9]) {
      label(at(share, near ? -0.1 : 1.1), tickText(low + share * (high - low), 2));
    }
  }
  const [u, v] = corners.reduce((a, b) => (project(a)[0] < project(b)[0] ? a : b));
  add(svg, "path", { d: through([project([u, v, 0]), project([u, v, 1])]), class: "border" });
  label([u, v, 1.06], `J = ${tickText(top, 2)}`);
  label([u, v, 0.5], `${tickText((floor + top) / 2, 2)}\u00a0`, "tick left");
}

function paintTiles(svg, heights, project, level) {
  const last = heights.length - 1;
  const tiles = [];
  for (let i = 0; i < last; i++) {
    for (let j = 0; j < last; j++) {
      const corners = [0, 1, 3, 2].map((bits) => {
        const [row, column] = [i + (bits >> 1), j + (bits & 1)];
        return project([column / last, row / last, level(heights[row][column])]);
      });
      tiles.push({ corners, height: Math.sqrt(Math.max(0, level(heights[i][j]))) });
    }
  }
  for (const { corners, height } of tiles.sort((a, b) => b.corners[0][2] - a.corners[0][2])) {
    const fill = `color-mix(in srgb, white ${75 * height}%, var(--negative))`;
    add(svg, "path", { d: `${through(corners)}Z`, style: `fill: ${fill}`, class: "tile" });
  }
}
