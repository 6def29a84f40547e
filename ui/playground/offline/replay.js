// The playhead of a run whose frames are all at hand. A long run has only some of its epochs.
import { Playback } from "../js/playback.js";

export class Replay extends Playback {
  isReadOnly = true;

  tick(seconds) {
    if (!this.playing) return;
    this.clock += seconds * this.speed;
    if (this.clock >= this.last) this.goTo(this.last);
  }

  goTo(epoch) {
    super.goTo(this.store.frameAt(epoch).epoch);
  }

  step(frames) {
    this.pause();
    const all = this.store.frames;
    this.goTo((all[all.indexOf(this.frame) + frames] ?? this.frame).epoch);
  }

  // Nothing more will be worked out, so nothing is awaited.
  get atRest() {
    return super.atRest ?? { isComplete: true };
  }

  act() {}
}
