// Cost against epoch, with a mark wherever α or λ was changed.
import { label, Plot } from "../../web/plot.js";
import { formatNumber } from "../../web/text.js";
import { indexAt } from "./frames.js";

const CURVES = { trainCost: "train", validationCost: "validation" };
const MAX_CURVE_POINTS = 400;

function scoresUntil(store, epoch) {
  const last = indexAt(store.scores, epoch);
  // An odd stride, so that a cost which zigzags is still seen to.
  const stride = Math.floor(last / MAX_CURVE_POINTS) | 1;
  const rows = Array.from({ length: Math.ceil(last / stride) }, (_, i) => store.scores[i * stride]);
  return [...rows, store.scores[last]];
}

export function drawCosts(canvas, { store, pinned, epoch, log }, look, words) {
  const runs = [pinned, store].filter(Boolean).map((run) => scoresUntil(run, epoch));
  const scaled = (cost) => (log ? Math.log10(Math.max(cost, 1e-12)) : cost);
  const values = runs
    .flat()
    .flatMap((row) => [scaled(row.trainCost), scaled(row.validationCost)])
    .filter(Number.isFinite);
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const yRange = log ? [Math.floor(low), Math.floor(high) + 1] : [0, high * 1.08 || 1];
  const plot = new Plot(canvas, look, [[0, Math.max(epoch, store.end ? 1 : 20)], yRange], { log });
  plot.axes(words.epoch, words.cost_axis, { wholeX: true });
  plot.clipped(() => {
    drawChanges(plot, store, epoch, look);
    for (const rows of runs) {
      const dash = rows === runs.at(-1) ? [] : [5, 4];
      for (const [score, part] of Object.entries(CURVES)) {
        const points = rows.map((row) => [row.epoch, scaled(row[score])]);
        plot.line(points, look[part], dash.length ? 1.5 : 2.2, dash);
        plot.ctx.fillStyle = look[part];
        plot.ctx.fillRect(...plot.toPixels(points.at(-1)).map((at) => at - 3), 6, 6);
      }
    }
  });
}

function drawChanges(plot, { phases }, epoch, look) {
  for (const [i, [until, ...before]] of phases.slice(0, -1).entries()) {
    if (until > epoch) break;
    const [x] = plot.toPixels([until, 0]);
    const changes = ["α", "λ"]
      .map((symbol, n) => [symbol, phases[i + 1][n + 1]])
      .filter(([, value], n) => value !== before[n])
      .map(([symbol, value]) => `${symbol} → ${formatNumber(value)}`);
    const upright = plot.yRange.map((y) => [until, y]);
    plot.line(upright, look.neutral, 1.2, [3, 3]);
    const [offset, align] = x > plot.left + plot.width / 2 ? [-4, "right"] : [4, "left"];
    label(plot.ctx, changes.join(", "), x + offset, plot.top + 10 + 14 * (i % 3), look.text, align);
  }
}
