// SVG elements, numbers and labelled axes: what every panel is drawn with.

const MARGIN = { right: 10, top: 6, bottom: 38 };
const FAR = 1e6; // pixels; a diverging path goes beyond what a browser can draw

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.textContent = text;
  return parent.appendChild(set(element, attributes));
}

export function format(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return (size >= 1e5 || (size > 0 && size < 1e-3) ? rounded.toExponential() : `${rounded}`)
    .replace("e+", "e")
    .replace(/^-/, "−");
}

export function line(points) {
  const pixel = (value) => Math.max(-FAR, Math.min(FAR, value)).toFixed(1);
  return points.map(([x, y], i) => `${i ? "L" : "M"}${pixel(x)} ${pixel(y)}`).join("");
}

export function extent(values, padding = 0.06) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  const room = padding * (high - low || Math.abs(high) || 1);
  return [low - room, high + room];
}

export function ticks([low, high], count = 5) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= 0.8 * rough);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, i) => [(first + i) * step, format((first + i) * step, 8)]);
}

// Draws the axes, and returns the clipped area inside them with its mapping to pixels.
// With `equal`, one range is widened until both axes have the same scale.
export function axes(svg, ranges, titles, { equal = false, xTicks, yTicks } = {}) {
  const digits = Math.max(3, ...(yTicks ?? ticks(ranges[1])).map(([, label]) => label.length));
  const left = 28 + 6.5 * digits;
  const width = svg.clientWidth - left - MARGIN.right;
  const height = svg.clientHeight - MARGIN.top - MARGIN.bottom;
  const sides = [width, height];
  const perPixel = Math.max(...ranges.map(([low, high], k) => (high - low) / sides[k]));
  const [xs, ys] = ranges.map(([low, high], k) => {
    const extra = equal ? (perPixel * sides[k] - (high - low)) / 2 : 0;
    return [low - extra, high + extra];
  });
  const toPixels = ([x, y]) => [
    ((x - xs[0]) / (xs[1] - xs[0])) * width,
    ((ys[1] - y) / (ys[1] - ys[0])) * height,
  ];
  const fromPixels = ([x, y]) => [
    xs[0] + (x / width) * (xs[1] - xs[0]),
    ys[1] - (y / height) * (ys[1] - ys[0]),
  ];

  const frame = add(svg, "g", { transform: `translate(${left} ${MARGIN.top})` });
  for (const [value, label] of xTicks ?? ticks(xs, width / 70)) {
    add(frame, "text", { x: toPixels([value, 0])[0], y: height + 15, class: "tick" }, label);
  }
  for (const [value, label] of yTicks ?? ticks(ys)) {
    add(frame, "text", { x: -5, y: toPixels([0, value])[1] + 4, class: "tick left" }, label);
  }
  add(frame, "text", { x: width / 2, y: height + 33 }, titles[0]);
  add(frame, "text", { transform: `translate(${12 - left} ${height / 2}) rotate(-90)` }, titles[1]);
  const border = add(frame, "rect", { width, height, class: "border" });
  return { area: add(frame, "svg", { width, height }), border, xs, ys, toPixels, fromPixels };
}

export function star(parent, [x, y]) {
  const corners = Array.from({ length: 10 }, (_, i) => {
    const radius = i % 2 ? 4 : 10;
    return [x + radius * Math.sin((i * Math.PI) / 5), y - radius * Math.cos((i * Math.PI) / 5)];
  });
  add(parent, "path", { d: `${line(corners)}Z`, class: "star" });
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
      const [cx, cy] = points.at(-1).map((value) => Math.max(-FAR, Math.min(FAR, value)));
      set(trail, { d: line(points) });
      set(head, { cx, cy });
    }
  };
}
