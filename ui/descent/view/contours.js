// The cost from above. Pressing or dragging on it sets θ.

import { add, plotUnder, set, star, through, trails } from "./marks.js";

// `onDrag` gets each point on the way, and `onDrop` the last one. A swipe ends in `onCancel`.
export function contourPanel(svg, data, { onDrag, onDrop, onCancel }) {
  const plot = plotUnder(svg, data.window, data.names, { equal: data.square });
  for (const ring of data.rings)
    add(plot.area, "path", { d: `${plot.path(ring)}Z`, class: "ring" });
  const pixelsOf = (path) => path.points.map(plot.toPixels);
  if (data.byHand) {
    const step = pixelsOf(data.paths[0]);
    const stroke = data.paths[0].color;
    add(plot.area, "path", { d: through(step), class: "trail next", stroke });
    add(plot.area, "path", { d: through([step.at(-1), step.at(-1)]), class: "cloud", stroke });
  }
  const draw = trails(plot.area, data.paths, pixelsOf);
  if (data.best) star(plot.area, plot.toPixels(data.best));

  const handle = add(plot.area, "circle", { r: 0, class: "handle" });
  const follow = (event) => {
    const { left, top } = svg.getBoundingClientRect();
    const cx = Math.max(plot.left, Math.min(plot.left + plot.width, event.clientX - left));
    const cy = Math.max(plot.top, Math.min(plot.top + plot.height, event.clientY - top));
    set(handle, { cx, cy, r: 8 });
    return plot.fromPixels([cx, cy]).map((value) => Number(value.toPrecision(3)));
  };
  const target = add(plot.area, "rect", {
    x: plot.left,
    y: plot.top,
    width: "100%",
    height: "100%",
    class: "target",
  });
  target.onpointerdown = (event) => target.setPointerCapture(event.pointerId);
  target.onpointermove = (event) => {
    if (target.hasPointerCapture(event.pointerId)) onDrag(follow(event));
  };
  target.onpointerup = (event) => {
    if (target.hasPointerCapture(event.pointerId)) onDrop(follow(event));
  };
  target.onpointercancel = () => {
    set(handle, { r: 0 });
    onCancel();
  };
  return draw;
}
