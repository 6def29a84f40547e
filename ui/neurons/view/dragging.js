// Things to take hold of, by mouse, finger or arrow keys.
import { element } from "../../web/dom.js";

const SLACK = 4; // pixels that a tap may wander
const PIXELS_A_STEP = 3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// `grab` is called on a press, and returns what follows the pointer's offset from there.
export function onDrag(view, node, grab) {
  let hasMoved = false;
  node.onpointerdown = (press) => {
    hasMoved = false;
    const follow = press.isPrimary && !press.button && grab(press);
    if (!follow) return;
    node.setPointerCapture(press.pointerId);
    node.onpointermove = (event) => {
      const offset = [event.clientX - press.clientX, event.clientY - press.clientY];
      // The browser may yet take a finger's first moves for the start of a scroll.
      const mayScroll = event.pointerType === "touch" && node.matches(".scrolls");
      hasMoved ||= (mayScroll ? Math.abs(offset[0]) : Math.hypot(...offset)) > SLACK;
      if (!hasMoved) return;
      view.isDragging = true;
      follow(offset);
    };
    node.onlostpointercapture = () => {
      node.onpointermove = null;
      view.isDragging = false;
      view.report();
    };
  };
  node.onclick = () => !hasMoved; // false cancels the click that ends a drag
}

// `nudge` gets the arrow's direction, with y upward.
export function onArrows(node, nudge) {
  node.onkeydown = (event) => {
    if (!ARROWS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    nudge(...ARROWS[event.key]);
  };
}

function placeAt(node, [x, y]) {
  Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
}

// A clear target over something that is painted on `canvas`. `move` gets the canvas's pixels.
export class Handle {
  constructor(view, canvas, { grab, move, nudge, role = "application" }) {
    this.node = element("span", { className: "handle", role, tabIndex: 0 });
    canvas.parentElement.append(this.node);
    onArrows(this.node, nudge);
    onDrag(view, this.node, () => {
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
    input.ariaLabel = name;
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
    onDrag(view, this.label, () => {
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
