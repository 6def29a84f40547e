// The buttons that add and remove layers and units.
import { element } from "../../web/dom.js";
import { fill } from "../../web/text.js";
import { layerPositions } from "./layout.js";

export function buildLayerButtons(root, $, playback, scale) {
  const {
    words,
    limits,
    store: { scene },
  } = playback;
  // Kept between clicks, so that quick ones add up before the server has answered.
  const hidden = scene.sizes.slice(1, -1);
  const button = (sign, name, disabled, edit) =>
    element("button", {
      textContent: sign,
      ariaLabel: name,
      title: name,
      disabled,
      onclick: () => {
        edit();
        playback.act("layers", hidden.filter(Boolean).slice(0, limits.layers));
      },
    });
  const xs = layerPositions(scene, $.diagram.clientWidth, scale);
  const isNarrow = xs[1] - xs[0] < 72 * scale;
  const steppers = hidden.map((units, l) => {
    const named = (key) => fill(words[key], { layer: l + 1 });
    const stepper = element(
      "span",
      { className: isNarrow ? "stepper narrow" : "stepper" },
      button("−", named("remove_unit"), units === 1, () =>
        hidden.splice(l, 1, Math.max(1, hidden[l] - 1)),
      ),
      element("b", {}, units),
      button("+", named("add_unit"), units === limits.units, () =>
        hidden.splice(l, 1, Math.min(limits.units, hidden[l] + 1)),
      ),
    );
    stepper.style.left = `${xs[l + 1]}px`;
    return stepper;
  });
  const focused = root.getRootNode().activeElement?.ariaLabel;
  $.units.replaceChildren(...steppers);
  $.units.classList.toggle("narrow", hidden.length > 0 && isNarrow);
  $.layers.replaceChildren(
    button("−", words.remove_layer, !hidden.length, () => hidden.pop()),
    element("span", {}, fill(words.hidden_layers, { count: hidden.length })),
    button("+", words.add_layer, hidden.length === limits.layers, () =>
      hidden.push(hidden.at(-1) ?? 4),
    ),
  );
  // The buttons are new, and a keyboard user should not lose their place.
  [...root.querySelectorAll(".stepper button")].find((node) => node.ariaLabel === focused)?.focus();
}
