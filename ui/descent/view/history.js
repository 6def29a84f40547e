// J against the iteration number.

import { add, axes, extent, format, line, ticks, trails } from "./plot.js";

const HEADROOM = 30; // a diverging J leaves by the top, this many times above its start

export function historyPanel(svg, data, steps) {
  const costs = [data.lowest, ...data.paths.flatMap((path) => path.costs)];
  const highest = Math.min(Math.max(...costs), HEADROOM * data.paths[0].costs[0]);
  const lowest = Math.max(Math.min(...costs), 1e-6 * highest);
  const logarithmic = highest > 20 * lowest;
  const height = (cost) => (logarithmic ? Math.log10(Math.max(cost, lowest)) : cost);
  const ys = extent([height(lowest), height(highest)]);
  // In a race one runner may take a hundred times as many steps as another.
  const squeezed = data.paths.length > 1 && steps > 100;
  const along = squeezed ? Math.log1p : (step) => step;
  const xs = extent([0, along(Math.max(steps, 1))], 0.04);
  const marks = squeezed ? [0, 3, 10, 30, 100, 1000] : ticks(xs, 4).map(([step]) => step);

  const titles = [
    squeezed ? data.text.log_iteration : data.text.iteration,
    logarithmic ? data.text.log_cost : "J",
  ];
  const plot = axes(svg, [xs, ys], titles, {
    xTicks: marks.filter((n) => Number.isInteger(n) && n <= steps).map((n) => [along(n), n]),
    yTicks: logarithmic ? logTicks(ys) : undefined,
  });
  if (data.best) {
    const ends = xs.map((x) => plot.toPixels([x, height(data.lowest)]));
    add(plot.area, "path", { d: line(ends), class: "reference" });
  }
  return trails(plot.area, data.paths, (path) =>
    path.costs.map((cost, i) => plot.toPixels([along(i), height(cost)])),
  );
}

function logTicks([low, high]) {
  const found = [];
  for (let power = Math.floor(low); power <= high; power++) {
    for (const multiple of high - low < 3 ? [1, 3] : [1]) {
      const at = power + Math.log10(multiple);
      if (at >= low && at <= high) found.push([at, format(10 ** at, 1)]);
    }
  }
  return found;
}
