// Drawing tools that the views share.

export function formatNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-4)) {
    return Number(value.toPrecision(2)).toExponential().replace("e+", "e");
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export const fill = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const rgb = (hex) => [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16));

// Clears the canvas, and returns a context that draws in CSS pixels.
export function begin(canvas, look) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const ratio = Math.min(devicePixelRatio, 2);
  const size = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const ctx = canvas.getContext("2d");
  ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
  ctx.clearRect(0, 0, width, height);
  Object.assign(ctx, { font: `13px ${look.font}`, textBaseline: "middle", lineJoin: "round" });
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

export function line(ctx, points, color, width = 1, dash = []) {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
  Object.assign(ctx, { strokeStyle: color, lineWidth: width });
  ctx.setLineDash(dash);
  ctx.stroke();
  ctx.setLineDash([]);
}

function ticks([low, high], count, smallest = 0) {
  const rough = Math.max((high - low) / count, smallest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step);
}

// Axes with ticks and titles. With `log`, y is given as its logarithm.
export class Plot {
  constructor(ctx, box, xRange, yRange) {
    Object.assign(this, { ctx, ...box, xRange, yRange });
  }

  x(value) {
    return this.left + (this.width * (value - this.xRange[0])) / (this.xRange[1] - this.xRange[0]);
  }

  y(value) {
    const share = (this.yRange[1] - value) / (this.yRange[1] - this.yRange[0]);
    return this.top + this.height * Math.max(-20, Math.min(share, 20));
  }

  axes(look, xTitle, yTitle, { log = false, wholeX = false } = {}) {
    const { ctx, left, top, width, height } = this;
    for (const value of ticks(this.xRange, Math.max(2, width / 60), wholeX ? 1 : 0)) {
      const x = this.x(value);
      line(
        ctx,
        [
          [x, top + height],
          [x, top + height + 4],
        ],
        look.neutral,
      );
      label(ctx, formatNumber(value, 5), x, top + height + 13, look.text);
    }
    for (const value of ticks(this.yRange, Math.max(3, height / 45), log ? 1 : 0)) {
      line(
        ctx,
        [
          [left - 4, this.y(value)],
          [left, this.y(value)],
        ],
        look.neutral,
      );
      label(
        ctx,
        formatNumber(log ? 10 ** value : value, 5),
        left - 6,
        this.y(value),
        look.text,
        "right",
      );
    }
    Object.assign(ctx, { strokeStyle: `${look.neutral}88`, lineWidth: 1 });
    ctx.strokeRect(left, top, width, height);
    label(ctx, xTitle, left + width / 2, top + height + 28, look.text, "center", width);
    upwardLabel(ctx, yTitle, left - this.gutter + 8, top + height / 2, look.text, height + 30);
  }

  clipped(draw) {
    this.ctx.save();
    this.ctx.beginPath();
    this.ctx.rect(this.left, this.top, this.width, this.height);
    this.ctx.clip();
    draw();
    this.ctx.restore();
  }
}

// The space for a plot, with a gutter wide enough for the numbers in `yRange`.
export function plotBox(width, height, yRange, square = false) {
  const digits = Math.max(...ticks(yRange, 8).map((value) => formatNumber(value, 5).length), 2);
  const gutter = 26 + 6.5 * digits;
  let [across, down] = [width - gutter - 12, height - 44];
  if (square) across = down = Math.min(across, down);
  return {
    left: gutter + (width - gutter - 12 - across) / 2,
    top: 7,
    width: across,
    height: down,
    gutter,
  };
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
      const reach = radius * size * (i % 2 ? inner : 1);
      ctx.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    ctx.closePath();
  } else ctx.arc(x, y, radius, 0, 2 * Math.PI);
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
    this.canvas = element("canvas", { width, height });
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

export function reusedHeatMap(old, width, height) {
  const fits = old?.image.width === width && old.image.height === height;
  return fits ? old : new HeatMap(width, height);
}
