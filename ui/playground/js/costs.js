// Cost against epoch, with a mark wherever α or λ was changed.
import { begin, formatNumber, label, line, Plot, plotBox } from "./canvas.js";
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
  const { ctx, width, height } = begin(canvas, look);
  const runs = [pinned, store].filter(Boolean).map((run) => scoresUntil(run, epoch));
  const scaled = (cost) => (log ? Math.log10(Math.max(cost, 1e-12)) : cost);
  const values = runs
    .flat()
    .flatMap((row) => [scaled(row.trainCost), scaled(row.validationCost)])
    .filter(Number.isFinite);
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const yRange = log ? [Math.floor(low), Math.floor(high) + 1] : [0, high * 1.08 || 1];
  const box = plotBox(width, height, log ? [0, 0.001] : [yRange[1] / 10, yRange[1]]);
  const plot = new Plot(ctx, box, [0, Math.max(epoch, store.end ? 1 : 20)], yRange);
  plot.axes(look, words.epoch, words.cost_axis, { log, wholeX: true });
  plot.clipped(() => {
    drawChanges(plot, store, epoch, look);
    for (const rows of runs) {
      const dash = rows === runs.at(-1) ? [] : [5, 4];
      for (const [score, part] of Object.entries(CURVES)) {
        const points = rows.map((row) => [plot.x(row.epoch), plot.y(scaled(row[score]))]);
        line(ctx, points, look[part], dash.length ? 1.5 : 2.2, dash);
        ctx.fillStyle = look[part];
        ctx.fillRect(points.at(-1)[0] - 3, points.at(-1)[1] - 3, 6, 6);
      }
    }
  });
}

function drawChanges(plot, { phases }, epoch, look) {
  for (const [i, [until, ...before]] of phases.slice(0, -1).entries()) {
    if (until > epoch) break;
    const x = plot.x(until);
    const changes = ["α", "λ"]
      .map((symbol, n) => [symbol, phases[i + 1][n + 1]])
      .filter(([, value], n) => value !== before[n])
      .map(([symbol, value]) => `${symbol} → ${formatNumber(value)}`);
    line(
      plot.ctx,
      [
        [x, plot.top],
        [x, plot.top + plot.height],
      ],
      look.neutral,
      1.2,
      [3, 3],
    );
    const onLeft = x > plot.left + plot.width / 2;
    const y = plot.top + 10 + 14 * (i % 3);
    label(
      plot.ctx,
      changes.join(", "),
      x + (onLeft ? -4 : 4),
      y,
      look.text,
      onLeft ? "right" : "left",
    );
  }
}
