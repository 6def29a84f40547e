// `make`, which is called again only when an argument is not the very same as the last time.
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
