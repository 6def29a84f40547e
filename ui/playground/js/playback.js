// The playhead, and the requests that keep frames coming ahead of it. It knows nothing of the page.
import { FrameStore } from "./frames.js";

const RETRY_MS = 2500;
const BREATHER_MS = 60; // between pulls, so that a slow run leaves the server some air

const newId = () => Math.random().toString(36).slice(2);

export class Playback {
  constructor() {
    this.stores = new Map();
    this.clock = 0;
    this.speed = 60; // epochs a second
    this.playing = this.playOnNewRun = false;
    this.version = 0; // goes up whenever the same frame must be drawn again
    this.sentAt = 0;
  }

  receive(message) {
    const { runs, answers, ...news } = message;
    const answered = answers && answers === this.request?.id ? this.request : null;
    const previous = this.current;
    Object.assign(this, news);
    for (const id of this.stores.keys()) if (!runs[id]) this.stores.delete(id);
    for (const [id, part] of Object.entries(runs)) {
      if (!this.stores.has(id) && part.scene) this.stores.set(id, new FrameStore(id));
      if (answered?.branch && id === answered.run) this.stores.get(id)?.cutAfter(answered.playhead);
      // Frames in a late answer may belong to a branch that has since been cut off.
      const chunks = answered || part.scene ? part.chunks : [];
      this.stores.get(id)?.update({ ...part, chunks }, this.clock);
    }
    if (this.current !== previous) {
      Object.assign(this, {
        clock: runs[this.current].playhead ?? 0,
        branching: false,
        goal: null,
      });
      Object.assign(this, { playing: this.playing || this.playOnNewRun, playOnNewRun: false });
      this.request = null;
    }
    if (answered) {
      this.request = null;
      if (answered.branch) this.branching = false;
    }
    if (this.awaitsBranch && !this.branching) this.branch();
    // Saying what has arrived stops the server from sending it again.
    if (message.words || Object.values(runs).some((part) => part.scene)) this.mustReport = true;
    if (!this.store || (this.pinned && !this.stores.has(this.pinned))) this.mustReport = true;
    if (this.store) this.clock = Math.min(this.clock, this.lastEpoch(this.store));
    if (!this.playing || !answered) this.version++;
  }

  get store() {
    return this.stores.get(this.current);
  }

  get pinnedStore() {
    return this.stores.get(this.pinned);
  }

  get epoch() {
    return this.store?.frameAt(this.clock).epoch ?? 0;
  }

  lastEpoch(store) {
    return Math.min(this.stopAt, store.end?.[0] ?? Infinity);
  }

  play() {
    this.clock = this.epoch >= this.lastEpoch(this.store) ? 0 : this.epoch;
    this.playing = true;
  }

  pause() {
    this.playing = false;
    this.seek(this.epoch);
  }

  seek(epoch) {
    if (this.branching) return;
    this.clock = this.store.frameAt(Math.min(epoch, this.stopAt)).epoch;
    this.goal = null;
    this.mustReport = true;
    this.version++;
  }

  // Exactly this epoch, which the server replays if its frame was skipped or thinned out.
  goTo(epoch) {
    this.playing = false;
    this.goal = Math.max(0, Math.min(epoch, this.lastEpoch(this.store)));
  }

  step(epochs) {
    this.goTo((this.goal ?? this.epoch) + epochs);
  }

  reset() {
    this.playing = this.branching = false;
    this.seek(0);
    if (this.store.phases.length > 1) this.branch();
  }

  // Holds the frame on screen until the server has carried on from it.
  branch() {
    this.clock =
      this.shown?.store === this.store ? Math.min(this.shown.epoch, this.epoch) : this.epoch;
    Object.assign(this, { branching: true, goal: null, request: null, sentAt: 0 });
  }

  act(kind, value = null) {
    this.send("action", { id: newId(), kind, value, run: this.current, playhead: this.epoch });
  }

  tick(now, seconds, maySend) {
    if (this.store && !this.branching) this.advance(seconds);
    if (!maySend || now - this.sentAt < (this.request ? RETRY_MS : BREATHER_MS)) return;
    const pulls = [...this.stores.values()]
      .map((store) => [store.id, this.wanted(store)])
      .filter(([, pull]) => pull);
    if (!pulls.length && !this.mustReport && !this.request) return;
    this.mustReport = false;
    this.sentAt = now;
    this.request = {
      // A retry keeps the id, so that a slow answer to the first try still counts.
      id: this.request?.id ?? newId(),
      sentAt: now,
      run: this.current,
      playhead: this.epoch,
      branch: Boolean(this.branching),
      pulls: Object.fromEntries(pulls),
      has: [...this.stores.keys()],
      language: this.words ? this.language : null,
    };
    this.send("request", this.request);
  }

  advance(seconds) {
    if (this.goal != null && this.store.frameAt(this.goal).epoch === this.goal)
      this.seek(this.goal);
    else if (this.goal > this.lastEpoch(this.store)) this.goTo(this.goal);
    if (!this.playing) return;
    const unfinished = [...this.stores.values()].filter(
      (store) => store.loaded < this.lastEpoch(store),
    );
    const ready = Math.min(this.lastEpoch(this.store), ...unfinished.map((store) => store.loaded));
    this.clock = Math.max(this.clock, Math.min(this.clock + seconds * this.speed, ready));
    if (this.clock >= this.lastEpoch(this.store)) this.pause();
  }

  // About two seconds' worth of frames, whenever less than one is left.
  wanted(store) {
    const stride = this.playing ? Math.ceil(this.speed / 60) : 1;
    if (store === this.store && this.branching)
      return { after: this.epoch, count: this.speed, stride };
    if (store === this.store && this.goal != null) {
      const after = store.frameAt(this.goal).epoch === this.goal ? this.goal : this.goal - 1;
      return { after, count: 10, stride };
    }
    const lead = this.playing ? this.speed : 1;
    if (store.loaded >= Math.min(this.clock + lead, this.lastEpoch(store))) return null;
    return { after: store.loaded, count: Math.ceil(1.5 * this.speed), stride };
  }
}
