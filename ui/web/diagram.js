// A network drawn as units and edges. Each page chooses where the units stand and what they hold.

import { between } from "./geometry.js";
import { circle, label } from "./plot.js";

const NEAR_EDGE = 6; // pixels

export class Diagram {
  // `layers` holds a list of `{ layer, unit, x, y }` for each layer, in which `isBias` marks a unit
  // that no edge leads to. Units are circles of their own `radius`, or else squares of side `size`.
  constructor(layers, size = 0) {
    Object.assign(this, { layers, size, neurons: layers.flat() });
    // In the order of the unrolled θ.
    this.edges = layers
      .slice(1)
      .flatMap((layer, l) =>
        layer.filter((to) => !to.isBias).flatMap((to) => layers[l].map((from) => ({ from, to }))),
      );
  }

  ends({ from, to }) {
    return [from.x + this.size / 2, from.y, to.x - this.size / 2, to.y];
  }

  // The pixel at this share of the way along an edge.
  along({ from, to }, share) {
    return between([from.x, from.y], [to.x, to.y], share);
  }

  // The unit, as `{ to }`, or the edge, as `{ from, to }`, that is under a pixel.
  find(x, y) {
    const isUnder = (unit) =>
      Math.max(Math.abs(unit.x - x), Math.abs(unit.y - y)) <= (unit.radius ?? this.size / 2 + 1);
    const to = this.neurons.find(isUnder);
    if (to) return { to };
    let [nearest, best] = [null, NEAR_EDGE];
    for (const edge of this.edges) {
      const [x1, y1, x2, y2] = this.ends(edge);
      const distance =
        Math.abs((y2 - y1) * (x - x1) - (x2 - x1) * (y - y1)) / Math.hypot(x2 - x1, y2 - y1);
      if (x >= x1 && x <= x2 && distance < best) [nearest, best] = [edge, distance];
    }
    return nearest;
  }

  // The sign of `weight` gives the colour, and an edge of weight 0 is grey.
  drawEdge(ctx, look, edge, { weight, width, opacity = 1 }) {
    const [x1, y1, x2, y2] = this.ends(edge);
    ctx.beginPath();
    ctx.moveTo(x1, y1);
    ctx.lineTo(x2, y2);
    ctx.strokeStyle = weight ? look.classes[weight < 0 ? 0 : 1] : look.neutral;
    ctx.lineWidth = width;
    ctx.globalAlpha = opacity;
    ctx.stroke();
    ctx.globalAlpha = 1;
  }

  // A round unit with its value in it. `style` is as for `circle`.
  drawUnit(ctx, look, { x, y, radius }, text, style) {
    circle(ctx, [x, y], radius, style);
    label(ctx, text, x, y, look.text);
  }
}
