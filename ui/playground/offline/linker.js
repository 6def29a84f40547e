// Loads ES modules that are held in the page instead of on a server. `modules` is what
// `Modules.gather` gives: for each module, pieces of code with an imported module's name between
// them. Each module becomes a Blob, in which those names are replaced by other Blobs' addresses.
function importFrom(modules, entry) {
  const urls = {};
  const urlOf = (name) => {
    const fill = (piece, i) => (i % 2 ? urlOf(piece) : piece);
    urls[name] ??= URL.createObjectURL(
      new Blob(modules[name].map(fill), { type: "text/javascript" }),
    );
    return urls[name];
  };
  return import(urlOf(entry));
}

// A page opened from disk may not start a module as a worker, but a plain worker may import one.
// Messages wait until the module has loaded and set its own `onmessage`.
function workerFrom(modules, entry) {
  const source = `const loading = (${importFrom})(...${JSON.stringify([modules, entry])});
    onmessage = (event) => loading.then(() => onmessage(event), reportError);`;
  return new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

// Calls the default export of the module `page` with a worker that runs the module `worker`.
export async function start(modules, page, worker) {
  (await importFrom(modules, page)).default(workerFrom(modules, worker));
}
