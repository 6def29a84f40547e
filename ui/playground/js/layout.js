// Where the diagram's neurons and edges lie. The worker paints them there, and the page finds them.

const MAX_SHOWN = 16;
const PIXELS_PER_UNIT = 30; // of a weight that is dragged

// Where each layer's centre lies, for the buttons above it as well.
export function layerPositions(scene, width, scale = 1) {
  // Chinese is twice as wide.
  const span = (name) => 7 * scale * name.replace(/[\u2e80-\uffef]/g, "xx").length;
  const margin = (names) =>
    32 +
    Math.min(Math.max(...names.slice(0, MAX_SHOWN).map(span)), width * (width < 450 ? 0.13 : 0.2));
  const left = margin(scene.features);
  const right = width - (scene.sizes.at(-1) > 1 ? margin(scene.classes) : 26);
  return scene.sizes.map((_, l) => left + ((right - left) * l) / (scene.sizes.length - 1));
}

export class Layout {
  constructor(scene, width, height, _reach, scale = 1) {
    const xs = layerPositions(scene, width, scale);
    const room = Math.max(3, Math.min(MAX_SHOWN, Math.floor(height / (15 * scale))));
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

  ends({ from, to }) {
    return [from.x + this.size / 2, from.y, to.x - this.size / 2, to.y];
  }

  dragged(start, up) {
    return start + up / PIXELS_PER_UNIT;
  }

  // With Shift, up and down go through the edges into the neuron.
  neighbour(target, [across, down], throughEdges) {
    const { layers } = this;
    const within = (items, i) => items[Math.max(0, Math.min(i, items.length - 1))];
    if (!target) return { to: layers[1][0] };
    const { from, to } = target;
    if (throughEdges && to.layer)
      return { from: within(layers[to.layer - 1], from ? from.unit + down : 0), to };
    return { to: within(within(layers, to.layer + across), to.unit + down) };
  }

  // Where there is room to the left of a target and to its right, and its height.
  around({ from, to }) {
    const gap = this.size / 2 + 8;
    const { x, y } = this.layers[to.layer][to.unit] ?? this.layers[to.layer].at(-1);
    return [(from ? this.layers[from.layer][0].x : x) - gap, x + gap, y];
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
