// Adding, dragging and removing the points in the picture, by pointer, finger or keyboard.

import { keepTouches, pixelIn } from "../../web/gestures.js";
import { Scale } from "../../web/plot.js";
import { PointEditor } from "../../web/points.js";
import { fill, formatNumber } from "../../web/text.js";
import { holding } from "./sliders.js";

const REACH = { mouse: 8, touch: 16 }; // pixels around a point
const KEY_STEPS = 40; // across the picture

// A point is `{ row, at, y }`. `at` is its place on the picture's two axes.
export class PointMover extends PointEditor {
  constructor($, playback) {
    super($.picture, KEY_STEPS);
    Object.assign(this, { $, playback, chosen: null, k: 0, nextRow: 0 });
    const { picture } = $;
    holding(picture, playback);
    keepTouches(picture, (pixel) => this.nearest(pixel, REACH.touch));
    picture.onpointermove = (event) => {
      if (playback.isHeld) return;
      const point = this.nearest(pixelIn(picture, event), REACH.mouse);
      picture.classList.toggle("grabs", Boolean(point));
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

  get isCurve() {
    return this.scene.inputs.length === 1;
  }

  // With no more digits than a hand can mean, so that links stay short.
  fromPixels(pixel) {
    const { plot } = this;
    const digits = ([low, high]) => Math.max(0, 3 - Math.floor(Math.log10(high - low)));
    const [x, y] = plot.fromPixels(plot.inside(pixel, 1));
    return [Number(x.toFixed(digits(plot.xRange))), Number(y.toFixed(digits(plot.yRange)))];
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

  // A drag moves a point. A tap chooses one, or adds one where there is none.
  press(from, { pointerType }) {
    const point = this.nearest(from, REACH[pointerType] ?? REACH.mouse);
    return {
      move: (pixel) => point && this.plot && this.put({ ...point, at: this.fromPixels(pixel) }),
      release: (pixel, hasMoved) => {
        if (hasMoved || !this.plot) return;
        if (point || !this.plot.contains(from)) this.choose(point);
        else this.add(this.fromPixels(pixel));
      },
    };
  }

  moveCursor(at) {
    if (this.chosen) this.put({ ...this.chosen, at });
    else this.choose(null, at);
  }

  key(key, at) {
    const { chosen } = this;
    if (chosen && ["Enter", " ", "Escape"].includes(key)) this.choose(null, at);
    else if (key === "Enter") this.add(this.fromPixels(this.toPixels(at)));
    else if (key === " ") this.choose(this.nearest(this.toPixels(at), Infinity));
    else if (chosen && ["Delete", "Backspace"].includes(key)) this.remove();
    else return false;
  }

  add(at) {
    const { newValue } = this.$;
    const isSurface = !this.isCurve && !this.scene.classes.length;
    if (isSurface && !newValue.reportValidity()) return;
    // The server's `nextRow` is out of date while an earlier point is still on its way there.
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
    const { row } = this.chosen;
    this.playback.setPoint({ row, x: null });
    this.$.picture.focus({ preventScroll: true });
    this.choose(null);
  }

  // The cursor is on the chosen point, if there is one.
  choose(chosen, cursor = null) {
    const at = chosen?.at ?? cursor;
    Object.assign(this, { chosen, cursor: at });
    const { handle, removePoint, pointPlace } = this.$;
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

  // `axes` says where the worker has drawn them. `scene.paper` is set if the data can be edited.
  show(scene, axes, look) {
    if (scene === this.scene && axes === this.axes && look === this.look) return;
    const { $, chosen, playback } = this;
    const paper = !playback.isReadOnly && axes && scene.paper;
    const plot = paper && new Scale(axes.box, axes.ranges);
    Object.assign(this, { scene, axes, look, paper, plot });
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
    const isIdle = !playback.isHeld && !playback.actions.length;
    const isGone = chosen && isIdle && ![...this.points()].some(isThere);
    this.choose(isGone ? null : chosen, isGone ? null : this.cursor);
  }
}
