// Adding, dragging and removing the points in the picture, by pointer, finger or keyboard.
import { fill, formatNumber } from "../../web/text.js";
import { ARROWS } from "./scene.js";
import { holding } from "./sliders.js";

const REACH = { mouse: 8, touch: 16 }; // pixels around a point
const CLICK_WITHIN = 4;
const KEY_STEPS = 40; // across the picture

// A point is `{ row, at, y }`. `at` is its place on the picture's two axes.
export class PointEditor {
  constructor($, playback) {
    Object.assign(this, { $, playback, chosen: null, cursor: null, k: 0, nextRow: 0 });
    const { picture } = $;
    holding(picture, playback);
    const grab = (event) => this.nearest(this.pixel(event.touches[0]), REACH.touch);
    // A finger that misses the points scrolls the page.
    picture.addEventListener("touchstart", (event) => grab(event) && event.preventDefault(), {
      passive: false,
    });
    picture.onpointerdown = (event) => this.press(event);
    picture.onpointermove = (event) => this.move(event);
    picture.onpointerup = (event) => this.release(event);
    picture.onpointercancel = () => {
      this.drag = null;
    };
    picture.onkeydown = (event) => {
      if (this.paper && this.key(event)) event.preventDefault();
    };
    picture.onblur = () => this.choose(this.chosen);
    $.removePoint.onclick = () => this.remove();
    $.forgetPoints.onclick = () => {
      this.choose(null);
      playback.act("forget_points");
    };
    $.brush.onclick = () => {
      this.k = (this.k + 1) % this.scene.classes.length;
      this.showBrush();
    };
  }

  get paper() {
    return !this.playback.isReadOnly && this.plot && this.scene?.paper;
  }

  get isCurve() {
    return this.scene.inputs.length === 1;
  }

