// The playhead, and the requests that keep frames coming ahead of it. It knows nothing of the page.
// protocol.py is the other side.
import { FrameStore } from "./frames.js";

const RETRY_MS = 2500;
const BREATHER_MS = 60; // between pulls, so that a slow run leaves the server some air
const LEAD_SECONDS = 1.5; // of frames in hand, below which more are asked for
const SCARCE_SECONDS = 0.5; // of frames in hand, below which none is skipped
const PULL_SECONDS = 5;
const SEEK_FRAMES = 30; // shown on the way to an epoch whose frame must be worked out again

const newId = () => Math.random().toString(36).slice(2);

export class Playback {
  constructor() {
    this.stores = new Map();
    this.actions = []; // the clock stands still until the server has done them all
    this.clock = 0;
    this.speed = 60; // epochs a second
    this.playing = false;
    this.version = 0; // goes up whenever the same frame must be drawn again
    this.sentAt = -Infinity;
  }

  receive(message) {
    const { runs, answers, done, cue, ...news } = message;
    const answered = answers && answers === this.request?.id;
    const previous = this.current;
    Object.assign(this, news);
    const old = this.stores;
    this.stores = new Map();
    for (const [id, part] of Object.entries(runs)) {
      const store =
        old.get(id) ??
        (part.scene ? new FrameStore(id) : old.get(part.parent?.id)?.child(id, part.parent.until));
      store?.update(part, this.clock);
      if (store) this.stores.set(id, store);
      // Saying what has arrived stops the server from sending it again.
      if (!store || part.scene || part.parent) this.mustReport = true;
    }
    if (answered) Object.assign(this, { reported: this.request.state, request: null });
    if (done && done === this.actions[0]?.id) this.actions.shift();
    if (this.current !== previous) {
      const { parent, playhead } = runs[this.current];
      const hasSameFrames = parent && parent.id === previous && parent.until === null;
      if (!hasSameFrames) this.clock = playhead;
      Object.assign(this, { playing: cue ?? this.playing, request: null });
      if (!hasSameFrames && !this.playing) this.reported = this.state;
    }
    if (this.store) this.clock = Math.min(this.clock, this.last);
    if (!this.playing || !answered || this.current !== previous) this.version++;
  }

  get store() {
    return this.stores.get(this.current);
  }

  get pinnedStore() {
    return this.stores.get(this.pinned);
  }

  // Of two runs side by side, the one that ends first stays on its last frame.
  furthest(epochOf) {
    return Math.max(0, ...[...this.stores.values()].map(epochOf));
  }

  // The epoch on screen. At rest, it is the clock's as soon as that frame has come.
  get epoch() {
    return this.furthest((store) => store.frameAt(this.clock).epoch);
  }

  // Painting lags behind the clock, and Pause or an action is meant for the frame that was seen.
  get seen() {
    return Math.min(this.shown?.store === this.store ? this.shown.epoch : Infinity, this.epoch);
  }

  get last() {
    return this.furthest((store) => this.lastEpoch(store));
  }

  lastEpoch(store) {
    return Math.min(this.stopAt, store.end?.[0] ?? Infinity);
  }

  placeOf(store) {
    return Math.min(Math.floor(this.clock), this.lastEpoch(store));
  }

  // What the server must be told whenever it changes.
  get state() {
    return this.playing || !this.store ? "playing" : `${this.current} ${this.placeOf(this.store)}`;
  }

  // The server's current model is the frame on screen, and will stay so.
  get isSettled() {
    return !this.playing && !this.actions.length && this.reported === this.state;
  }

  // What the server has worked out about the frame at which the run stands still.
  get atRest() {
    const { rest, store } = this;
    const isOfFrame = rest?.run === store.id && rest.epoch === store.frameAt(this.clock).epoch;
    return !this.playing && isOfFrame ? rest : null;
  }

  // The latest α and λ, which the controls show. Earlier ones may be in force at the playhead.
  get rates() {
    const [, learning_rate, l2] = this.store.phases.at(-1);
    const changes = this.actions.filter(({ kind }) => kind === "rates").map(({ value }) => value);
    return Object.assign({ learning_rate, l2 }, ...changes);
  }

