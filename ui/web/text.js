// The twins of `t`, `number` and `percent` in thetalab/words/__init__.py. A test keeps them equal.

export const fill = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);

const formats = {}; // making one is slow

// From the value's exact digits, and with ties going to the even digit, as in Python.
function written(value, options) {
  const key = JSON.stringify(options);
  formats[key] ??= new Intl.NumberFormat("en", { roundingMode: "halfEven", ...options });
  return Number.isNaN(value) ? "–" : formats[key].format(value.toPrecision(40));
}

export function formatNumber(value, digits = 3, fullBelow = 1e12) {
  const size = Math.abs(value.toPrecision(digits));
  const style =
    size >= fullBelow || (size > 0 && size < 1e-4)
      ? { notation: "scientific" }
      : { maximumFractionDigits: 0, roundingPriority: "morePrecision" };
  return written(value, { maximumSignificantDigits: digits, ...style }).replace("E", "e");
}

export const percent = (share) =>
  written(100 * share, { minimumFractionDigits: 1, maximumFractionDigits: 1 }).replace(
    /\d$/,
    "$&%",
  );
