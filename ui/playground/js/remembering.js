// Wraps `make` so that it keeps its last result, and runs again only when an argument is not the
// very same object as before.
export function remembering(make) {
  let [last, value] = [null, null];
  return (...inputs) => {
    if (!last || inputs.some((input, i) => input !== last[i])) {
      value = make(...inputs);
      last = inputs;
    }
    return value;
  };
}
