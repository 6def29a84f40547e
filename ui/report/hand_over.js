// Downloads a file that the server has just made, once however often the page is drawn again.
export default function mount({ data }) {
  if (globalThis.thetaLabHandedOver === data.id) return;
  globalThis.thetaLabHandedOver = data.id;
  const href = URL.createObjectURL(new Blob([data.html], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: data.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
