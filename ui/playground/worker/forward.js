// The engine's forward pass, for drawing. A layer is one Float64Array of points for each unit.

const sigmoid = (z) => 1 / (1 + Math.exp(-z));

// The twins of the engine's tables. A test fails if one lacks a name, or gives another value.
// `bounds` scales a neuron's colours; without it, its largest value does.
export const ACTIVATIONS = {
  sigmoid: { g: sigmoid, bounds: [0, 1] },
  tanh: { g: (z) => 2 * sigmoid(2 * z) - 1, bounds: [-1, 1] }, // twice as fast as Math.tanh
  relu: { g: (z) => Math.max(z, 0) },
  linear: { g: (z) => z },
};
// h of unit k at point i.
export const OUTPUTS = {
  linear: (z, k, i) => z[k][i],
  sigmoid: (z, k, i) => sigmoid(z[k][i]),
  softmax: (z, k, i) => 1 / z.reduce((sum, other) => sum + Math.exp(other[i] - z[k][i]), 0),
  sigmoid_squared: (z, k, i) => sigmoid(z[k][i]),
};

export const newLayer = (units, points) =>
  Array.from({ length: units }, () => new Float64Array(points));

// Feature j of one example, whose inputs are given relative to scene.centre.
export function feature(scene, j, row) {
  const raw = (column) => row[column] + scene.centre[column];
  const value =
    j < scene.terms.length
      ? scene.terms[j].reduce((product, column) => product * raw(column), 1)
      : Math.sin(raw(scene.sines[j - scene.terms.length]));
  return (value - scene.mean[j]) / scene.scale[j];
}

// Fills layers[1…] from layers[0]. The last gets z, not h.
export function forward(thetas, activation, layers) {
  const { g } = ACTIVATIONS[activation];
  for (let l = 0; l < thetas.length; l++) {
    for (let unit = 0; unit < thetas[l].length; unit++) {
      const z = layers[l + 1][unit];
      weigh(thetas[l][unit], layers[l], z);
      if (l < thetas.length - 1) activate(g, z);
    }
  }
}

function weigh(weights, inputs, z) {
  z.fill(weights[0]);
  let j = 0;
  // Four inputs at a time, because reading and writing z costs more than the arithmetic.
  for (; j + 4 <= inputs.length; j += 4) {
    const [a, b, c, d] = [inputs[j], inputs[j + 1], inputs[j + 2], inputs[j + 3]];
    const [p, q, r, s] = [weights[j + 1], weights[j + 2], weights[j + 3], weights[j + 4]];
    for (let i = 0; i < z.length; i++) z[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i];
  }
  for (; j < inputs.length; j++) {
    const [a, p] = [inputs[j], weights[j + 1]];
    for (let i = 0; i < z.length; i++) z[i] += p * a[i];
  }
}

function activate(g, z) {
  for (let i = 0; i < z.length; i++) z[i] = g(z[i]);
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
