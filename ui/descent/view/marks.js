// What the panels share. Each has two canvases: one for what stands still, and one over it for
// what moves, which is drawn again in every frame.

import { between } from "../../web/geometry.js";
import { circle, line, outline, Plot, polygon } from "../../web/plot.js";

// A plot with its axes drawn. `plot.over(draw)` clears the upper canvas and gives `draw` its plot.
export function layeredPlot({ lower, upper, look }, ranges, titles, options) {
  const plot = new Plot(lower, look, ranges, options);
  plot.axes(...titles, options);
  plot.over = (draw) => {
    const top = new Plot(upper, look, ranges, options);
    top.clipped(() => draw(top));
  };
  return plot;
}

export const star = (ctx, look, at) =>
  polygon(ctx, outline("star", ...at, 6.6), { fill: look.classes[1], stroke: look.background });

// The part of a path's points that has been reached at time t, which may be fractional.
export function reached(points, t) {
  const whole = Math.min(Math.floor(t), points.length - 1);
  const [from, to = from] = points.slice(whole, whole + 2);
  return [...points.slice(0, whole + 1), between(from, to, t - Math.floor(t))];
}

// Returns a function that draws each path up to time t, as a line with a dot at its head.
// A wild path scribbles over everything, so it goes underneath and, with `fadesWild`, is faint.
export function trails(look, paths, pixelsOf, fadesWild = true) {
  const ordered = [...paths].sort((a, b) => b.wild - a.wild);
  const pixels = ordered.map(pixelsOf);
  return (ctx, t) => {
    for (const [k, { color, wild }] of ordered.entries()) {
      const points = reached(pixels[k], t);
      line(ctx, points, ...(wild && fadesWild ? [`${color}59`, 1] : [color, 2]));
      circle(ctx, points.at(-1), 6, { fill: color, stroke: look.background, width: 1.5 });
    }
  };
}