  play() {
    const mayGoOn = this.actions.some(({ kind }) => kind === "stop_at");
    if (this.clock >= this.last && !mayGoOn) this.clock = 0;
    this.playing = true;
    this.version++;
  }

  pause() {
    if (this.playing) this.goTo(this.seen);
  }

  // Exactly this epoch, which the server replays if its frame was skipped or thinned out.
  goTo(epoch) {
    this.playing = false;
    this.version++;
    if (!this.actions.length) this.clock = Math.max(0, Math.min(epoch, this.last));
  }

  // To any epoch trained so far.
  seek(epoch) {
    const trained = this.furthest((store) => store.loaded);
    this.goTo(Math.min(epoch, Math.max(trained, Math.floor(this.clock))));
  }

  step(epochs) {
    this.pause();
    this.goTo(Math.floor(this.clock) + epochs);
  }

  reset() {
    this.goTo(0);
    if (this.store.phases.length > 1 || this.actions.length) this.act("reset");
  }

  // `{ learning_rate }`, `{ l2 }` or both. Of those that come in a stream, only the last is sent.
  setRates(rates) {
    const waiting = this.actions.at(-1);
    if (waiting?.kind === "rates" && !waiting.isSent) Object.assign(waiting.value, rates);
    else this.act("rates", { ...rates });
  }

  act(kind, value = null) {
    if (this.playing && !this.actions.length) this.clock = this.seen;
    if (!this.actions.length) Object.assign(this, { request: null, sentAt: -Infinity });
    this.actions.push({ id: newId(), kind, value });
    this.version++;
  }

  tick(now, seconds, maySend) {
    if (this.store && this.playing && !this.actions.length) this.advance(seconds);
    if (now - this.sentAt < (this.request ? RETRY_MS : BREATHER_MS)) return;
    const [action] = this.actions;
    const pulls = [...this.stores.values()]
      .map((store) => [store.id, !action && this.wanted(store)])
      .filter(([, pull]) => pull);
    const resting = Boolean(this.store) && !this.playing && !action && !pulls.length;
    const hasNews = this.mustReport || this.reported !== this.state;
    const awaits = action || pulls.length || (resting && !this.atRest?.isComplete);
    if ((!hasNews && !awaits && !this.request) || !maySend()) return;
    const { state } = this;
    // A slow answer to the first try still counts, unless it was about something else.
    const id = this.request?.state === state ? this.request.id : newId();
    if (action) action.isSent = true;
    Object.assign(this, { mustReport: false, sentAt: now, request: { id, state } });
    this.send("request", {
      id,
      sentAt: now,
      run: this.store ? this.current : null,
      playhead: this.store ? this.placeOf(this.store) : 0,
      playing: this.playing,
      resting,
      action,
      pulls: Object.fromEntries(pulls),
      has: [...this.stores.keys()],
      language: this.words ? this.language : null,
    });
  }

  get stride() {
    return Math.ceil(this.speed / 60);
  }

  // How far this run can be played from the clock without a gap.
  readyUntil(store) {
    const horizon = Math.min(this.clock + LEAD_SECONDS * this.speed, this.lastEpoch(store));
    const ready = store.unbroken(this.placeOf(store), horizon, this.stride);
    return ready >= horizon ? Infinity : ready;
  }

  advance(seconds) {
    const ready = Math.min(...[...this.stores.values()].map((store) => this.readyUntil(store)));
    // Frames of a slow run come a few at a time. Racing through them would only mean a longer wait.
    const next = this.ordered?.store === this.store ? this.ordered.epoch + this.stride : Infinity;
    const unhurried = Math.max(next, ready - SCARCE_SECONDS * this.speed);
    const later = Math.min(this.clock + seconds * this.speed, this.last, ready, unhurried);
    this.clock = Math.max(this.clock, later);
    if (this.clock >= this.last) this.goTo(this.last);
  }

  wanted(store) {
    if (this.playing) {
      const [after, count] = [this.readyUntil(store), PULL_SECONDS * this.speed];
      return after < Infinity && { after, count, stride: this.stride };
    }
    const after = store.frameAt(this.clock).epoch;
    const count = this.placeOf(store) - after;
    return count > 0 && { after, count, stride: Math.ceil(count / SEEK_FRAMES) };
  }
}
