// For pictures such as digits: a pad to draw one on, and a button for each class to pick one.

import { element } from "../../web/dom.js";
import { begin, HeatMap, label, Scale } from "../../web/plot.js";
import { PointEditor } from "../../web/points.js";
import { fill } from "../../web/text.js";
import { examplesPart, imageSide, pixelInput, rowOf } from "./scene.js";

const MOST_PICKS = 12;
const FINENESS = 8; // a drawing is made this many times too large, and averaged down
const KEY_STEPS = 12; // across the pad
const PAD_RANGES = [
  [0, 1],
  [1, 0], // downward, as in an image
];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

// The typical paper, ink, size and pen of the data's pictures, which a drawing is made to match.
function handwritingOf(scene) {
  const side = imageSide(scene);
  const { train } = scene;
  const pictures = Array.from(train.y.slice(0, 60), (_, i) => pictureOf(scene, train, i));
  const paper = median(pictures.map((values) => values[0]));
  const farthest = (a, b) => (Math.abs(b - paper) > Math.abs(a - paper) ? b : a);
  const ink = median(pictures.map((values) => values.reduce(farthest)));
  const spans = pictures.map((values) => {
    const places = [...values.keys()].filter(
      (place) => (values[pixelInput(scene, place)] - paper) / (ink - paper) > 0.25,
    );
    const span = (at) => (Math.max(...at) - Math.min(...at) + 1) / side;
    const rows = places.map((place) => Math.floor(place / side));
    return places.length ? [span(places.map((place) => place % side)), span(rows)] : [1, 1];
  });
  const [width, height] = [0, 1].map((n) => median(spans.map((both) => both[n])));
  return { paper, ink, width, height, pen: Math.max(0.1, 1.35 / side) };
}

const pictureOf = (scene, part, i) =>
  Float64Array.from(rowOf(scene, part, i), (value, j) => value + scene.centre[j]);

function trace(ctx, strokes, place, style) {
  Object.assign(ctx, { lineCap: "round", lineJoin: "round", ...style });
  ctx.beginPath();
  for (const stroke of strokes) {
    ctx.moveTo(...place(stroke[0]));
    for (const point of stroke) ctx.lineTo(...place(point).map((value) => value + 0.01));
  }
  ctx.stroke();
}

// The strokes as inputs: centred, and as large as the data's pictures are.
function inputsOf(strokes, scene, { paper, ink, width, height, pen }) {
  const side = imageSide(scene);
  const size = side * FINENESS;
  const bounds = [0, 1].map((n) => {
    const values = strokes.flat().map((point) => point[n]);
    return [Math.min(...values), Math.max(...values)];
  });
  const [across, down] = [width, height].map(
    (room, n) => Math.max(room - pen, pen) / Math.max(bounds[n][1] - bounds[n][0], 0.05),
  );
  const scales = [Math.min(across, down), Math.min(down, 2 * across)];
  const place = (point) =>
    bounds.map(([low, high], n) => size * (0.5 + scales[n] * (point[n] - (low + high) / 2)));
  const ctx = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  trace(ctx, strokes, place, { lineWidth: pen * size });
  const { data } = ctx.getImageData(0, 0, size, size);
  const values = new Float64Array(side * side).fill(paper);
  for (let i = 0; i < size * size; i++) {
    const [row, column] = [Math.floor(i / size / FINENESS), Math.floor((i % size) / FINENESS)];
    values[pixelInput(scene, row * side + column)] +=
      ((ink - paper) * data[4 * i + 3]) / 255 / FINENESS ** 2;
  }
  return values;
}

// `sample` is the picture being read: its inputs, and its class if it was picked.
export class Sketch extends PointEditor {
  firstCursor = [0.5, 0.25];

  constructor($, playback) {
    super($.pad, KEY_STEPS);
    Object.assign(this, { $, playback, strokes: [], sample: null, turns: [] });
    $.pad.onblur = () => {
      this.cursor = this.stroke = null;
      this.draw();
    };
    $.wipe.onclick = () => this.wipe();
    new ResizeObserver(() => this.draw()).observe($.pad);
  }

  press(pixel) {
    this.cursor = null;
    this.lowerPen();
    return this.penStroke(pixel, this.drawTo.bind(this), () => (this.stroke = null));
  }

  moveCursor(at) {
    this.cursor = at;
    this.drawTo(at);
    this.draw();
  }

  key(key, at) {
    if (key === "Delete" || key === "Backspace") this.wipe();
    else if (key !== " " && key !== "Enter") return false;
    else if (this.stroke) this.stroke = null;
    else this.lowerPen();
    this.moveCursor(at);
  }

  lowerPen() {
    this.stroke = [];
    this.strokes.push(this.stroke);
  }

  drawTo(point) {
    if (!this.stroke) return;
    this.stroke.push(point);
    this.read(inputsOf(this.strokes, this.scene, this.handwriting));
  }

  wipe() {
    Object.assign(this, { strokes: [], stroke: null });
    this.read(new Float64Array(this.scene.inputs.length).fill(this.handwriting.paper));
  }

  // Each press gives the next example of that class.
  pick(k) {
    const part = this.scene[examplesPart(this.scene)];
    const rows = [...part.y.keys()].filter((i) => part.y[i] === k);
    this.turns[k] = (this.turns[k] ?? -1) + 1;
    Object.assign(this, { strokes: [], stroke: null });
    this.read(pictureOf(this.scene, part, rows[this.turns[k] % rows.length]), k);
  }

  read(values, k = null) {
    const { paper, ink } = this.handwriting;
    const shades = values.map(
      (_, n) => (values[pixelInput(this.scene, n)] - paper) / (ink - paper),
    );
    this.sample = { values, shades, k };
    this.draw();
  }

  draw() {
    const { sample, strokes, look, $ } = this;
    if (!sample || !$.pad.clientWidth) return;
    const { ctx, width, height } = begin($.pad, look);
    const side = imageSide(this.scene);
    const heat = new HeatMap(side, side);
    // Under a drawing, the pixels that the model is given are only a faint ghost.
    for (const [n, shade] of sample.shades.entries())
      heat.set(n, strokes.length ? look.rgb[0] : look.ink, shade * (strokes.length ? 0.4 : 1));
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(heat.finish(), 0, 0, width, height);
    this.plot = new Scale([0, 0, width, height], PAD_RANGES);
    trace(ctx, strokes, this.plot.toPixels, { lineWidth: width / 22, strokeStyle: look.text });
    if (this.cursor) label(ctx, "✛", ...this.toPixels(this.cursor), look.validation);
  }

  show(scene, look, words) {
    if (scene === this.scene && look === this.look && words === this.words) return;
    const isSameData = String(scene.centre) === String(this.scene?.centre);
    Object.assign(this, { scene, look, words });
    const { y } = scene[examplesPart(scene)];
    const classes = [...scene.classes.keys()].filter((k) => y.includes(k)).slice(0, MOST_PICKS);
    const button = (k) =>
      element("button", {
        textContent: scene.classes[k],
        ariaLabel: fill(words.pick, { name: scene.classes[k] }),
        onclick: () => this.pick(k),
      });
    this.$.picks.replaceChildren(...classes.map(button));
    if (isSameData) return this.draw();
    this.handwriting = handwritingOf(scene);
    this.pick(classes[3] ?? classes[0]);
  }
}
