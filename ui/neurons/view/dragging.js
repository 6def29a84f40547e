// Things to take hold of, by mouse, finger or arrow keys.
import { element } from "../../web/dom.js";
import { onArrows, onDrag } from "../../web/gestures.js";

const PIXELS_A_STEP = 3;

// `grab` is called on a press, and returns a function that follows the pointer's offset from there.
// The server is told when the drag ends.
function onDragInView(view, node, grab) {
  const end = () => {
    view.isDragging = false;
    view.report();
  };
  onDrag(node, () => {
    const follow = grab();
    const move = (_, offset) => {
      view.isDragging = true;
      follow(offset);
    };
    return { move, release: end, cancel: end };
  });
}

function placeAt(node, [x, y]) {
  Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
}

// An invisible target over something that is painted on `canvas`. `move` gets the canvas's pixels.
export class Handle {
  constructor(view, canvas, { grab, move, nudge, role = "application" }) {
    this.node = element("span", { className: "handle", role, tabIndex: 0 });
    canvas.parentElement.append(this.node);
    onArrows(this.node, nudge);
    onDragInView(view, this.node, () => {
      const [x, y] = this.at;
      grab?.();
      return ([dx, dy]) => move([x + dx, y + dy]);
    });
  }

  show(at, name, help, aria = {}) {
    this.at = at;
    placeAt(this.node, at);
    Object.assign(this.node, { ariaLabel: name, title: help, ...aria });
  }
}

// A number on an edge: drag it sideways, or tap it and type.
export class WeightField {
  constructor(view, canvas, name, step, set) {
    const { heaviest } = view.data;
    const input = element("input", { type: "number", step, min: -heaviest, max: heaviest });
    input.ariaLabel = this.name = name;
    this.input = input;
    this.label = element("label", { className: "weight scrolls" }, input);
    this.label.dataset.unsaved = "";
    canvas.parentElement.append(this.label);
    input.onfocus = () => input.select();
    input.oninput = () => {
      this.isTyping = true;
      if (Number.isNaN(input.valueAsNumber)) return; // half typed, such as "-"
      this.value = view.weight(input.valueAsNumber);
      set(this.value);
    };
    input.onchange = input.onblur = () => {
      this.isTyping = false;
      input.value = this.value;
    };
    input.addEventListener("keyup", ({ key }) => key === "Enter" && input.select());
    onDragInView(view, this.label, () => {
      const from = this.value;
      return ([dx]) => set(view.weight(from + (step * dx) / PIXELS_A_STEP, step));
    });
  }

  show(at, value, help) {
    const isBeingTyped = this.isTyping && value === this.value;
    if (!isBeingTyped && this.input.valueAsNumber !== value) this.input.value = value;
    this.value = value;
    placeAt(this.label, at);
    this.label.title = help;
    this.label.dataset.sign = Math.sign(value);
  }
}
