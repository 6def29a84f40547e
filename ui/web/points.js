// The editor of points on a picture. It turns a mouse, a finger or a cursor that the arrow keys
// move into places in the data. A subclass is the tool, and says what happens there:
//   press(pixel, event)  returns a gesture, as for `onDrag`
//   moveCursor(at)       follows an arrow key
//   key(key, at)         acts on any other key, and returns false if it has no use for it
import { ARROWS, onDrag } from "./gestures.js";

export class PointEditor {
  plot = null; // a `Scale`. There is nothing to edit until the subclass has set it
  cursor = null;

  // It takes `keySteps` presses of an arrow to cross the picture, or a fifth as many with Shift.
  constructor(node, keySteps) {
    onDrag(node, (pixel, event) => this.plot && this.press(pixel, event));
    node.onkeydown = (event) => {
      if (!this.plot) return;
      const [at, arrow] = [this.cursor ?? this.firstCursor, ARROWS[event.key]];
      const step = (k) => (arrow[k] * this.plot.box[2 + k] * (event.shiftKey ? 5 : 1)) / keySteps;
      if (arrow) this.moveCursor(this.fromPixels(this.toPixels(at).map((x, k) => x + step(k))));
      if (arrow || this.key(event.key, at) !== false) event.preventDefault();
    };
  }

  get firstCursor() {
    const { left, top, width, height } = this.plot;
    return this.fromPixels([left + width / 2, top + height / 2]);
  }

  toPixels(at) {
    return this.plot.toPixels(at);
  }

  // The nearest place inside the axes.
  fromPixels(pixel) {
    return this.plot.fromPixels(this.plot.inside(pixel));
  }

  // The gesture of a pen. `drawTo` gets the place of the press, and each one that the pen passes.
  penStroke(pixel, drawTo, lift) {
    const move = (to) => drawTo(this.plot.fromPixels(to));
    move(pixel);
    return { slack: 0, move, release: lift, cancel: lift };
  }
}
