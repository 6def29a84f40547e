// The plotting kit of every component: colours, axes, lines, markers and heat maps, on a canvas.
import { formatNumber } from "./text.js";

const FAR = 2000; // widths of a plot; a diverging path goes beyond what a browser can draw
const TYPE = 13; // pixels. Room for text is measured at this size, and multiplied by `look.scale`

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The palette and the theme, from the CSS variables in force at `root`.
export function readLook(root) {
  const style = getComputedStyle(root);
  const read = (name) => style.getPropertyValue(`--${name}`).trim();
  const rgb = (hex) => [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16));
  const classes = read("classes").split(" ");
  const type = Number.parseFloat(read("type")) || TYPE;
  return {
    type,
    scale: type / TYPE,
    isPresenting: type > TYPE,
    ...Object.fromEntries(["train", "validation", "neutral"].map((name) => [name, read(name)])),
    classes,
    rgb: classes.map(rgb),
    symbols: read("symbols").split(" "),
    text: style.color,
    ink: style.color.match(/\d+/g).map(Number),
    background: read("st-background-color"),
    font: style.fontFamily,
  };
}

// Clears the canvas, and returns a context that draws in CSS pixels. A worker's canvas must be
// given its `clientWidth`, `clientHeight` and `pixelRatio`.
export function begin(canvas, look) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const ratio = canvas.savingRatio ?? Math.min(canvas.pixelRatio ?? devicePixelRatio, 2);
  const size = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const ctx = canvas.getContext("2d");
  ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
  ctx.clearRect(0, 0, width, height);
  const font = `${look.type}px ${look.font}`;
  Object.assign(ctx, { font, textBaseline: "middle", lineJoin: "round" });
  return { ctx, width, height };
}

export function label(ctx, words, x, y, color, align = "center", room = Infinity) {
  let shown = words;
  while (shown.length > 2 && ctx.measureText(shown).width > room) shown = `${shown.slice(0, -2)}…`;
  Object.assign(ctx, { fillStyle: color, textAlign: align });
  ctx.fillText(shown, x, y);
}

export function upwardLabel(ctx, words, x, y, color, room) {
  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(-Math.PI / 2);
  label(ctx, words, 0, 0, color, "center", room);
  ctx.restore();
}

function line(ctx, points, color, width = 1, dash = []) {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
  Object.assign(ctx, { strokeStyle: color, lineWidth: width });
  ctx.setLineDash(dash);
  ctx.stroke();
  ctx.setLineDash([]);
}

export function extent(values, padding = 0.06) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = padding * (high - low) || Math.max(1, padding * Math.abs(high));
  return [low - room, high + room];
}

function ticks([low, high], count, smallest = 0) {
  const rough = Math.max((high - low) / count, smallest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step);
}

// Powers of ten, and three times each where there is room.
function logTicks([low, high], pixels) {
  if (pixels < 90 * (high - low)) return ticks([low, high], Math.max(3, pixels / 45), 1);
  return ticks([low - 1, high], Infinity, 1)
    .flatMap((power) => [power, power + Math.log10(3)])
    .filter((at) => at >= low && at <= high);
}

// An axis has no room for millions in full.
export const tickText = (value, digits = 8) => formatNumber(value, digits, 1e6);

// Clears the canvas, and lays a plot out on it. `square` makes its sides equal, and `equal` widens
// one range until both have the same scale. With `log`, y is given as its logarithm.
export class Plot {
  constructor(canvas, look, ranges, { square = false, equal = false, log = false } = {}) {
    const { ctx, width, height } = begin(canvas, look);
    const { scale } = look;
    const marks = log ? logTicks(ranges[1], height / scale - 44) : ticks(ranges[1], 8);
    const digits = marks.map((value) => tickText(log ? 10 ** value : value).length);
    const gutter = scale * (26 + 6.5 * Math.max(...digits, log ? 6 : 3));
    const room = [width - gutter - 12, height - 44 * scale];
    const sides = room.map((side) => (square ? Math.min(...room) : side));
    const perPixel = Math.max(...ranges.map(([low, high], k) => (high - low) / sides[k]));
    [this.xRange, this.yRange] = ranges.map(([low, high], k) => {
      const extra = equal ? (perPixel * sides[k] - (high - low)) / 2 : 0;
      return [low - extra, high + extra];
    });
    [this.width, this.height] = sides;
    Object.assign(this, {
      ctx,
      look,
      log,
      gutter,
      left: gutter + (room[0] - sides[0]) / 2,
      top: 7 * scale,
    });
    this.box = [this.left, this.top, ...sides];
  }

