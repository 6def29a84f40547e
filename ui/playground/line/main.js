// The component that carries the live view's messages through Streamlit. It is sent whole, since
// no message may be lost while a script loads. js/mount.js is at the other end.
export default function connect({ data, setStateValue }) {
  globalThis.thetaLabLine ??= { inbox: [] };
  const line = globalThis.thetaLabLine;
  // A change of theme mounts again with the same data, which must not be applied twice.
  if (data !== line.latest) line.inbox.push(data);
  Object.assign(line, { latest: data, send: setStateValue });
  dispatchEvent(new Event("thetalab-answer"));
  return () => {
    if (line.send === setStateValue) line.send = null;
  };
}
