// The network: a heat map in each neuron, and edges drawn by sign and size.
import { begin, label, reusedHeatMap } from "../../web/plot.js";
import { ACTIVATIONS, hypothesis } from "./forward.js";
import { imageSide, largest, pixelInput } from "./gallery.js";
import { signedTarget } from "./picture.js";

const TILE = 20; // pixels across a neuron's heat map
const MAX_SHOWN = 16;

// Where each layer's centre lies, for the buttons above it as well.
export function layerPositions(scene, width) {
  const span = (name) => 7 * name.replace(/[\u2e80-\uffef]/g, "xx").length; // Chinese is twice as wide
  const margin = (names) =>
    32 +
    Math.min(Math.max(...names.slice(0, MAX_SHOWN).map(span)), width * (width < 450 ? 0.13 : 0.2));
  const left = margin(scene.features);
  const right = width - (scene.sizes.at(-1) > 1 ? margin(scene.classes) : 26);
  return scene.sizes.map((_, l) => left + ((right - left) * l) / (scene.sizes.length - 1));
}

// A function from a place on the grid to a neuron's value, scaled to run from −1 to 1.
function neuronValues(grid, layer, unit) {
  const { scene } = grid;
  if (layer === 0) {
    const values = grid.layers[0][grid.varying.indexOf(unit)];
    const top = values && largest(values);
    return (i) => (values ? values[i] / top : 0);
  }
  if (layer === grid.layers.length - 1) {
    const h = (i) => hypothesis(scene, grid.z, unit, i);
    return scene.classes.length ? (i) => 2 * h(i) - 1 : (i) => signedTarget(scene, h(i));
  }
  const a = grid.layers[layer][unit];
  const { bounds } = ACTIVATIONS[scene.activation];
  const top = bounds ? bounds[1] : Math.max(largest(a), 0.1);
  const bottom = bounds ? bounds[0] : -top;
  return (i) => (2 * a[i] - top - bottom) / (top - bottom);
}

// Paints a neuron into `heat`, `side` pixels across, from pixel `start`.
export function paintNeuron(heat, start, side, { grid, thetas }, { layer, unit }, look) {
  let [width, height, value] = [grid.width, grid.height, neuronValues(grid, layer, unit)];
  if (grid.scene.imageOrder && layer === 1) {
    const weights = thetas[0][unit].subarray(1);
    const top = largest(weights);
    width = height = imageSide(grid.scene);
    value = (place) => (1.4 * weights[pixelInput(grid.scene, place)]) / top;
  }
  for (let row = 0; row < side; row++) {
    const first = Math.floor(((row + 0.5) * height) / side) * width;
    for (let column = 0; column < side; column++) {
      const place = first + Math.floor(((column + 0.5) * width) / side);
      heat.setSigned(start + row * side + column, look, value(place), 0.9);
    }
  }
}

export class Diagram {
  constructor(canvas) {
    this.canvas = canvas;
    this.neurons = [];
    this.edges = [];
  }

  arrange(scene, width, height) {
    const xs = layerPositions(scene, width);
    const room = Math.max(3, Math.min(MAX_SHOWN, Math.floor(height / 15)));
    const tallest = Math.min(Math.max(...scene.sizes), room);
    const pitch = Math.min(58, height / tallest);
    this.size = Math.min(pitch * 0.88, (xs[1] - xs[0]) * 0.55);
    this.layers = scene.sizes.map((units, layer) => {
      const shown = units > room ? room - 1 : units;
      const top = (height - pitch * (Math.min(units, room) - 1)) / 2;
      return Array.from({ length: shown }, (_, unit) => ({
        layer,
        unit,
        x: xs[layer],
        y: top + unit * pitch,
      }));
    });
    this.pitch = pitch;
    this.neurons = this.layers.flat();
    this.edges = this.neurons.flatMap((to) =>
      (this.layers[to.layer - 1] ?? []).map((from) => ({ from, to })),
    );
  }

  draw(frame, highlighted, look) {
    const { ctx, width, height } = begin(this.canvas, look);
    const { scene } = frame.grid;
    this.arrange(scene, width, height);
    this.drawEdges(ctx, frame.thetas, highlighted, look);
    this.heat = reusedHeatMap(this.heat, TILE, TILE * this.neurons.length);
    for (const [n, neuron] of this.neurons.entries()) {
      paintNeuron(this.heat, n * TILE * TILE, TILE, frame, neuron, look);
    }
    const bitmap = this.heat.finish();
    const { size } = this;
    Object.assign(ctx, { strokeStyle: look.neutral, lineWidth: 1 });
    for (const [n, { x, y }] of this.neurons.entries()) {
      const square = [x - size / 2, y - size / 2, size, size];
      ctx.drawImage(bitmap, 0.5, n * TILE + 0.5, TILE - 1, TILE - 1, ...square);
      ctx.strokeRect(...square);
    }
    for (const { unit, x, y } of this.layers[0]) {
      label(ctx, scene.features[unit], x - size / 2 - 4, y, look.text, "right", x - size / 2 - 4);
    }
    for (const { unit, x, y } of scene.sizes.at(-1) > 1 ? this.layers.at(-1) : []) {
      const left = x + size / 2 + 4;
      label(ctx, scene.classes[unit], left, y, look.text, "left", width - left);
    }
    for (const [l, neurons] of this.layers.entries()) {
      const hidden = scene.sizes[l] - neurons.length;
      if (hidden) label(ctx, `+${hidden}`, neurons[0].x, neurons.at(-1).y + this.pitch, look.text);
    }
  }

  ends({ from, to }) {
    return [from.x + this.size / 2, from.y, to.x - this.size / 2, to.y];
  }

  drawEdges(ctx, thetas, highlighted, look) {
    const crowding = Math.min(1, (90 / this.edges.length) ** 0.4);
    for (const edge of this.edges) {
      const weight = thetas[edge.from.layer][edge.to.unit][edge.from.unit + 1];
      const level = Math.tanh(Math.abs(weight) / 2);
      const isLit =
        highlighted &&
        (highlighted.from ? sameNeuron(edge.from, highlighted.from) : true) &&
        sameNeuron(edge.to, highlighted.to);
      const [x1, y1, x2, y2] = this.ends(edge);
      ctx.beginPath();
      ctx.moveTo(x1, y1);
      ctx.lineTo(x2, y2);
      ctx.strokeStyle = weight ? look.classes[weight < 0 ? 0 : 1] : look.neutral;
      ctx.lineWidth = 0.4 + 3.4 * level * (isLit ? 1.3 : crowding);
      ctx.globalAlpha = isLit ? 1 : (0.2 + 0.65 * level) * (highlighted ? 0.35 : 1);
      ctx.stroke();
    }
    ctx.globalAlpha = 1;
  }

  // The neuron ({to}) or edge ({from, to}) under a point.
  find(x, y) {
    const reach = this.size / 2 + 1;
    const to = this.neurons.find(
      (neuron) => Math.abs(neuron.x - x) <= reach && Math.abs(neuron.y - y) <= reach,
    );
    if (to) return { to };
    let [nearest, best] = [null, 6];
    for (const edge of this.edges) {
      const [x1, y1, x2, y2] = this.ends(edge);
      const distance =
        Math.abs((y2 - y1) * (x - x1) - (x2 - x1) * (y - y1)) / Math.hypot(x2 - x1, y2 - y1);
      if (x >= x1 && x <= x2 && distance < best) [nearest, best] = [edge, distance];
    }
    return nearest;
  }
}

const sameNeuron = (a, b) => a.layer === b.layer && a.unit === b.unit;
