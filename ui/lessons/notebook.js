// Keeps a student's answers in this browser, and hands them to each new session.
const STORE = "thetalab.answers";

// With storage switched off or full, the answers last as long as the session does.
function stored(changes) {
  try {
    const entries = { ...JSON.parse(localStorage.getItem(STORE)), ...changes };
    localStorage.setItem(STORE, JSON.stringify(entries));
    return entries;
  } catch {
    return {};
  }
}

// Each request from a playing live view carries every control's value. One sent while a step is
// being set up would put the old values back, so the card's buttons stop the run first.
function holdRun(event) {
  const playback = globalThis.thetaLabPlayback;
  const acts = event.type === "click" ? event.target.closest("button") : event.key === "Enter";
  if (!playback || !acts || !event.target.closest(".st-key-lesson_card")) return;
  playback.playing = false;
  playback.version++;
}

let shownStep;

export default function mount({ data, setStateValue }) {
  const entries = stored(data.changes);
  if (!data.loaded) setStateValue("stored", { entries, at: Date.now() });
  if (data.step !== shownStep) {
    for (const pane of ["stSidebarContent", "stMain"])
      document.querySelector(`[data-testid="${pane}"]`)?.scrollTo(0, 0);
  }
  shownStep = data.step;
  for (const type of ["click", "keydown"]) document.addEventListener(type, holdRun, true);
}