  toPixels = ([x, y]) => {
    const share = (value, from, to) => Math.max(-FAR, Math.min((value - from) / (to - from), FAR));
    return [
      this.left + this.width * share(x, this.xRange[0], this.xRange[1]),
      this.top + this.height * share(y, this.yRange[1], this.yRange[0]),
    ];
  };

  fromPixels([x, y]) {
    const shares = [(x - this.left) / this.width, 1 - (y - this.top) / this.height];
    return [this.xRange, this.yRange].map(([low, high], k) => low + shares[k] * (high - low));
  }

  line(points, ...style) {
    line(this.ctx, points.map(this.toPixels), ...style);
  }

  // `xTicks` pairs each position with the number to write there.
  axes(xTitle, yTitle, { wholeX = false, xTicks, yTicks } = {}) {
    const { ctx, look, log, left, top, width, height, xRange, yRange } = this;
    const { scale } = look;
    const even = ticks(xRange, Math.max(3, width / scale / 60), wholeX ? 1 : 0).map((x) => [x, x]);
    let taken = -Infinity; // by the number before
    for (const [at, value] of xTicks ?? even) {
      const [x] = this.toPixels([at, 0]);
      const half = ctx.measureText(tickText(value)).width / 2;
      const middle = Math.min(x, left + width + 11 - half);
      if (middle - half < taken + 6 * scale) continue;
      taken = middle + half;
      label(ctx, tickText(value), middle, top + height + 13 * scale, look.text);
      ctx.fillRect(x - 0.25, top + height, 0.5, 4);
    }
    const lines = height / scale;
    const upward = log ? logTicks(yRange, lines) : ticks(yRange, Math.max(3, lines / 45));
    for (const at of yTicks ?? upward) {
      const [, y] = this.toPixels([0, at]);
      label(ctx, tickText(log ? 10 ** at : at), left - 6, y, look.text, "right");
      ctx.fillRect(left - 4, y - 0.25, 4, 0.5);
    }
    Object.assign(ctx, { strokeStyle: `${look.neutral}88`, lineWidth: 1 });
    ctx.strokeRect(...this.box);
    label(ctx, xTitle, left + width / 2, top + height + 26 * scale, look.text, "center", width);
    upwardLabel(
      ctx,
      yTitle,
      left - this.gutter + 8 * scale,
      top + height / 2,
      look.text,
      height + 30,
    );
  }

  clipped(draw) {
    this.ctx.save();
    this.ctx.beginPath();
    this.ctx.rect(...this.box);
    this.ctx.clip();
    draw();
    this.ctx.restore();
  }
}

// Corners, turn and size of each of Plotly's symbols. A fourth number makes it a star.
const OUTLINES = {
  "triangle-up": [3, 0, 1.35],
  "triangle-down": [3, 0.5, 1.35],
  square: [4, 0.125, 1.25],
  diamond: [4, 0, 1.3],
  pentagon: [5, 0, 1.15],
  cross: [8, 0, 1.55, 0.4],
  x: [8, 0.125, 1.55, 0.4],
  star: [10, 0, 1.5, 0.45],
};

// Training points are filled, and cross-validation points are hollow.
export function marker(ctx, look, x, y, { k = 0, color, hollow = false, radius = 3.6 }) {
  const outline = OUTLINES[look.symbols[k % look.symbols.length]];
  ctx.beginPath();
  if (outline) {
    const [corners, turn, size, inner = 1] = outline;
    for (let i = 0; i < corners; i++) {
      const angle = 2 * Math.PI * (i / corners + turn);
      const reach = radius * look.scale * size * (i % 2 ? inner : 1);
      ctx.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    ctx.closePath();
  } else ctx.arc(x, y, radius * look.scale, 0, 2 * Math.PI);
  const ink = color ?? look.classes[k % look.classes.length];
  ctx.fillStyle = hollow ? look.background : ink;
  ctx.strokeStyle = hollow ? ink : look.background;
  ctx.lineWidth = hollow ? 1.7 : 0.8;
  ctx.fill();
  ctx.stroke();
}

// A bitmap of which each pixel is a colour at some opacity, so it suits either theme.
export class HeatMap {
  constructor(width, height) {
    this.canvas = new OffscreenCanvas(width, height);
    this.image = new ImageData(width, height);
  }

  set(i, color, opacity) {
    const pixels = this.image.data;
    pixels[4 * i] = color[0];
    pixels[4 * i + 1] = color[1];
    pixels[4 * i + 2] = color[2];
    pixels[4 * i + 3] = 255 * opacity;
  }

  // From −1 to 1: the first class's colour below zero, and the second's above.
  setSigned(i, look, value, strength = 1) {
    this.set(i, look.rgb[value < 0 ? 0 : 1], Math.min(Math.abs(value), 1) * strength);
  }

  finish() {
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    return this.canvas;
  }
}
