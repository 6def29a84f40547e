// What both the page and the worker read from a scene, which scene.py describes.
import { extent } from "../../web/plot.js";

// With more than two inputs no picture can show them all, so real examples are shown as well.
export const isWide = (scene) => scene.inputs.length > 2;

export const hasImages = (scene) => isWide(scene) && Boolean(scene.imageOrder);

// Those examples are the cross-validation rows, or else the training rows.
export const examplesPart = (scene) => (scene.validation.y.length ? "validation" : "train");

export function targetRange(scene) {
  scene.targetRange ??=
    scene.paper?.targetRange ?? extent([...scene.train.y, ...scene.validation.y]);
  return scene.targetRange;
}

// From a frame's sparse cells: a row for each actual class, and a column for each predicted one.
export function confusionRows({ classes }, cells) {
  const counts = Array(classes.length ** 2).fill(0);
  for (let i = 0; i < cells?.length; i += 2) counts[cells[i]] = cells[i + 1];
  return classes.map((_, k) => counts.slice(k * classes.length, (k + 1) * classes.length));
}

export const imageSide = (scene) => Math.round(Math.sqrt(scene.inputs.length));

// Which input is the pixel at this place, counted row by row.
export function pixelInput(scene, place) {
  const side = imageSide(scene);
  return scene.imageOrder === "F" ? (place % side) * side + Math.floor(place / side) : place;
}

export const rowOf = (scene, part, i) =>
  part.X.subarray(i * scene.inputs.length, (i + 1) * scene.inputs.length);

// `unitsOff` lists the layer and row of Θ of each, as in "1,3 2,1".
export const isOff = (unitsOff, { layer, unit }) =>
  unitsOff.split(" ").includes(`${layer},${unit + 1}`);
