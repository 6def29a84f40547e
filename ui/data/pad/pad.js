// A pad to draw labelled points on, with mouse, finger or keyboard.

import { element, translate } from "../../web/dom.js";
import { between } from "../../web/geometry.js";
import { begin, label, marker, Plot, readLook } from "../../web/plot.js";
import { PointEditor } from "../../web/points.js";
import { fill } from "../../web/text.js";

const SPACING = 0.16; // between the points of a stroke
const SPRAY = 0.35;
const ERASER = 0.3;
const UNDO_STEPS = 50;
const KEY_STEPS = 28; // across the pad

class Pad extends PointEditor {
  constructor(root) {
    const canvas = root.querySelector(".paper");
    super(canvas, KEY_STEPS);
    Object.assign(this, { root, canvas, k: 0, spray: true, erase: false, points: [], earlier: [] });
    this.boundary = Object.assign(new Image(), { onload: () => this.draw() });
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(canvas);
    const actions = {
      spray: () => Object.assign(this, { spray: !this.spray, erase: false }),
      erase: () => Object.assign(this, { erase: !this.erase }),
      undo: () => this.replace(this.earlier.pop()),
      clear: () => {
        this.remember();
        this.replace([]);
      },
    };
    this.tools = {};
    for (const button of this.root.querySelectorAll("[data-text]")) {
      this.tools[button.dataset.text] = button;
      button.onclick = () => {
        actions[button.dataset.text]();
        this.draw();
      };
    }
  }

  receive(data, send) {
    // The server's points may be a stroke behind ours, so they are used only for a new drawing.
    if (data.id !== this.data?.id) Object.assign(this, { points: data.points, earlier: [] });
    Object.assign(this, { data, send });
    if (data.boundary && data.boundary !== this.boundary.src) this.boundary.src = data.boundary;
    translate(this.root, data.words);
    this.swatches ??= data.names.map((name, k) => this.addSwatch(name, k));
    for (const [k, swatch] of this.swatches.entries()) {
      swatch.title = swatch.ariaLabel = fill(data.words.class, { name: data.names[k] });
    }
    this.draw();
  }

  addSwatch(name, k) {
    const button = element("button", {}, element("canvas"), name);
    button.onclick = () => {
      Object.assign(this, { k, erase: false });
      this.draw();
    };
    this.root.querySelector(".classes").append(button);
    return button;
  }

  press(pixel) {
    this.cursor = null;
    this.remember();
    return this.penStroke(pixel, this.strokeTo.bind(this), () => this.finish());
  }

  moveCursor(at) {
    this.cursor = at;
    this.draw();
  }

  key(key, at) {
    if (key !== "Enter" && key !== " ") return false;
    this.cursor = at;
    this.remember();
    this.dab(at);
    this.finish();
  }

  // Dabs where the stroke begins, and then at even steps along it.
  strokeTo(to) {
    if (!this.last) this.dab(to);
    const share = () => SPACING / Math.hypot(to[0] - this.last[0], to[1] - this.last[1]);
    while (share() <= 1) this.dab(between(this.last, to, share()), this.spray);
  }

  // Adds one point here, or erases those near by.
  dab([x, y], scattered = false) {
    this.last = [x, y];
    if (this.erase) {
      this.points = this.points.filter((point) => Math.hypot(point[0] - x, point[1] - y) > ERASER);
    } else if (this.points.length < this.data.most) {
      const reach = scattered ? SPRAY * Math.sqrt(Math.random()) : 0;
      const angle = 2 * Math.PI * Math.random();
      const spot = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
      const rounded = spot.map((value) => Number(value.toFixed(2)));
      if (rounded.every((value) => Math.abs(value) <= this.data.halfWidth))
        this.points = [...this.points, [...rounded, this.k]];
    }
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  remember() {
    this.earlier = [...this.earlier.slice(-UNDO_STEPS), this.points];
  }

  replace(points) {
    this.points = points;
    this.finish();
  }

  finish() {
    this.last = null;
    // The time makes it a change even if these very points were sent before.
    this.send("points", { all: this.points, at: Date.now() });
    this.draw();
  }

  draw() {
    this.frame = null;
    const { data, canvas, points, tools } = this;
    if (!data || !canvas.clientWidth) return;
    const look = readLook(this.root);
    for (const [k, swatch] of this.swatches.entries()) {
      swatch.ariaPressed = k === this.k && !this.erase;
      marker(begin(swatch.firstChild, look).ctx, look, 9, 9.5, { k, radius: 5.5 });
    }
    tools.spray.ariaPressed = this.spray && !this.erase;
    tools.erase.ariaPressed = this.erase;
    tools.undo.disabled = !this.earlier.length;
    tools.clear.disabled = !points.length;

    const range = [-data.halfWidth, data.halfWidth];
    const plot = new Plot(canvas, look, [range, range], { square: true });
    const { ctx, toPixels } = plot;
    this.plot = plot;
    const hasBoundary = Boolean(data.boundary && this.boundary.naturalWidth && points.length);
    if (hasBoundary) ctx.drawImage(this.boundary, ...plot.box);
    plot.axes("x₁", "x₂");
    for (const [x, y, k] of points) marker(ctx, look, ...toPixels([x, y]), { k, radius: 4.4 });
    if (this.cursor) label(ctx, "✛", ...toPixels(this.cursor), look.text);
    if (!points.length) label(ctx, data.words.empty, ...toPixels([0, 0.5]), look.neutral);
    if (points.length >= data.most)
      label(ctx, data.words.full, ...toPixels([0, 0.93 * range[1]]), look.text);
    Object.assign(this.root.dataset, { points: points.length, boundary: hasBoundary });
  }
}

export default function mount({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".pad");
  root.pad ??= new Pad(root);
  root.pad.receive(data, setStateValue);
  return () => root.pad.observer.disconnect();
}
