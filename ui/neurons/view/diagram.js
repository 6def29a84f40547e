// Units and edges, with a number on each edge that can be dragged or typed.

import { clamp } from "../../web/geometry.js";
import { begin, haloedLabel, label } from "../../web/plot.js";
import { WeightField } from "./dragging.js";
import { brief, SUBSCRIPTS } from "./network.js";

export class Diagram {
  // `typical` is the weight that is drawn boldest. `set` gets a place in the unrolled θ, and a value.
  constructor(view, canvas, sizes, { step, typical, set }) {
    Object.assign(this, { view, canvas, sizes, typical });
    for (const old of canvas.parentElement.querySelectorAll(".weight")) old.remove();
    this.edges = [];
    for (const [l, units] of sizes.slice(1).entries()) {
      for (let i = 1; i <= units; i++) {
        for (let j = 0; j <= sizes[l]; j++) {
          const place = this.edges.length;
          const name = `${sizes.length > 2 ? `Θ⁽${"¹²"[l]}⁾${SUBSCRIPTS[i]}` : "θ"}${SUBSCRIPTS[j]}`;
          const field = new WeightField(view, canvas, name, step, (value) => set(place, value));
          this.edges.push({ l, i, j, name, field });
        }
      }
    }
  }

  // `units` has a list for each layer of { name, text, tint, note }, with tint from −1 to 1.
  draw(theta, units) {
    const { sizes, view } = this;
    const { look, em } = view;
    const { ctx, width, height } = begin(this.canvas, look);
    const radius = clamp(width / 15, 1.7 * em, 2.3 * em);
    const hasNotes = sizes.length > 2; // the output unit has room for its own
    const [top, bottom] = [radius + 2, height - radius - (hasNotes ? 2.8 : 1.5) * em];
    const [left, right] = [radius + 2, width - radius - 0.9 * em];
    // Unit 0 is the bias unit. The output stands level with the middle of the layer before it.
    const place = (l, i) => [
      left + (right - left) * (sizes.length > 2 ? [0, 0.56, 1][l] : l),
      top + (bottom - top) * (l === sizes.length - 1 ? 0.5 : i / sizes[l]),
    ];
    const middles = this.edges.map(({ l, i, j }, k) => {
      const [from, to] = [place(l, j), place(l + 1, i)];
      ctx.strokeStyle = theta[k] ? look.classes[theta[k] < 0 ? 0 : 1] : look.neutral;
      ctx.lineWidth = 1 + 4 * Math.min(Math.abs(theta[k]) / this.typical, 1);
      ctx.beginPath();
      ctx.moveTo(...from);
      ctx.lineTo(...to);
      ctx.stroke();
      // A third of the way along, crossing edges are evenly spaced.
      const share = sizes[l + 1] > 1 ? 1 / 3 : 0.42;
      return from.map((start, axis) => start + share * (to[axis] - start));
    });
    const font = (weight) => `${weight} ${em}px ${look.font}`;
    const halo = (words, x, y, weight) => {
      ctx.font = font(weight);
      const half = ctx.measureText(words).width / 2;
      haloedLabel(ctx, look, words, clamp(x, half, width - half), y);
    };
    for (const [k, { field, name }] of this.edges.entries()) {
      const [x, y] = middles[k];
      field.show([x, y], theta[k], `${name}: ${view.words.weight_help}`);
      // The field covers this. A saved picture has only this.
      ctx.fillStyle = look.background;
      ctx.fillRect(x - 1.3 * em, y - 0.7 * em, 2.6 * em, 1.4 * em);
      halo(brief(theta[k]), x, y, 600);
      if (sizes.length > 2) continue;
      // Above its field, unless the field before it is in the way.
      const isTight = middles[1][1] - middles[0][1] < 3.6 * em;
      halo(name, ...(isTight ? [x - 2.5 * em, y - 0.8 * em] : [x, y - 1.65 * em]), 400);
    }
    for (const [l, layer] of units.entries()) {
      const bias = l < units.length - 1 && { text: "+1", tint: 0 };
      for (const [i, unit] of [bias, ...layer].entries()) {
        if (!unit) continue;
        const [x, y] = place(l, i);
        ctx.beginPath();
        ctx.arc(x, y, i ? radius : 0.75 * radius, 0, 2 * Math.PI);
        const tint = `rgb(${look.rgb[unit.tint < 0 ? 0 : 1]}, ${0.5 * Math.abs(unit.tint)})`;
        for (const fillStyle of [look.background, tint]) Object.assign(ctx, { fillStyle }).fill();
        Object.assign(ctx, { strokeStyle: i ? look.text : look.neutral, lineWidth: 1.5 }).stroke();
        ctx.font = font(600);
        label(ctx, unit.text, x, y, look.text);
        if (unit.name) halo(unit.name, x, y + radius + 0.8 * em, 400);
        if (unit.note) halo(unit.note, x, y + radius + 2 * em, 600);
      }
    }
  }
}
