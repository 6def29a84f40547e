// What both the page and the worker read from a scene, which scene.py describes.
import { extent } from "../../web/plot.js";

// No picture can show all the inputs, so the model is also shown on real examples.
export const isWide = (scene) => scene.inputs.length > 2;

export const hasImages = (scene) => isWide(scene) && Boolean(scene.imageOrder);

// Those examples are the cross-validation rows, or else the training rows.
export const examplesPart = (scene) => (scene.validation.y.length ? "validation" : "train");

export function targetRange(scene) {
  scene.targetRange ??= extent([...scene.train.y, ...scene.validation.y]);
  return scene.targetRange;
}

// The Θ matrices, as lists of rows with the bias first.
export function roll(sizes, theta) {
  let end = 0;
  return sizes.slice(1).map((units, layer) =>
    Array.from({ length: units }, () => {
      end += sizes[layer] + 1;
      return theta.subarray(end - sizes[layer] - 1, end);
    }),
  );
}

// From a frame's sparse cells: a row for each actual class, and a column for each predicted one.
export function confusionRows({ classes }, cells) {
  const counts = Array(classes.length ** 2).fill(0);
  for (let i = 0; i < cells?.length; i += 2) counts[cells[i]] = cells[i + 1];
  return classes.map((_, k) => counts.slice(k * classes.length, (k + 1) * classes.length));
}
