// From a scene's inputs to its features, and from the last layer's z to its predictions.
import { OUTPUTS, sigmoid } from "../../web/forward.js";

// Feature j of one example, whose inputs are given relative to scene.centre.
export function feature(scene, j, row) {
  const raw = (column) => row[column] + scene.centre[column];
  const value =
    j < scene.terms.length
      ? scene.terms[j].reduce((product, column) => product * raw(column), 1)
      : Math.sin(raw(scene.sines[j - scene.terms.length]));
  return (value - scene.mean[j]) / scene.scale[j];
}

// h of one output unit at point i, in the user's units.
export const hypothesis = (scene, z, unit, i) =>
  OUTPUTS[scene.output](z, unit, i) * scene.targetScale + scene.targetMean;

// What the classes are ranked by. A single unit speaks for class 1, which must reach the cut.
export const classScore = ({ cut }, z, k, i) => (z.length === 1 ? k * z[0][i] : z[k][i]) - k * cut;

export function predictedClass(scene, z, i) {
  if (z.length === 1) return z[0][i] >= scene.cut ? 1 : 0;
  let best = 0;
  for (let k = 1; k < z.length; k++)
    if (classScore(scene, z, k, i) > classScore(scene, z, best, i)) best = k;
  return best;
}

export const probability = (scene, z, k, i) =>
  z.length === 1 ? sigmoid(k ? z[0][i] : -z[0][i]) : hypothesis(scene, z, k, i);
