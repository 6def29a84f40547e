// Drives the live view's playhead. Each line in is an expression, and each line out its value.
import { createInterface } from "node:readline";
import { Playback } from "../../ui/playground/js/playback.js";
import { unpack } from "../../ui/playground/js/wire.js";

const browser = {
  open() {
    this.playback = new Playback();
    this.playback.send = (_, request) => (this.sent = request);
    this.now = 0;
  },

  receive(base64) {
    this.playback.receive(unpack(Buffer.from(base64, "base64")));
  },

  // Animation frames, until one of them sends a request.
  wait(frames) {
    this.sent = null;
    for (let i = 0; i < frames && !this.sent; i++) {
      this.now += 100;
      this.playback.tick(this.now, 0.1, () => true);
    }
    return this.sent;
  },

  screen() {
    const { store, pinnedStore, epoch, rates, playing, last, isSettled } = this.playback;
    const side = (run) => {
      const frame = run.frameAt(epoch);
      const inForce = run.ratesAt(frame.epoch);
      return { epoch: frame.epoch, theta: [...frame.theta], scores: run.scoresAt(epoch), inForce };
    };
    const [current, pinned] = [store, pinnedStore].map((run) => (run ? side(run) : null));
    return { epoch, rates, playing, last, isSettled, current, pinned };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const value = new Function("browser", "playback", `return ${line}`)(browser, browser.playback);
  console.log(JSON.stringify(value ?? null));
}
