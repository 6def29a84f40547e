// One sheet for each canvas of the page. A sheet is painted again only when what it shows changes.

import { roll } from "../../web/forward.js";
import { hasBars } from "../js/bars.js";
import { remembering } from "../js/remembering.js";
import { hasImages, isWide } from "../js/scene.js";
import { drawBars } from "./bars.js";
import { drawCosts } from "./costs.js";
import { drawDiagram, drawNeuron } from "./diagram.js";
import { drawGallery } from "./gallery.js";
import { drawConfusion, drawPredictions } from "./mistakes.js";
import { drawPoints, drawSurface } from "./picture.js";
import { Examples, Grid, gridSide, TILE } from "./probes.js";
import { drawReading } from "./reading.js";

const newGrid = (scene, axes, side) => new Grid(scene, axes, side);

// A run's network, evaluated where it is needed, and no more than once for each frame.
class Network {
  grids = [remembering(newGrid), remembering(newGrid)]; // coarse and fine
  examples = remembering((scene) => new Examples(scene));
  evaluateGrid = remembering(Network.evaluate);
  evaluateExamples = remembering(Network.evaluate);

  static evaluate(probe, theta) {
    const thetas = roll(probe.scene.sizes, theta);
    probe.evaluate(thetas);
    return { probe, thetas };
  }

  onGrid(scene, axes, theta, fine, side = gridSide(scene, fine)) {
    return this.evaluateGrid(this.grids[Number(fine)](scene, axes, side), theta);
  }

  onExamples(scene, theta) {
    return this.evaluateExamples(this.examples(scene), theta);
  }
}

const [current, pinned] = [new Network(), new Network()];

// For each sheet in view, what draws it and from what. Nothing, if the run has no such picture.
function contents(subject) {
  const { scene, axes, theta, pinnedScene, pinnedAxes, pinnedTheta, fine, target } = subject;
  // With no picture beside it, the grid is only for the neurons' tiles.
  const side = fine || subject.sizes.surface[0] ? undefined : TILE;
  const onGrid = () => current.onGrid(scene, axes, theta, fine, side);
  const onExamples = () => current.onExamples(scene, theta);
  return {
    surface: () => [drawSurface, onGrid()],
    points: () => [drawPoints, scene, axes],
    pinnedSurface: () =>
      pinnedScene && [drawSurface, pinned.onGrid(pinnedScene, pinnedAxes, pinnedTheta, fine)],
    pinnedPoints: () => pinnedScene && [drawPoints, pinnedScene, pinnedAxes],
    diagram: () =>
      hasBars(scene)
        ? [drawBars, scene, theta, subject.reach, target]
        : [drawDiagram, onGrid(), target, subject.unitsOff],
    reading: () =>
      hasImages(scene) && subject.sample && [drawReading, scene, theta, subject.sample],
    neuron: () =>
      target?.to.unit < scene.sizes[target?.to.layer] && [drawNeuron, onGrid(), target.to],
    gallery: () => hasImages(scene) && [drawGallery, onExamples()],
    mistakes: () =>
      isWide(scene) &&
      (scene.classes.length
        ? [drawConfusion, scene, subject.confusion]
        : [drawPredictions, onExamples()]),
    costs: () => [drawCosts, subject.curves],
  };
}

const sheets = new Map();

class Sheet {
  canvas = new OffscreenCanvas(1, 1);

  // Whether it has been painted anew. With no `draw`, it is wiped.
  update(clientWidth, clientHeight, pixelRatio, savingRatio, look, words, draw, ...shown) {
    const inputs = [
      clientWidth,
      clientHeight,
      pixelRatio,
      savingRatio,
      look,
      words,
      draw,
      ...shown,
    ];
    if (inputs.every((input, i) => input === this.inputs?.[i])) return false;
    this.inputs = inputs;
    Object.assign(this.canvas, { clientWidth, clientHeight, pixelRatio, savingRatio });
    if (draw) this.note = draw(this.canvas, ...shown, look, words);
    else this.canvas.getContext("2d").reset();
    return true;
  }
}

// Paints those of the named sheets whose contents have changed, and gives each with its name.
export function* paintSheets(subject, names = Object.keys(subject.sizes)) {
  const { sizes, pixelRatio, savingRatio, look, words } = subject;
  for (const [name, content] of Object.entries(contents(subject))) {
    if (!names.includes(name)) continue;
    if (!sheets.has(name)) sheets.set(name, new Sheet());
    const sheet = sheets.get(name);
    // The enlarged neuron has a size of its own, and is painted before its pop-up opens.
    const isInView = sizes[name].every(Boolean) || name === "neuron";
    const shown = (isInView && content()) || [null];
    if (sheet.update(...sizes[name], pixelRatio, savingRatio, look, words, ...shown))
      yield [name, sheet];
  }
}
