// The live view: it has the playhead's frame painted, then shows the pictures and figures together.
import { readLook } from "../../web/plot.js";
import { Inspector } from "./inspector.js";
import { Layout } from "./layout.js";
import { Painter } from "./painter.js";
import { Panel } from "./panel.js";
import { remembering } from "./remembering.js";

const REFINE_MS = 150; // of standing still, before the picture is drawn on a finer grid

export class View {
  constructor(root, playback) {
    Object.assign(this, { root, playback, panel: new Panel(root, playback) });
    const { $ } = this.panel;
    const [surface, points] = $.picture.children;
    const [pinnedSurface, pinnedPoints] = $.pinnedPicture.children;
    const { diagram, neuron, gallery, mistakes, costs } = $;
    const pictures = { surface, points, pinnedSurface, pinnedPoints };
    const canvases = { ...pictures, diagram, neuron, gallery, mistakes, costs };
    this.painter = new Painter(canvases, (painted) => {
      if (this.isStillWanted(painted)) this.show(painted);
      else this.version = null;
      this.paint();
    });
    this.inspector = new Inspector($.inspector, $.diagram, () => this.diagram);
    this.layoutOf = remembering((scene, width, height) => new Layout(scene, width, height));
    this.curvesOf = remembering((epoch, store, pinned, _version) => ({
      current: store.curveUntil(epoch),
      pinned: pinned === store ? null : pinned?.curveUntil(epoch),
      best: store.bestUntil(epoch),
      phases: store.phases,
      epoch,
      hasEnded: Boolean(store.end),
      log: playback.log,
    }));
  }

  close() {
    this.painter.close();
  }

  readTheme() {
    const look = readLook(this.root);
    if (JSON.stringify(look) === JSON.stringify(this.look)) return;
    this.look = look;
    this.root.style.colorScheme = look.ink[0] > 128 ? "dark" : "light";
  }

  // Call it in each animation frame. It costs next to nothing unless something has changed.
  paint() {
    const { playback, painter, look } = this;
    const { store, pinnedStore, words, version, playing } = playback;
    if (!store || !words || painter.isBusy || !painter.sizes.diagram?.[0]) return;
    const { epoch } = playback;
    if (!this.diagram) this.layOut();
    const [frame, pinnedFrame] = [store.frameAt(epoch), pinnedStore?.frameAt(epoch)];
    const now = performance.now();
    if (playing || frame !== this.frame) Object.assign(this, { frame, movedAt: now });
    const { target } = this.inspector;
    const subject = {
      scene: store.scene,
      axes: store.axes,
      theta: frame.theta,
      confusion: frame.confusion,
      pinnedScene: pinnedStore?.scene,
      pinnedAxes: pinnedStore?.axes,
      pinnedTheta: pinnedFrame?.theta,
      curves: this.curvesOf(epoch, store, pinnedStore, version),
      fine: now - this.movedAt > REFINE_MS,
      target,
      look,
      words,
    };
    const label = { store, pinnedStore, frame, pinnedFrame, epoch, playing, target };
    painter.order(subject, label, version !== this.version);
    this.version = version;
    playback.ordered = { store, epoch };
  }

  // Pause and a new α hold the frame that was seen, so a later one must not flash up after them.
  isStillWanted({ store, pinnedStore, frame, pinnedFrame, epoch, playing }) {
    const { playback } = this;
    return (
      store === playback.store &&
      pinnedStore === playback.pinnedStore &&
      frame.epoch === store.frameAt(epoch).epoch &&
      pinnedFrame?.epoch === pinnedStore?.frameAt(epoch).epoch &&
      !(playing && epoch > playback.epoch)
    );
  }

  layOut() {
    const { panel, painter, playback, look } = this;
    if (panel.build(look, painter.sizes.diagram[0])) painter.measure();
    this.diagram = this.layoutOf(playback.store.scene, ...painter.sizes.diagram);
  }

  // All in one task, so the browser can never show parts of two frames.
  show({ store, frame, epoch, target }) {
    this.layOut();
    this.painter.show();
    this.panel.showFrame(epoch);
    this.inspector.show(target, store.scene, frame.theta, this.playback.words);
    this.playback.shown = { store, epoch };
  }
}
