// Points and directions are plain lists of numbers, in two dimensions or three.

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export const dot = (u, v) => u.reduce((sum, value, k) => sum + value * v[k], 0);

// The point that lies this share of the way from one point to another.
export const between = (from, to, share) => from.map((x, k) => x + share * (to[k] - x));

// The corners of the unit square, in order around it.
export const SQUARE = [0, 1, 3, 2].map((bits) => [bits & 1, bits >> 1]);

// Cuts a polygon where z passes through 0, given z at each of its corners. `inside` is the part
// where z ≥ 0, and `crossings` are the points at which the cut meets the sides.
export function cutAtZero(corners, z) {
  const [inside, crossings] = [[], []];
  for (const [i, corner] of corners.entries()) {
    const next = (i + 1) % corners.length;
    if (z[i] >= 0) inside.push(corner);
    if (z[i] >= 0 === z[next] >= 0) continue;
    crossings.push(between(corner, corners[next], z[i] / (z[i] - z[next])));
    inside.push(crossings.at(-1));
  }
  return { inside, crossings };
}
