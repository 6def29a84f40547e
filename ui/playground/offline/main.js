// Starts the live view in the file that page.py writes.
import { View } from "../js/view.js";
import { unpack } from "../js/wire.js";
import { Replay } from "./replay.js";

const page = document.documentElement;
const byId = (id) => document.getElementById(id);
const saved = unpack(Uint8Array.from(atob(byId("run").textContent), (byte) => byte.charCodeAt(0)));
const replay = new Replay();
const player = document.querySelector(".player");

// Each language has a message of its own, since names and notices are worded in Python.
function setLanguage(language) {
  const { clock, playing, store } = replay;
  const { heading, about, otherLanguage, themeName, ...message } = saved[language];
  replay.receive(message);
  if (store) Object.assign(replay, { clock, playing });
  page.lang = language;
  document.title = byId("heading").textContent = heading;
  byId("about").textContent = about;
  byId("language").textContent = otherLanguage.name;
  byId("language").onclick = () => setLanguage(otherLanguage.code);
  byId("theme").ariaLabel = byId("theme").title = themeName;
}

function setTheme(isDark) {
  page.dataset.theme = isDark ? "dark" : "light";
  byId("theme").onclick = () => setTheme(!isDark);
  player.view.readTheme();
}

let lastTick = null;
function loop(now) {
  requestAnimationFrame(loop);
  replay.tick(Math.min(now - (lastTick ?? now), 100) / 1000);
  lastTick = now;
  player.view.paint();
}

export default function start(worker) {
  player.view = new View(player, replay, worker);
  setLanguage(page.lang);
  setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
  requestAnimationFrame(loop);
}
