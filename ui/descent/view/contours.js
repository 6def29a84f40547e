// The cost from above. Pressing or dragging on it sets θ.

import { circle, line, polygon } from "../../web/plot.js";
import { layeredPlot, star, trails } from "./marks.js";

// `preview` gets each θ during a drag, or null if the drag is cancelled. `choose` gets the last.
export function contourPanel(layers, data, { preview, choose }) {
  const { look } = layers;
  const plot = layeredPlot(layers, data.window, data.names, { equal: data.square });
  const pixelsOf = (path) => path.points.map(plot.toPixels);
  plot.clipped(() => {
    const style = { fill: `${look.classes[0]}0a`, stroke: `${look.neutral}b3` };
    for (const ring of data.rings) polygon(plot.ctx, ring.map(plot.toPixels), style);
    if (!data.byHand) return;
    const [step, { color }] = [pixelsOf(data.paths[0]), data.paths[0]];
    line(plot.ctx, step, color, 2, [5, 3]);
    circle(plot.ctx, step.at(-1), 3.5, { fill: `${color}b3` });
  });
  const drawTrails = trails(look, data.paths, pixelsOf);
  const draw = (t, dragged) =>
    plot.over(({ ctx }) => {
      drawTrails(ctx, t);
      if (data.best) star(ctx, look, plot.toPixels(data.best));
      if (dragged) circle(ctx, plot.toPixels(dragged), 8, { stroke: look.text, width: 2 });
    });
  const thetaAt = (pixel) =>
    plot.fromPixels(plot.inside(pixel)).map((value) => Number(value.toPrecision(3)));
  const gesture = {
    slack: 0,
    move: (pixel) => preview(thetaAt(pixel)),
    release: (pixel) => choose(thetaAt(pixel)),
    cancel: () => preview(null),
  };
  return { draw, grab: (pixel) => plot.contains(pixel) && gesture };
}
