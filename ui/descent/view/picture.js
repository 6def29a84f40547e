// Owns the playhead, and keeps the panels on the same step.

import { element } from "../../web/dom.js";
import { offerSave } from "../../web/save.js";
import { formatNumber } from "../../web/text.js";
import { contourPanel } from "./contours.js";
import { fitPanel } from "./fit.js";
import { historyPanel } from "./history.js";
import { reached } from "./marks.js";
import { surfacePanel } from "./surface.js";

const LAYERS = `<div class="picture" role="img"><canvas></canvas><svg></svg></div>`;
const LAYOUT = `
  <div class="transport">
    <button class="play primary" data-present="play"></button><button class="back"></button><button class="forward"></button>
    <input type="range" min="0" step="1"><output></output>
  </div>
  <div data-testid="picture"><div class="panels">
    <figure><figcaption><b></b><span class="classes"></span></figcaption>${LAYERS}</figure>
    <figure><figcaption><b></b><button class="view"></button></figcaption>${LAYERS}</figure>
    <figure class="history"><figcaption><b></b></figcaption>${LAYERS}</figure>
  </div>
  <div class="legend"></div></div>`;

class DescentPicture {
  time = 0;
  solid = false;
  camera = { turn: 0.6, tilt: 0.5 };

  constructor(parent) {
    this.root = parent.appendChild(element("div", { innerHTML: LAYOUT }));
    this.root.dataset.testid = "descent";
    this.find(".play").onclick = () => (this.frame ? this.seek(this.time) : this.play());
    this.find(".back").onclick = () => this.seek(Math.ceil(this.time) - 1);
    this.find(".forward").onclick = () => this.seek(Math.floor(this.time) + 1);
    this.find("input").oninput = (event) => this.seek(Number(event.target.value));
    this.find(".view").onclick = () => {
      this.solid = !this.solid;
      this.build();
    };
    this.resizing = new ResizeObserver(() => this.build());
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  load(data, sendStart) {
    const run = JSON.stringify([data.byHand, data.paths.map((path) => path.costs)]);
    Object.assign(this, { data, sendStart });
    this.steps = data.byHand ? 0 : Math.max(...data.paths.map((path) => path.costs.length - 1));
    // A new run opens on its result, unless one is being watched, which starts again.
    if (run !== this.run) this.time = this.frame ? 0 : this.steps;
    this.run = run;
    this.root.className = data.byHand ? "descent by-hand" : "descent";
    this.build();
    this.resizing.observe(this.root);
  }

  build() {
    const { data } = this;
    const [fit, cost, history] = [...this.root.querySelectorAll(".picture > svg")];
    if (fit.clientWidth < 100) return; // hidden, or not laid out yet
    for (const svg of [fit, cost, history]) svg.replaceChildren();
    cost.onpointerdown = cost.onpointermove = null;
    cost.classList.toggle("solid", this.solid);
    this.drawFit = fitPanel(fit, data);
    const onDrag = (point) => this.drawFit(data.paths.map(() => point));
    this.drawCost = this.solid
      ? surfacePanel(cost, data, this.camera)
      : contourPanel(cost, data, { onDrag, onDrop: this.sendStart, onCancel: () => this.draw() });
    this.drawHistory = data.byHand ? null : historyPanel(history, data, this.steps);
    this.label();
    this.draw();
  }

  label() {
    const { text, classNames, paths, best, square } = this.data;
    const titles = [text.fit, this.solid ? text.surface : text.contours, text.history];
    for (const [i, figure] of this.root.querySelectorAll("figure").entries()) {
      figure.querySelector("b").textContent = titles[i];
      figure.querySelector(".picture").ariaLabel = titles[i];
      offerSave(figure, {
        words: this.data.saveText,
        name: `descent-${["fit", "cost", "history"][i]}`,
        legend: () => this.find(".legend"),
        redraw: () => this.build(),
      });
    }
    this.name(".back", "back");
    this.name(".forward", "forward");
    this.name(".view", this.solid ? "flat" : "solid");
    Object.assign(this.find("input"), { max: this.steps, ariaLabel: text.iteration });
    this.find("input").title = text.scrub_help;
    const key = (symbol, color, name) =>
      element("span", {}, element("i", { style: `color: ${color}` }, symbol), name);
    const hint = key("", "", this.solid ? text.turn_hint : text.drag_hint);
    hint.dataset.unsaved = "";
    this.find(".classes").replaceChildren(
      ...classNames.map((name, k) => key("●▲"[k], `var(--${k ? "positive" : "negative"})`, name)),
    );
    this.find(".legend").replaceChildren(
      ...paths.map((path) => key("●", path.color, path.name)),
      best ? key("★", "var(--positive)", text.minimum) : "",
      hint,
      square || this.solid ? "" : key("", "", text.unequal),
    );
  }

  name(selector, word) {
    const { text } = this.data;
    const button = this.find(selector);
    if (button.textContent !== text[word]) button.textContent = text[word];
    button.title = text[`${word}_help`];
  }

  draw() {
    const { paths, names, text } = this.data;
    const step = Math.floor(this.time);
    this.drawFit(paths.map((path) => reached(path.points, this.time).at(-1)));
    this.drawCost(this.time);
    this.drawHistory?.(this.time);
    const readings = [`${text.iteration} ${step}`];
    if (paths.length === 1) {
      const [{ points, costs }] = paths;
      readings.push(...names.map((name, k) => `${name} = ${formatNumber(points[step][k], 4)}`));
      readings.push(`J = ${formatNumber(costs[step], 4)}`);
    }
    this.find("output").textContent = readings.join(" · ");
    this.find("input").value = step;
    this.name(".play", this.frame ? "pause" : "play");
    this.root.dataset.step = step;
  }

  seek(time) {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.time = Math.max(0, Math.min(this.steps, Math.floor(time)));
    this.draw();
  }

  play() {
    if (this.time >= this.steps) this.time = 0;
    let last = performance.now();
    const tick = () => {
      const seconds = Math.min(performance.now() - last, 100) / 1000;
      last = performance.now();
      // The first steps are the long ones, so they go slowly and the rest ever faster.
      this.time += seconds * (2 + 0.55 * this.time);
      if (this.time >= this.steps) return this.seek(this.steps);
      this.frame = requestAnimationFrame(tick);
      this.draw();
    };
    tick();
  }

  close() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.resizing.disconnect();
  }
}

export default function mount({ parentElement, data, setStateValue }) {
  parentElement.picture ??= new DescentPicture(parentElement);
  const { picture } = parentElement;
  // The time makes a second click on the same spot count as a change too.
  picture.load(data, (point) => setStateValue("start", { point, time: Date.now() }));
  return () => picture.close();
}
