// What moves or can be pressed is SVG, above a canvas on which the kit has drawn the rest.
import { Plot, readLook } from "../../web/plot.js";

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.textContent = text;
  return parent.appendChild(set(element, attributes));
}

export const through = (pixels) =>
  pixels.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

// A plot with its axes drawn. Its `area` holds the marks, and clips them.
export function plotUnder(svg, ranges, titles, options) {
  const plot = new Plot(svg.previousSibling, readLook(svg), ranges, options);
  plot.axes(...titles, options);
  const [x, y, width, height] = plot.box;
  plot.area = add(svg, "svg", { x, y, width, height, viewBox: plot.box.join(" ") });
  plot.path = (points) => through(points.map(plot.toPixels));
  return plot;
}

export function star(parent, [x, y]) {
  const corners = Array.from({ length: 10 }, (_, i) => {
    const radius = i % 2 ? 4 : 10;
    return [x + radius * Math.sin((i * Math.PI) / 5), y - radius * Math.cos((i * Math.PI) / 5)];
  });
  add(parent, "path", { d: `${through(corners)}Z`, class: "star" });
}

// The part of a path's points or costs that has been reached at time t, which may be fractional.
export function reached(values, t) {
  const whole = Math.min(Math.floor(t), values.length - 1);
  const [from, to = from] = values.slice(whole, whole + 2);
  const head = from.map((value, k) => value + (to[k] - value) * (t - Math.floor(t)));
  return [...values.slice(0, whole + 1), head];
}

// A line and a moving head for each path. Returns a function that draws them at time t.
export function trails(parent, paths, pixelsOf) {
  // A wild path scribbles over everything, so it goes underneath and is drawn faintly.
  const ordered = [...paths].sort((a, b) => b.wild - a.wild);
  const drawn = ordered.map((path) => ({
    pixels: pixelsOf(path),
    trail: add(parent, "path", { class: path.wild ? "trail wild" : "trail", stroke: path.color }),
    head: add(parent, "circle", { r: 6, class: "head", fill: path.color }),
  }));
  return (t) => {
    for (const { pixels, trail, head } of drawn) {
      const points = reached(pixels, t);
      const [cx, cy] = points.at(-1);
      set(trail, { d: through(points) });
      set(head, { cx, cy });
    }
  };
}
