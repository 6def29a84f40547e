// The enlarged neuron, or the edge's Θ entry, under the pointer or the arrow keys.
import { element } from "../../web/plot.js";
import { formatNumber } from "../../web/text.js";
import { roll } from "./scene.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// A symbol with its layer above and its indices below, as in Θ⁽¹⁾₂,₁.
const symbol = (letter, layer, ...indices) => [
  letter,
  element("sup", {}, `(${layer})`),
  element("sub", {}, indices.join(",")),
];

export class Inspector {
  // `layout` gives that of the diagram on screen.
  constructor(popup, canvas, layout) {
    Object.assign(this, { popup, canvas, layout, target: null });
    const aim = (target) => {
      if (target?.to !== this.target?.to || target?.from !== this.target?.from)
        this.target = target;
    };
    canvas.onpointermove = canvas.onpointerdown = (event) =>
      aim(layout().find(event.offsetX, event.offsetY));
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && aim(null);
    canvas.onblur = canvas.onpointercancel = () => aim(null);
    canvas.onkeydown = (event) => {
      if (event.key === "Escape") aim(null);
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      aim(this.neighbour(ARROWS[event.key], event.shiftKey));
    };
  }

  // With Shift, up and down go through the edges into the neuron.
  neighbour([across, down], throughEdges) {
    const { layers } = this.layout();
    const within = (items, i) => items[Math.max(0, Math.min(i, items.length - 1))];
    if (!this.target) return { to: layers[1][0] };
    const { from, to } = this.target;
    if (throughEdges && to.layer)
      return { from: within(layers[to.layer - 1], from ? from.unit + down : 0), to };
    return { to: within(within(layers, to.layer + across), to.unit + down) };
  }

  show(target, scene, theta, words) {
    const { from, to } = target ?? {};
    const exists = (neuron) => neuron.unit < scene.sizes[neuron.layer];
    this.popup.hidden = !to || !exists(to) || (from && !exists(from));
    if (this.popup.hidden) return;
    const [canvas, caption] = this.popup.children;
    const weights = roll(scene.sizes, theta)[to.layer - 1]?.[to.unit];
    const entry = (column) => [
      ...symbol("Θ", to.layer, to.unit + 1, column),
      ` = ${formatNumber(weights[column])}`,
    ];
    canvas.hidden = Boolean(from);
    if (from) caption.replaceChildren(...entry(from.unit + 1));
    else {
      const name = symbol("a", to.layer + 1, to.unit + 1);
      const about = weights
        ? [` · ${words.bias} `, ...entry(0)]
        : [` = ${scene.features[to.unit]}`];
      caption.replaceChildren(...name, ...about);
    }
    const { clientWidth, clientHeight, offsetTop } = this.canvas;
    const { offsetWidth, offsetHeight } = this.popup;
    const gap = this.layout().size / 2 + 8;
    const left =
      to.x + gap + offsetWidth > clientWidth ? (from ?? to).x - gap - offsetWidth : to.x + gap;
    const top = Math.min(Math.max(to.y - offsetHeight / 2, 0), clientHeight - offsetHeight);
    Object.assign(this.popup.style, {
      left: `${Math.max(left, 0)}px`,
      top: `${top + offsetTop}px`,
    });
  }
}
