// The cost from above. Pressing or dragging on it sets θ.

import { add, axes, line, set, star, trails } from "./plot.js";

// `onDrag` gets each point on the way, and `onDrop` the last one.
export function contourPanel(svg, data, { onDrag, onDrop }) {
  const plot = axes(svg, data.window, data.names, { equal: data.square });
  for (const ring of data.rings) {
    add(plot.area, "path", { d: `${line(ring.map(plot.toPixels))}Z`, class: "ring" });
  }
  const pixelsOf = (path) => path.points.map(plot.toPixels);
  if (data.byHand) {
    const step = pixelsOf(data.paths[0]);
    const stroke = data.paths[0].color;
    add(plot.area, "path", { d: line(step), class: "trail next", stroke });
    add(plot.area, "path", { d: line([step.at(-1), step.at(-1)]), class: "cloud", stroke });
  }
  const draw = trails(plot.area, data.paths, pixelsOf);
  if (data.best) star(plot.area, plot.toPixels(data.best));

  const handle = add(plot.area, "circle", { r: 0, class: "handle" });
  const follow = (event) => {
    const box = plot.border.getBoundingClientRect();
    const cx = Math.max(0, Math.min(box.width, event.clientX - box.left));
    const cy = Math.max(0, Math.min(box.height, event.clientY - box.top));
    set(handle, { cx, cy, r: 8 });
    return plot.fromPixels([cx, cy]).map((value) => Number(value.toPrecision(3)));
  };
  const target = add(plot.area, "rect", { width: "100%", height: "100%", class: "target" });
  target.onpointerdown = (event) => target.setPointerCapture(event.pointerId);
  target.onpointermove = (event) => {
    if (target.hasPointerCapture(event.pointerId)) onDrag(follow(event));
  };
  target.onpointerup = (event) => {
    if (target.hasPointerCapture(event.pointerId)) onDrop(follow(event));
  };
  return draw;
}
