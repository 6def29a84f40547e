// The enlarged neuron, or the edge's Θ entry, under the pointer or the arrow keys.
import { fill, formatNumber, reusedHeatMap } from "./canvas.js";
import { paintNeuron } from "./diagram.js";

const ENLARGED = 80;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const inScript = (digits) => (number) => String(number).replace(/\d/g, (digit) => digits[digit]);
const raised = inScript("⁰¹²³⁴⁵⁶⁷⁸⁹");
const lowered = inScript("₀₁₂₃₄₅₆₇₈₉");
const thetaName = (layer, row, column) => `Θ⁽${raised(layer)}⁾${lowered(row)},${lowered(column)}`;

export class Inspector {
  constructor(element, diagram, redraw) {
    Object.assign(this, { element, diagram, target: null });
    const aim = (target) => {
      this.target = target;
      redraw();
    };
    const { canvas } = diagram;
    canvas.onpointermove = canvas.onpointerdown = (event) =>
      aim(diagram.find(event.offsetX, event.offsetY));
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && aim(null);
    canvas.onblur = () => aim(null);
    canvas.onkeydown = (event) => {
      if (event.key === "Escape") aim(null);
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      aim(this.neighbour(ARROWS[event.key], event.shiftKey));
    };
  }

  // With Shift, up and down go through the edges into the neuron.
  neighbour([across, down], throughEdges) {
    const { layers } = this.diagram;
    const within = (items, i) => items[Math.max(0, Math.min(i, items.length - 1))];
    if (!this.target) return { to: layers[1][0] };
    const { from, to } = this.target;
    if (throughEdges && to.layer)
      return { from: within(layers[to.layer - 1], from ? from.unit + down : 0), to };
    return { to: within(within(layers, to.layer + across), to.unit + down) };
  }

  draw(frame, look, words) {
    const { from, to } = this.target ?? {};
    const { scene } = frame.grid;
    const exists = (neuron) => neuron.unit < scene.sizes[neuron.layer];
    this.element.hidden = !to || !exists(to) || (from && !exists(from));
    if (this.element.hidden) return;
    const [canvas, caption] = this.element.children;
    const weights = frame.thetas[to.layer - 1]?.[to.unit];
    const entry = (column) =>
      `${thetaName(to.layer, to.unit + 1, column)} = ${formatNumber(weights[column])}`;
    const name = `a⁽${raised(to.layer + 1)}⁾${lowered(to.unit + 1)}`;
    canvas.hidden = Boolean(from);
    if (from) caption.textContent = entry(from.unit + 1);
    else {
      caption.textContent = weights
        ? fill(words.neuron, { name, bias: entry(0) })
        : scene.features[to.unit];
      this.heat = reusedHeatMap(this.heat, ENLARGED, ENLARGED);
      paintNeuron(this.heat, 0, ENLARGED, frame, to, look);
      canvas.getContext("2d").putImageData(this.heat.image, 0, 0);
    }
    const { clientWidth, clientHeight, offsetTop } = this.diagram.canvas;
    const { offsetWidth, offsetHeight } = this.element;
    const gap = this.diagram.size / 2 + 8;
    const left =
      to.x + gap + offsetWidth > clientWidth ? (from ?? to).x - gap - offsetWidth : to.x + gap;
    const top = Math.min(Math.max(to.y - offsetHeight / 2, 0), clientHeight - offsetHeight);
    Object.assign(this.element.style, {
      left: `${Math.max(left, 0)}px`,
      top: `${top + offsetTop}px`,
    });
  }
}