  pixel({ clientX, clientY }) {
    const { left, top } = this.$.picture.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  toPixels(at) {
    const [left, top, width, height] = this.plot.box;
    const [x, y] = this.plot.ranges.map(([low, high], n) => (at[n] - low) / (high - low));
    return [left + x * width, top + (1 - y) * height];
  }

  shares([x, y]) {
    const [left, top, width, height] = this.plot.box;
    return [(x - left) / width, 1 - (y - top) / height];
  }

  // Inside the axes, and with no more digits than a hand can mean, so that links stay short.
  fromPixels(pixel) {
    return this.shares(pixel).map((share, n) => {
      const [low, high] = this.plot.ranges[n];
      const value = low + Math.max(0.002, Math.min(share, 0.998)) * (high - low);
      return Number(value.toFixed(Math.max(0, 3 - Math.floor(Math.log10(high - low)))));
    });
  }

  *points() {
    const { scene, paper } = this;
    for (const part of ["train", "validation"]) {
      const { X, y } = scene[part];
      for (const [i, row] of paper[part].entries()) {
        const x = scene.centre.map((centre, j) => X[i * scene.centre.length + j] + centre);
        yield { row, at: [x[0], x[1] ?? y[i]], y: y[i] };
      }
    }
  }

  nearest([x, y], reach) {
    let [found, best] = [null, reach];
    for (const point of this.paper ? this.points() : []) {
      const [across, up] = this.toPixels(point.at);
      const distance = Math.hypot(across - x, up - y);
      if (distance <= best) [found, best] = [point, distance];
    }
    return found;
  }

  press(event) {
    if (!this.paper || event.button || !event.isPrimary) return;
    const from = this.pixel(event);
    this.drag = { from, point: this.nearest(from, REACH[event.pointerType] ?? REACH.mouse) };
    this.$.picture.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { drag } = this;
    if (!this.paper || !event.isPrimary) return;
    const pixel = this.pixel(event);
    if (!drag) {
      this.$.picture.classList.toggle("grabs", Boolean(this.nearest(pixel, REACH.mouse)));
      return;
    }
    drag.hasMoved ||= Math.hypot(pixel[0] - drag.from[0], pixel[1] - drag.from[1]) > CLICK_WITHIN;
    if (drag.point && drag.hasMoved) this.put({ ...drag.point, at: this.fromPixels(pixel) });
  }

  release(event) {
    const { drag } = this;
    this.drag = null;
    if (!drag || drag.hasMoved || !this.paper) return;
    const isInside = this.shares(drag.from).every((share) => share >= 0 && share <= 1);
    if (drag.point || !isInside) this.choose(drag.point);
    else this.add(this.fromPixels(this.pixel(event)));
  }

  // Whether the key is one of ours.
  key({ key, shiftKey }) {
    const { chosen, plot } = this;
    const place = chosen?.at ?? this.cursor ?? plot.ranges.map(([low, high]) => (low + high) / 2);
    if (ARROWS[key]) {
      const step = (n) => (ARROWS[key][n] * plot.box[2 + n] * (shiftKey ? 5 : 1)) / KEY_STEPS;
      const at = this.fromPixels(this.toPixels(place).map((value, n) => value + step(n)));
      if (chosen) this.put({ ...chosen, at });
      else this.choose(null, at);
    } else if (chosen && ["Enter", " ", "Escape"].includes(key)) this.choose(null, place);
    else if (key === "Enter") this.add(this.fromPixels(this.toPixels(place)));
    else if (key === " ") this.choose(this.nearest(this.toPixels(place), Infinity));
    else if (chosen && ["Delete", "Backspace"].includes(key)) this.remove();
    else return false;
    return true;
  }

  add(at) {
    const { newValue } = this.$;
    const isSurface = !this.isCurve && !this.scene.classes.length;
    if (isSurface && !newValue.reportValidity()) return;
    // The server may not have heard of the one before yet.
    const row = Math.max(this.paper.nextRow, this.playback.actions.length ? this.nextRow : 0);
    this.nextRow = row + 1;
    this.put({ row, at, y: isSurface ? newValue.valueAsNumber : this.k });
  }

  put(point) {
    const { row, at, y } = point;
    const x = [];
    for (const [n, column] of this.paper.columns.entries()) x[column] = at[n];
    this.playback.setPoint({ row, x, y: this.isCurve ? at[1] : y });
    this.choose(point);
  }

  remove() {
    const { row, at } = this.chosen;
    this.playback.setPoint({ row, x: null });
    this.$.picture.focus({ preventScroll: true });
    this.choose(null, this.cursor && at);
  }

  choose(chosen, cursor = null) {
    Object.assign(this, { chosen, cursor });
    const { handle, removePoint, pointPlace } = this.$;
    const at = chosen?.at ?? cursor;
    handle.hidden = !at;
    removePoint.hidden = !chosen;
    if (!at) return;
    const [left, top] = this.toPixels(at).map((value) => `${value}px`);
    Object.assign(handle.style, { left, top });
    handle.classList.toggle("holds", Boolean(chosen));
    const [x, y] = at.map((value) => formatNumber(value));
    pointPlace.textContent = fill(this.playback.words[chosen ? "point_at" : "cursor_at"], { x, y });
  }

  showBrush() {
    const { scene, $, look } = this;
    this.k = Math.min(this.k, Math.max(scene.classes.length - 1, 0));
    $.brush.textContent = fill(this.playback.words.brush, { name: scene.classes[this.k] });
    $.brush.style.setProperty("--swatch", look.classes[this.k]);
  }

  // `plot` is where the worker has put the axes.
  show(scene, plot, look) {
    const isIdle = !this.drag && !this.playback.actions.length;
    if (scene === this.scene && plot === this.plot && look === this.look) return;
    Object.assign(this, { scene, plot, look });
    const { $, paper, chosen } = this;
    $.paperTools.hidden = !paper;
    $.picture.classList.toggle("paper", Boolean(paper));
    $.picture.role = paper ? "application" : "img";
    $.picture.tabIndex = paper ? 0 : -1;
    if (!paper) return this.choose(null);
    $.picture.ariaDescription = this.playback.words.paper_keys;
    $.forgetPoints.hidden = !paper.isEdited;
    $.paperHint.hidden = paper.isEdited;
    $.brush.hidden = !scene.classes.length;
    $.newValue.parentElement.hidden = this.isCurve || scene.classes.length > 0;
    this.showBrush();
    // Undo, or other data, may have taken the chosen point away.
    const isThere = ({ row, at }) =>
      row === chosen.row && at.every((value, n) => Math.abs(value - chosen.at[n]) < 1e-4);
    const isGone = chosen && isIdle && ![...this.points()].some(isThere);
    this.choose(isGone ? null : chosen, this.cursor);
  }
}
