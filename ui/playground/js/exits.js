// A download or another page takes the current model from the server, which hears of the playhead
// only now and then. So such a click pauses the run, and goes through once the server knows where.
const EXITS = "a[href], :is(.st-key-share_menu, .st-key-page_before, .st-key-page_after) button";
const LONGEST_WAIT_MS = 3000;

export class Exits {
  constructor(playback, signal) {
    this.playback = playback;
    addEventListener("click", (event) => this.hold(event), { capture: true, signal });
  }

  hold(event) {
    const exit = event.target.closest?.(EXITS);
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!exit || opensElsewhere || this.isReleasing || !this.playback.store) return;
    if (this.playback.isSettled) return;
    event.preventDefault();
    event.stopPropagation();
    this.playback.pause();
    this.held = { exit, since: event.timeStamp };
  }

  tick(now) {
    if (!this.held || !(this.playback.isSettled || now - this.held.since > LONGEST_WAIT_MS)) return;
    const { exit } = this.held;
    Object.assign(this, { held: null, isReleasing: true });
    exit.click();
    this.isReleasing = false;
  }
}
