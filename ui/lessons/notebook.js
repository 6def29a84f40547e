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

let shownStep;

export default function mount({ data, setStateValue }) {
  const entries = stored(data.changes);
  if (!data.loaded) setStateValue("stored", { entries, at: Date.now() });
  if (data.step !== shownStep) {
    for (const pane of ["stSidebarContent", "stMain"])
      document.querySelector(`[data-testid="${pane}"]`)?.scrollTo(0, 0);
  }
  shownStep = data.step;
}
