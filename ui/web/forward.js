// The engine's forward pass, for drawing. A layer is one Float64Array of points for each unit.

export const sigmoid = (z) => 1 / (1 + Math.exp(-z));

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

// From the unrolled θ, a typed array, to the Θ matrices: lists of rows, each with its bias first.
// The rows share θ's memory, so changing one changes θ.
export function roll(sizes, theta) {
  let end = 0;
  return sizes.slice(1).map((units, layer) =>
    Array.from({ length: units }, () => {
      end += sizes[layer] + 1;
      return theta.subarray(end - sizes[layer] - 1, end);
    }),
  );
}

// Fills layers[1…] from layers[0]. The last gets z, not h.
export function forward(thetas, activation, layers) {
  const { g } = ACTIVATIONS[activation];
  for (const [l, rows] of thetas.entries()) {
    const z = layers[l + 1];
    for (let unit = 0; unit < rows.length; unit += 2) {
      const next = Math.min(unit + 1, rows.length - 1); // an odd one out is paired with itself
      weigh(layers[l], rows[unit], rows[next], z[unit], z[next]);
    }
    if (l < thetas.length - 1) for (const values of z) activate(g, values);
  }
}

// Two units and four inputs at a time, because reading and writing cost more than the arithmetic.
function weigh(inputs, v, w, y, z) {
  y.fill(v[0]);
  z.fill(w[0]);
  let j = 0;
  for (; j + 4 <= inputs.length; j += 4) {
    const [A, B, C, D] = [inputs[j], inputs[j + 1], inputs[j + 2], inputs[j + 3]];
    const [v1, v2, v3, v4] = [v[j + 1], v[j + 2], v[j + 3], v[j + 4]];
    const [w1, w2, w3, w4] = [w[j + 1], w[j + 2], w[j + 3], w[j + 4]];
    for (let i = 0; i < z.length; i++) {
      const a = A[i];
      const b = B[i];
      const c = C[i];
      const d = D[i];
      const sum = y[i] + (v1 * a + v2 * b + v3 * c + v4 * d);
      z[i] += w1 * a + w2 * b + w3 * c + w4 * d;
      y[i] = sum;
    }
  }
  for (; j < inputs.length; j++) {
    const [A, v1, w1] = [inputs[j], v[j + 1], w[j + 1]];
    for (let i = 0; i < z.length; i++) {
      const sum = y[i] + v1 * A[i];
      z[i] += w1 * A[i];
      y[i] = sum;
    }
  }
}

function activate(g, z) {
  for (let i = 0; i < z.length; i++) z[i] = g(z[i]);
}
