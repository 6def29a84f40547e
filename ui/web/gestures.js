// Dragging by mouse or finger, and the arrow keys.

const SLACK = 4; // pixels that a tap may wander before it counts as a drag

// Directions on the screen, where y grows downward.
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function pixelIn(node, { clientX, clientY }) {
  const { left, top } = node.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

// On each press, `grab(pixel, event)` may return a gesture, in which everything is optional:
//   move(pixel, offset)       follows the pointer, once it is more than `slack` from the press
//   release(pixel, hasMoved)  ends a drag or a tap
//   cancel()                  ends it instead if the browser takes the finger for a scroll
export function onDrag(node, grab) {
  let hasMoved = false;
  node.onclick = () => !hasMoved; // false cancels the click that ends a drag
  node.onpointerdown = (press) => {
    if (!press.isPrimary || press.button) return;
    hasMoved = false;
    const gesture = grab(pixelIn(node, press), press);
    if (!gesture) return;
    node.setPointerCapture(press.pointerId);
    const listening = new AbortController();
    const { signal } = listening;
    const on = (type, handle) =>
      node.addEventListener(type, (e) => e.pointerId === press.pointerId && handle(e), { signal });
    // On these, a finger that starts up or down scrolls the page, so only sideways moves count.
    const mayScroll = press.pointerType === "touch" && node.matches(".scrolls");
    on("pointermove", (event) => {
      const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
      hasMoved ||= Math.hypot(dx, mayScroll ? 0 : dy) > (gesture.slack ?? SLACK);
      if (hasMoved) gesture.move?.(pixelIn(node, event), [dx, dy]);
    });
    on("pointerup", (event) => gesture.release?.(pixelIn(node, event), hasMoved));
    on("pointercancel", () => gesture.cancel?.());
    for (const type of ["pointerup", "pointercancel"]) on(type, () => listening.abort());
  };
}

// A finger scrolls the page, unless `isOurs` says that the pixel where it lands can be dragged.
export function keepTouches(node, isOurs) {
  const keep = (event) => isOurs(pixelIn(node, event.touches[0])) && event.preventDefault();
  node.addEventListener("touchstart", keep, { passive: false });
}

// `nudge` gets the arrow's direction as on a graph, where y grows upward.
export function onArrows(node, nudge) {
  node.onkeydown = (event) => {
    if (!ARROWS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [right, down] = ARROWS[event.key];
    nudge(right, -down);
  };
}
