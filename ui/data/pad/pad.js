// A pad to draw labelled points on, with mouse, finger or keyboard.

import { element } from "../../web/dom.js";
import { begin, label, marker, Plot, readLook } from "../../web/plot.js";
import { fill } from "../../web/text.js";

const SPACING = 0.16; // between the points of a stroke
const SPRAY = 0.35;
const ERASER = 0.3;
const UNDO_STEPS = 50;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class Pad {
  constructor(root) {
    Object.assign(this, { root, k: 0, spray: true, erase: false, points: [], earlier: [] });
    this.canvas = root.querySelector(".paper");
    this.boundary = new Image();
    this.boundary.onload = () => this.draw();
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.canvas);
    this.listen();
  }

  listen() {
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0 || this.last) return;
      canvas.setPointerCapture(event.pointerId);
      this.cursor = null;
      this.remember();
      this.dab(this.position(event));
    };
    canvas.onpointermove = (event) => {
      if (this.last && event.isPrimary) this.strokeTo(this.position(event));
    };
    canvas.onpointerup = canvas.onpointercancel = () => this.last && this.finish();
    canvas.onkeydown = (event) => this.press(event);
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
    for (const button of this.root.querySelectorAll("[data-tool]")) {
      this.tools[button.dataset.tool] = button;
      button.onclick = () => {
        actions[button.dataset.tool]();
        this.draw();
      };
    }
  }

  receive(data, send) {
    // The server's copy lags behind a quick hand, so it is taken only for another drawing.
    if (data.id !== this.data?.id) Object.assign(this, { points: data.points, earlier: [] });
    Object.assign(this, { data, send });
    if (data.boundary && data.boundary !== this.boundary.src) this.boundary.src = data.boundary;
    for (const [name, button] of Object.entries(this.tools)) {
      Object.assign(button, { textContent: data.words[name], title: data.words[`${name}_help`] });
    }
    this.canvas.ariaLabel = data.words.paper;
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

  position({ offsetX, offsetY }) {
    return this.plot.fromPixels([offsetX, offsetY]);
  }

  press(event) {
    const { halfWidth } = this.data;
    this.cursor ??= [0, 0];
    if (event.key in ARROWS) {
      const moved = this.cursor.map((value, axis) => value + 0.25 * ARROWS[event.key][axis]);
      this.cursor = moved.map((value) => Math.max(-halfWidth, Math.min(value, halfWidth)));
      this.draw();
    } else if (event.key === "Enter" || event.key === " ") {
      this.remember();
      this.dab(this.cursor);
      this.finish();
    } else return;
    event.preventDefault();
  }

  strokeTo([x, y]) {
    for (;;) {
      const [fromX, fromY] = this.last;
      const share = SPACING / Math.hypot(x - fromX, y - fromY);
      if (!(share <= 1)) return;
      this.dab([fromX + share * (x - fromX), fromY + share * (y - fromY)], this.spray);
    }
  }

  dab([x, y], scattered = false) {
    this.last = [x, y];
    if (this.erase) {
      this.points = this.points.filter((point) => Math.hypot(point[0] - x, point[1] - y) > ERASER);
    } else if (this.points.length < this.data.most) {
      const reach = scattered ? SPRAY * Math.sqrt(Math.random()) : 0;
      const angle = 2 * Math.PI * Math.random();
      const spot = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
      if (spot.every((value) => Math.abs(value) <= this.data.halfWidth)) {
        this.points = [...this.points, [...spot.map((value) => Number(value.toFixed(2))), this.k]];
      }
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
