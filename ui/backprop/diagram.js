// Draws what diagram.py describes: the network at one step. A click on an edge chooses its weight.

import { Diagram } from "../web/diagram.js";
import { translate } from "../web/dom.js";
import { pixelIn } from "../web/gestures.js";
import { mounter, Picture } from "../web/picture.js";
import { begin, haloedLabel, label } from "../web/plot.js";
import { offerSave } from "../web/save.js";

const FLOW_MS = 1800; // for which dashes run along the edges of a new step
const MARKUP = `<figure data-testid="picture">
  <canvas role="img" data-label="name"></canvas>
  <div class="legend">
    <span><i style="background: var(--positive)"></i><span data-text="positive"></span></span>
    <span><i style="background: var(--negative)"></i><span data-text="negative"></span></span>
    <span data-text="size"></span>
  </div>
</figure>`;

class StepDiagram extends Picture {
  constructor(parent) {
    super(parent, "network", MARKUP);
    this.canvas = this.find("canvas");
    this.canvas.onpointermove = (event) => this.hover(this.edgeAt(event));
    this.canvas.onpointerleave = () => this.hover(null);
    this.canvas.onclick = (event) => {
      const edge = this.edgeAt(event);
      // The time makes a second click on the same edge count as a change too.
      if (edge) this.send("pick", { value: edge.index, time: Date.now() });
    };
  }

  receive() {
    const { data, root } = this;
    this.diagram = new Diagram(data.layers);
    for (const [k, edge] of this.diagram.edges.entries()) Object.assign(edge, data.edges[k]);
    this.canvas.style.aspectRatio = data.size.join(" / ");
    root.dataset.step = data.step;
    translate(root, data.words);
    const offer = { words: data.saveText, name: "network", redraw: () => this.redraw() };
    offerSave(this.find("figure"), offer);
    this.flow = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : data.flow;
    this.shownAt = performance.now();
  }

  edgeAt(event) {
    const [x, y] = pixelIn(this.canvas, event).map((at, k) => (at - this.corner[k]) / this.zoom);
    const found = this.diagram.find(x, y);
    return found?.from ? found : null;
  }

  hover(edge) {
    if (edge === this.hovered) return;
    this.hovered = edge;
    this.canvas.title = edge?.title ?? "";
    this.canvas.style.cursor = edge ? "pointer" : "";
    this.redraw();
  }

  // The drawing has a size of its own, and is scaled to fit in the middle of the canvas.
  draw() {
    const { look, data } = this;
    const { ctx, width, height } = begin(this.canvas, look);
    this.zoom = Math.min(width / data.size[0], height / data.size[1]);
    this.corner = [width, height].map((room, k) => (room - this.zoom * data.size[k]) / 2);
    ctx.transform(this.zoom, 0, 0, this.zoom, ...this.corner);
    // On a projector, the smallest type must still come out as large as the page's.
    const setType = (size) => (ctx.font = `${Math.max(size, 0.61 * look.type)}px ${look.font}`);
    this.drawEdges(ctx);
    setType(12);
    for (const edge of this.diagram.edges.filter((edge) => edge.label))
      haloedLabel(ctx, look, edge.label, ...this.diagram.along(edge, edge.labelAt), 7);
    for (const unit of this.diagram.neurons) {
      setType(unit.text.length > 5 ? 11.5 : 13);
      this.drawUnit(ctx, unit);
    }
    for (const { text, x, y, size } of data.notes) {
      setType(size);
      label(ctx, text, x, y, look.text);
    }
  }

  drawEdges(ctx) {
    const { look, diagram, flow } = this;
    const elapsed = Math.min(performance.now() - this.shownAt, FLOW_MS);
    const isFlowing = flow && elapsed < FLOW_MS;
    ctx.lineDashOffset = (-48 * flow * elapsed) / FLOW_MS;
    for (const edge of diagram.edges) {
      const { weight, isLit } = edge;
      if (edge.isChosen || edge === this.hovered)
        diagram.drawEdge(ctx, look, edge, { weight: 0, width: 11, opacity: 0.27 });
      const style = { weight, width: 1 + 3.5 * Math.abs(weight), opacity: isLit ? 1 : 0.3 };
      // The dashes go once they stop, or they would read as minus signs.
      ctx.setLineDash(isLit && isFlowing ? [12, 4] : []);
      diagram.drawEdge(ctx, look, edge, style);
      ctx.setLineDash([]);
    }
    cancelAnimationFrame(this.frame);
    if (isFlowing) this.frame = requestAnimationFrame(() => this.redraw());
  }

  drawUnit(ctx, unit) {
    const { look } = this;
    const color = unit.isError ? look.validation : look.primary;
    const style = unit.isLit
      ? { fill: [look.background, `${color}33`], stroke: color, width: 3 }
      : { fill: look.panel, stroke: unit.isError ? color : look.neutral };
    ctx.setLineDash(unit.isBias ? [3, 3] : []);
    this.diagram.drawUnit(ctx, look, unit, unit.text, style);
    ctx.setLineDash([]);
  }
}

export default mounter((parent) => new StepDiagram(parent));
