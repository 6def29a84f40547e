// Mounts the live view and runs its animation loop.
import { readLook } from "../../web/plot.js";
import { drawCosts } from "./costs.js";
import { Diagram } from "./diagram.js";
import { Exits } from "./exits.js";
import { roll } from "./forward.js";
import { Gallery } from "./gallery.js";
import { Inspector } from "./inspector.js";
import { drawMistakes } from "./mistakes.js";
import { Panel } from "./panel.js";
import { showPickers } from "./pickers.js";
import { Picture } from "./picture.js";
import { Playback } from "./playback.js";
import { Preload } from "./preload.js";
import { unpack } from "./wire.js";

const COMPUTE_MS = 9; // of each animation frame
const REFINE_MS = 150; // of standing still, before the picture is drawn on a finer grid
const CLICK_MS = 300; // from a click on a control until its rerun has surely been asked for

class View {
  constructor(root, playback) {
    Object.assign(this, { root, playback, panel: new Panel(root, playback) });
    const { $ } = this.panel;
    const redraw = () => playback.version++;
    this.diagram = new Diagram($.diagram);
    this.inspector = new Inspector($.inspector, this.diagram, () => {
      this.hoverChanged = true;
    });
    this.pictures = [new Picture($.picture), new Picture($.pinnedPicture)];
    this.gallery = new Gallery($.gallery);
    this.observer = new ResizeObserver(redraw);
    for (const pane of [$.diagram, $.picture]) this.observer.observe(pane);
    this.clickedAt = -Infinity;
    this.listening = new AbortController();
    const { signal } = this.listening;
    const noteClick = (event) => {
      const isOurs = (node) => node === root || node === globalThis.thetaLabPickers?.root;
      if (!event.composedPath().some(isOurs)) this.clickedAt = event.timeStamp;
    };
    addEventListener("pointerup", noteClick, { capture: true, signal });
    this.exits = new Exits(playback, signal);
    // Pulling from the animation loop means that a hidden tab costs the server nothing.
    const loop = (now) => {
      this.handle = requestAnimationFrame(loop);
      playback.tick(now, Math.min(now - (this.lastTick ?? now), 100) / 1000, this.maySend(now));
      this.exits.tick(now);
      this.lastTick = now;
      playback.preload?.tick(now, playback.playing);
      if (playback.store && playback.words && root.clientWidth) this.work(now);
    };
    this.handle = requestAnimationFrame(loop);
  }

  // A request that crosses a rerun of the page can make Streamlit mount the view again.
  maySend(now) {
    const { whileRerunning } = this.playback;
    if (whileRerunning && document.querySelector(whileRerunning)) return false;
    return Boolean(this.exits.held) || now - this.clickedAt > CLICK_MS;
  }

  close() {
    cancelAnimationFrame(this.handle);
    this.observer.disconnect();
    this.listening.abort();
  }

  readTheme() {
    const look = readLook(this.root);
    if (JSON.stringify(look) === JSON.stringify(this.look)) return;
    this.look = look;
    this.root.style.colorScheme = look.ink[0] > 128 ? "dark" : "light";
    this.playback.version++;
  }

  work(now) {
    const { store, epoch, version, playing } = this.playback;
    showPickers(this.playback);
    const wanted = `${store.id} ${epoch} ${version}`;
    // A frame under way is finished while playing, or a large network would never show one.
    const mayInterrupt = !playing || this.jobStore !== store;
    if (wanted !== this.started && (!this.job || mayInterrupt)) {
      const isFine = !playing && this.fine === `${store.id} ${epoch}`;
      Object.assign(this, {
        started: wanted,
        startedAt: now,
        jobStore: store,
        job: this.frame(isFine),
      });
    } else if (
      !this.job &&
      !playing &&
      now - this.startedAt > REFINE_MS &&
      this.fine !== `${store.id} ${epoch}`
    ) {
      this.job = this.frame(true);
    }
    const deadline = performance.now() + COMPUTE_MS;
    while (this.job && performance.now() < deadline) if (this.job.next().done) this.job = null;
    if (this.hoverChanged && this.painted) this.drawNetwork();
  }

  *frame(fine) {
    const { playback, look, panel } = this;
    const { store, pinnedStore, epoch } = playback;
    const { examples } = store;
    const confusion = examples && store.confusionAt(epoch);
    const frames = [];
    for (const run of [store, pinnedStore].filter(Boolean)) {
      const thetas = roll(run.scene.sizes, run.frameAt(epoch).theta);
      frames.push({ thetas, grid: run.grid(fine) });
      yield* frames.at(-1).grid.evaluate(thetas);
    }
    if (examples) yield* examples.evaluate(frames[0].thetas);
    if (store !== playback.store || pinnedStore !== playback.pinnedStore) return;

    const { words, log } = playback;
    panel.build(look);
    panel.showFrame(epoch);
    this.painted = frames[0];
    this.drawNetwork();
    if (panel.showsGallery) this.gallery.draw(examples, frames[0].thetas, look, words);
    else for (const [n, { grid }] of frames.entries()) this.pictures[n].draw(grid, look, words);
    if (examples) drawMistakes(panel.$.mistakes, examples, confusion, look, words);
    const pinned = pinnedStore === store ? null : pinnedStore;
    drawCosts(panel.$.costs, { store, pinned, epoch, log }, look, words);
    playback.shown = { store, epoch };
    this.fine = fine ? `${store.id} ${epoch}` : null;
  }

  drawNetwork() {
    this.hoverChanged = false;
    this.diagram.draw(this.painted, this.inspector.target, this.look);
    this.inspector.draw(this.painted, this.look, this.playback.words);
  }
}

export default function mount({ parentElement, data, setStateValue }) {
  // The run outlives the element, which Streamlit replaces on a change of page.
  globalThis.thetaLabPlayback ??= new Playback();
  const playback = globalThis.thetaLabPlayback;
  const root = parentElement.querySelector(".player");
  playback.send = setStateValue;
  // A change of theme mounts again with the same data, which must not be applied twice.
  if (data !== playback.lastData) playback.receive(unpack(data));
  playback.lastData = data;
  if (playback.plotly) playback.preload ??= new Preload(playback.plotly);
  root.view ??= new View(root, playback);
  root.view.readTheme();
  return () => {
    root.view?.close();
    root.view = null;
  };
}
