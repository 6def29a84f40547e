// Plays the steps of a finished run, with the Play button and the slider that are in `root`.
import { clamp } from "./geometry.js";

export class Playhead {
  time = 0; // in steps, and fractional while playing
  last = 0;
  isPlaying = false;

  // `speedAt(time)` gives steps a second, and `show` is called whenever the time has changed.
  constructor(root, speedAt, show) {
    Object.assign(this, { speedAt, show });
    root.querySelector(".play").onclick = () => {
      if (this.isPlaying) this.seek(this.time);
      else this.play(this.time < this.last ? this.time : 0);
    };
    root.querySelector("input").oninput = (event) => this.seek(event.target.valueAsNumber);
  }

  play(from) {
    this.stop();
    Object.assign(this, { time: from, isPlaying: true });
    let before = performance.now();
    const tick = () => {
      this.time += (Math.min(performance.now() - before, 100) / 1000) * this.speedAt(this.time);
      before = performance.now();
      if (this.time >= this.last) return this.seek(this.last);
      this.frame = requestAnimationFrame(tick);
      this.show();
    };
    tick();
  }

  seek(time) {
    this.stop();
    this.time = clamp(Math.floor(time), 0, this.last);
    this.show();
  }

  stop() {
    cancelAnimationFrame(this.frame);
    this.isPlaying = false;
  }
}
