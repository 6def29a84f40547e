// What the tabs share: their figures, and keeping the controls they hold in step with the server.
import { element, setText, translate } from "../../web/dom.js";
import { clamp } from "../../web/geometry.js";
import { readLook } from "../../web/plot.js";
import { offerSave } from "../../web/save.js";
import { fill } from "../../web/text.js";

const QUIET = 250; // ms after the last key, before the server is told

export const figure = (name, { main = false, below = "" } = {}) => `
  <figure class="${name}">
    <figcaption data-text="${name}"></figcaption>
    <div class="picture" ${main ? 'data-testid="picture"' : ""}><canvas role="img"></canvas></div>
    ${below}
  </figure>`;

export const CLASS_KEY = `<span><i class="class-0">●</i> y = 0</span>
  <span><i class="class-1">▲</i> y = 1</span>`;

// A subclass gives `arrange`, for new data, and `draw`, for a new value of what it holds.
export class View {
  sent = 0;

  constructor(parent, name, markup) {
    this.root = parent.appendChild(element("div", { className: name, innerHTML: markup }));
    this.root.dataset.testid = name;
    this.root.addEventListener("focusout", () => this.report());
    this.resizing = new ResizeObserver(() => this.redraw());
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  load(data, send) {
    const isNew = data.subject !== this.data?.subject;
    Object.assign(this, { data, send, words: data.words });
    if (isNew) this.isUnsent = false;
    // The answer to an earlier edit must not take back a later one.
    if (isNew || data.received >= this.sent) this.isUnanswered = false;
    if (!this.isUnsent && !this.isUnanswered) this.held = data.held;
    this.arrange(isNew);
    translate(this.root, data.words);
    for (const canvas of this.root.querySelectorAll("canvas")) {
      const whole = canvas.closest("figure");
      canvas.ariaLabel = whole.firstElementChild.textContent;
      const name = `${data.view}-${whole.className}`;
      offerSave(whole, { words: data.save, name, redraw: () => this.redraw() });
      this.resizing.observe(canvas);
    }
    this.redraw();
  }

  redraw() {
    this.look = readLook(this.root);
    this.root.classList.toggle("presenting", this.look.isPresenting);
    if (this.find("canvas").clientWidth < 100) return; // hidden, or not laid out yet
    this.em = Number.parseFloat(getComputedStyle(this.root).fontSize);
    this.draw();
  }

  // Unless a lesson is waiting for the student's own answer.
  say(sentences, values) {
    const text = fill(sentences.join(this.words.gap), values);
    setText(this.find(".notice"), this.data.withholds ? "" : text);
  }

  // Shows at once. The server hears of it when the hand has come to rest.
  set(values) {
    this.held = { ...this.held, ...values };
    this.isUnsent = true;
    this.redraw();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.report(), QUIET);
  }

  // Not part way through a drag, or while an animation has a `frame` on its way.
  report() {
    if (!this.isUnsent || this.isDragging || this.frame) return;
    this.isUnsent = false;
    this.isUnanswered = true;
    this.sent = Math.max(Date.now(), this.sent + 1);
    this.send({ held: this.held, subject: this.data.subject, time: this.sent });
  }

  // A weight as it is kept: within its limits, and a multiple of `step`.
  weight(value, step = 0.01) {
    return snapped(value, step, this.data.heaviest);
  }

  close() {
    clearTimeout(this.timer);
    this.resizing.disconnect();
  }
}

export const snapped = (value, step, limit) =>
  clamp(Number((Math.round(value / step) * step).toFixed(2)), -limit, limit);
