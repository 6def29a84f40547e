// The page's side of the worker that paints. It sends what has changed since the last order, and
// gets back a bitmap for each canvas that this affects.
import { webFonts } from "../../web/snapshot.js";
import { paintSheets } from "../worker/sheets.js";

const SHEETS_OF_WEIGHTS = ["surface", "diagram", "reading", "gallery", "mistakes"];

export class Painter {
  // `worker` runs worker/main.js, and `canvases` are named as in worker/sheets.js.
  // `whenPainted` is given the label of each order.
  constructor(worker, canvases, whenPainted) {
    Object.assign(this, { worker, canvases, sent: {}, bitmaps: {}, notes: {}, sizes: {} });
    this.worker.postMessage({ fonts: webFonts(getComputedStyle(canvases.costs).fontFamily) });
    this.worker.onmessage = ({ data: { bitmaps, notes } }) => {
      for (const [name, bitmap] of Object.entries(bitmaps)) this.keep(name, bitmap, notes[name]);
      whenPainted(this.finish());
    };
    this.worker.onerror = () => this.finish();
    // Asking a canvas for its size in each frame would force a layout.
    this.observer = new ResizeObserver(() => this.measure());
    for (const canvas of Object.values(canvases)) this.observer.observe(canvas);
  }

  measure() {
    const sizeOf = ([name, canvas]) => [name, [canvas.clientWidth, canvas.clientHeight]];
    this.sizes = Object.fromEntries(Object.entries(this.canvases).map(sizeOf));
  }

  get isBusy() {
    return Boolean(this.label);
  }

  // Values are compared by identity. With `always`, an order goes out even if all are the same.
  order(subject, label, always) {
    const all = { ...subject, sizes: this.sizes, pixelRatio: devicePixelRatio };
    const changes = Object.entries(all).filter(([name, value]) => value !== this.sent[name]);
    if (!changes.length && !always) return;
    Object.assign(this, { sent: all, label });
    this.whenIdle = new Promise((resolve) => {
      this.becomeIdle = resolve;
    });
    this.worker.postMessage({ changes: Object.fromEntries(changes) });
  }

  finish() {
    const { label } = this;
    this.label = null;
    this.becomeIdle?.();
    return label;
  }

  // On the page's own thread, for an edit: the worker's answer might miss the next frame.
  paintNow(subject) {
    const all = { ...subject, sizes: this.sizes, pixelRatio: devicePixelRatio };
    for (const [name, { canvas, note }] of paintSheets(all, SHEETS_OF_WEIGHTS))
      this.keep(name, canvas.transferToImageBitmap(), note);
    this.sent = { ...this.sent, theta: null }; // what the worker last painted is not on screen
    if (this.label) this.label.isOvertaken = true;
  }

  // A bitmap is kept until it is shown or replaced, because the worker will not paint it again.
  keep(name, bitmap, note) {
    this.bitmaps[name]?.close();
    [this.bitmaps[name], this.notes[name]] = [bitmap, note];
  }

  show() {
    for (const [name, bitmap] of Object.entries(this.bitmaps)) {
      const [canvas, { width, height }] = [this.canvases[name], bitmap];
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
    }
    this.bitmaps = {};
  }

  close() {
    this.worker.terminate();
    this.observer.disconnect();
  }
}
