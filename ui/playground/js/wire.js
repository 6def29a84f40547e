// Reads what wire.py packs.
export function unpack(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = new TextDecoder().decode(bytes.subarray(4, 4 + length));
  const body = bytes.subarray(4 + length);
  // Copied, because the bytes need not be aligned for floats.
  const floats = ({ $floats: span, size }) =>
    new (size === 8 ? Float64Array : Float32Array)(new Uint8Array(body.subarray(...span)).buffer);
  return JSON.parse(header, (_, value) => (value?.$floats ? floats(value) : value));
}
