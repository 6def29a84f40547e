// A plane shaded by a network's output, and the lines on it where a unit's z is 0.
import { ACTIVATIONS } from "../../web/forward.js";
import { clamp, dot } from "../../web/geometry.js";
import { circle, HeatMap, label, line, polygon } from "../../web/plot.js";
import { fill } from "../../web/text.js";
import { Handle } from "./dragging.js";
import { layersAt } from "./network.js";

const CELLS = 96;
const SHORTEST_ARROW = 36; // pixels, which keep its two handles apart
let heat;

// From −1 to 1. Where g has no bounds, `largest` is the value that gets the full colour.
export function tintOf(activation, a, largest = 1) {
  const [low, high] = ACTIVATIONS[activation].bounds ?? [-largest, largest];
  return clamp((2 * (a - low)) / (high - low) - 1, -1, 1);
}

// `tint` gets the last layer's z.
export function shade(plot, thetas, activation, tint) {
  const [left, top, width, height] = plot.box;
  const centres = Array.from({ length: CELLS ** 2 }, (_, i) =>
    plot.fromPixels([
      left + (width * ((i % CELLS) + 0.5)) / CELLS,
      top + (height * (Math.floor(i / CELLS) + 0.5)) / CELLS,
    ]),
  );
  heat ??= new HeatMap(CELLS, CELLS);
  const [z] = layersAt(thetas, activation, centres).at(-1);
  for (let i = 0; i < z.length; i++) heat.setSigned(i, plot.look, tint(z[i]), 0.42);
  plot.ctx.drawImage(heat.finish(), ...plot.box);
}

export const outputTint = (z) => tintOf("sigmoid", ACTIVATIONS.sigmoid.g(z));

// The point nearest to `point` at which z is 0. With no weights there is no line, and it stays.
export function nearestOn([bias, ...weights], point) {
  const steps = (bias + dot(weights, point)) / dot(weights, weights);
  return point.map((x, k) => (Number.isFinite(steps) ? x - steps * (weights[k] ?? 0) : x));
}

export function drawBoundary(plot, theta, ...style) {
  const [, u, v = 0] = theta;
  if (!u && !v) return;
  const [x, y] = nearestOn(theta, [0, 0]);
  const reach = (2 * Math.hypot(...plot.xRange, ...plot.yRange)) / Math.hypot(u, v);
  const ends = [-reach, reach].map((t) => [x - t * v, y + t * u]);
  plot.clipped(() => plot.line(ends, ...style));
}

export const ring = ({ ctx }, at, radius, stroke, { fill, width = 2 } = {}) =>
  circle(ctx, at, radius, { fill, stroke, width });

// One unit's line, with a knob that slides it and an arrow, its weights, that turns and steepens it.
export class Boundary {
  constructor(view, canvas, { anchor, step, typical, set }) {
    Object.assign(this, { view, anchor, typical });
    const change = (theta) =>
      set(theta.slice(0, this.theta.length).map((value) => view.weight(value, step)));
    const through = (point, weights) => {
      this.anchor = point;
      const kept = weights.slice(0, this.theta.length - 1).map((w) => view.weight(w, step));
      change([-dot(kept, point), ...kept]);
    };
    this.knob = new Handle(view, canvas, {
      move: (at) => through(this.plot.fromPixels(this.plot.inside(at)), this.theta.slice(1)),
      nudge: (dx, dy) => {
        const [bias, ...weights] = this.theta;
        change([bias - step * (Math.sign(dot(weights, [dx, dy])) || dx + dy), ...weights]);
      },
    });
    this.tip = new Handle(view, canvas, {
      grab: () => {
        this.anchor = this.plot.fromPixels(this.knob.at);
      },
      move: ([x, y]) => {
        const [fromX, fromY] = this.plot.toPixels(this.anchor);
        const length = Math.hypot(x - fromX, y - fromY) || 1;
        const size = Math.max(length - SHORTEST_ARROW, 0) / this.pixelsPerUnit / length;
        through(this.anchor, [(x - fromX) * size, (fromY - y) * size]);
      },
      nudge: (dx, dy) => {
        const [bias, u, v] = this.theta;
        change([bias, u + step * dx, v + step * dy]);
      },
    });
  }

  remove() {
    for (const { node } of [this.knob, this.tip]) node.remove();
  }

  draw(plot, theta, name, dash = []) {
    Object.assign(this, { plot, theta });
    this.pixelsPerUnit = (0.12 * Math.min(plot.width, plot.height)) / this.typical;
    const { ctx, look } = plot;
    const { words, em } = this.view;
    drawBoundary(plot, theta, look.text, 2, dash);
    const [, u, v = 0] = theta;
    const foot = plot.inside(plot.toPixels(nearestOn(theta, this.anchor)), 8);
    const angle = u || v ? Math.atan2(-v, u) : 0;
    const along = ([x, y], length, turn = 0) => [
      x + length * Math.cos(angle + turn),
      y + length * Math.sin(angle + turn),
    ];
    const tip = plot.inside(along(foot, SHORTEST_ARROW + this.pixelsPerUnit * Math.hypot(u, v)), 8);
    const color = u || v ? look.train : look.neutral;
    line(ctx, [foot, tip], color, 3);
    const arrowhead = [0, 2.3, -2.3].map((turn) => along(tip, 10, turn));
    polygon(ctx, arrowhead, { fill: color });
    ring(plot, foot, 7, look.train, { fill: look.background, width: 3 });
    ctx.font = `600 ${em}px ${look.font}`;
    label(ctx, name, ...plot.inside(along(foot, -1.5 * em), 0.7 * em), look.text);
    this.knob.show(foot, fill(words.slide, { name }), words.slide_help);
    this.tip.show(tip, fill(words.turn, { name }), words.turn_help);
  }
}
