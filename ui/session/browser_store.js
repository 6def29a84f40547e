// Keeps a store of entries in localStorage, and tells the session what is in it.

// With storage switched off or full, entries last as long as the session does.
function read(place) {
  try {
    return { ...JSON.parse(localStorage.getItem(place)) };
  } catch {
    return {};
  }
}

// The store is read afresh and each change is made once, so another tab's entries are kept.
function write(place, changes, most) {
  const entries = read(place);
  for (const [key, { value }] of changes) {
    delete entries[key];
    if (value !== null) entries[key] = value;
  }
  try {
    const newest = Object.entries(entries).slice(-most);
    localStorage.setItem(place, JSON.stringify(Object.fromEntries(newest)));
    return true;
  } catch {
    return false;
  }
}

// The last change written for each visit, and each store's listener for other tabs' changes.
const [written, listeners] = [{}, {}];

export default function mount({ data, setStateValue }) {
  const place = `thetalab.${data.name}`;
  written[data.visit] ??= 0;
  const fresh = Object.entries(data.changes).filter(([, { at }]) => at > written[data.visit]);
  if (fresh.length && write(place, fresh, data.most)) written[data.visit] = data.at;
  if (!data.listens) return;

  // A report reruns the page, so a visitor with an empty store is spared it.
  const report = () =>
    setStateValue("stored", { entries: read(place), at: written[data.visit], time: Date.now() });
  const isOthers = (key) => !(key in data.changes);
  if (!data.loaded && (data.waits || Object.keys(read(place)).some(isOthers))) report();
  removeEventListener("storage", listeners[place]);
  listeners[place] = (event) => event.key === place && report();
  addEventListener("storage", listeners[place]);
}
