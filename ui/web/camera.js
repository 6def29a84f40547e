// Looks at three dimensions from far away, and is swung round by dragging.
import { clamp, dot } from "./geometry.js";

const PIXELS_A_RADIAN = 100;
const STEEPEST = 1.5; // radians, just short of looking straight down

const unitLength = (v) => v.map((x) => x / Math.hypot(...v));
const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];
const turned = (u, v, angle) => u.map((x, k) => x * Math.cos(angle) + v[k] * Math.sin(angle));

// Two directions of length 1, at right angles to `direction` and to each other.
export function across(direction) {
  const normal = unitLength(direction);
  const first = unitLength(cross(normal, Math.abs(normal[0]) < 0.8 ? [1, 0, 0] : [0, 1, 0]));
  return [first, cross(normal, first)];
}

export class Camera {
  // In radians: `turn` is about the upright axis, and `tilt` is above the horizon.
  constructor(turn, tilt, lowestTilt = -STEEPEST) {
    Object.assign(this, { turn, tilt, lowestTilt });
  }

  // By an offset in pixels, from the angles in `from`.
  swing([dx, dy], from = this) {
    this.turn = from.turn - dx / PIXELS_A_RADIAN;
    this.tilt = clamp(from.tilt + dy / PIXELS_A_RADIAN, this.lowestTilt, STEEPEST);
  }

  // A gesture for `onDrag`.
  grab(redraw) {
    const from = { ...this };
    const move = (_, offset) => {
      this.swing(offset, from);
      redraw();
    };
    return { move };
  }

  // The origin is in the middle of the canvas, and a length of 1 is `scale` pixels.
  projection({ width, height }, scale, upright = [0, 0, 1]) {
    const axis = unitLength(upright);
    const right = turned(...across(axis), this.turn);
    const away = cross(axis, right);
    const up = turned(axis, away, this.tilt);
    return {
      project: (at) => [width / 2 + scale * dot(at, right), height / 2 - scale * dot(at, up)],
      depth: (at) => dot(at, away),
    };
  }
}
