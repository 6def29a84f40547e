// What every component that draws has in common: mounting, the theme, and following its size.
import { element } from "./dom.js";
import { readLook } from "./plot.js";

// A subclass gives `receive(before)`, which is called with the old data once `this.data` is the
// new, and `draw()`. `this.send(name, value)` sets the component's state in Python.
export class Picture {
  resizing = new ResizeObserver(() => this.redraw());

  // `name` is the root's class and test id. Without `markup`, the root is in the component's HTML.
  constructor(parent, name, markup) {
    if (markup) parent.append(element("div", { className: name, innerHTML: markup }));
    this.root = parent.querySelector(`.${name}`);
    this.root.dataset.testid = name;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  load(data, send) {
    const before = this.data;
    Object.assign(this, { data, send });
    this.receive(before);
    this.redraw();
    for (const canvas of this.root.querySelectorAll("canvas")) this.resizing.observe(canvas);
  }

  redraw() {
    if (this.root.clientWidth < 100) return; // hidden, removed, or not laid out yet
    this.look = readLook(this.root);
    this.root.classList.toggle("presenting", this.look.isPresenting);
    this.draw();
  }

  close() {
    this.resizing.disconnect();
    this.playhead?.stop();
  }
}

// The function that Streamlit calls with each rerun's data. The picture is made only once.
export const mounter =
  (make) =>
  ({ parentElement, data, setStateValue }) => {
    parentElement.shown ??= make(parentElement, data);
    parentElement.shown.load(data, setStateValue);
    return () => parentElement.shown.close();
  };
