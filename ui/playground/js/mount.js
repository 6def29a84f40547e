// Puts the live view into Streamlit's page, and runs its animation loop.
import { Exits } from "./exits.js";
import { Playback } from "./playback.js";
import { Preload } from "./preload.js";
import { View } from "./view.js";
import { unpack } from "./wire.js";

const CLICK_MS = 300; // from a click on a control until its rerun has surely been asked for

// Returns what stops it.
function animate(view) {
  const { root, playback } = view;
  const listening = new AbortController();
  const { signal } = listening;
  const exits = new Exits(playback, signal);
  let [clickedAt, lastTick] = [-Infinity, null];
  const noteClick = (event) => {
    if (!event.composedPath().includes(root) && !playback.isHeld) clickedAt = event.timeStamp;
  };
  addEventListener("pointerup", noteClick, { capture: true, signal });

  // A request that crosses a rerun of the page can make Streamlit mount the view again.
  const maySend = () => {
    const { whileRerunning } = playback;
    if (whileRerunning && document.querySelector(whileRerunning)) return false;
    return Boolean(exits.held) || performance.now() - clickedAt > CLICK_MS;
  };
  // Pulling from the animation loop means that a hidden tab costs the server nothing.
  const loop = (now) => {
    if (signal.aborted) return;
    requestAnimationFrame(loop);
    playback.tick(now, Math.min(now - (lastTick ?? now), 100) / 1000, maySend);
    lastTick = now;
    exits.tick(now);
    playback.preload?.tick(now, playback.playing);
    view.paint();
  };
  requestAnimationFrame(loop);
  return () => {
    listening.abort();
    view.close();
  };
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
  if (!root.view) {
    root.view = new View(root, playback);
    root.stop = animate(root.view);
  }
  root.view.readTheme();
  root.view.paint();
  return () => {
    root.stop();
    root.view = null;
  };
}
