// The α and λ lists in the toolbar. They belong to the live view, so that a change reruns no page.
import { element } from "../../web/plot.js";

const MOVES = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5, Home: -99, End: 99 };

// A select-only combobox, after the ARIA Authoring Practices. Focus stays on its button.
class Picker {
  constructor(name, choose) {
    Object.assign(this, { name, choose });
    this.label = element("label", { htmlFor: name });
    this.help = element("span", { className: "help", textContent: "?", ariaHidden: "true" });
    this.list = element("div", { id: `${name}-list`, role: "listbox", popover: "auto" });
    this.button = element("button", { id: name, role: "combobox", ariaExpanded: "false" });
    this.button.setAttribute("aria-controls", this.list.id);
    this.button.popoverTargetElement = this.list;
    this.button.onkeydown = (event) => this.press(event);
    this.list.onbeforetoggle = ({ newState }) => this.toggled(newState === "open");
    this.list.ontoggle = () => this.isOpen && this.moveTo(this.active);
    this.node = element("div", {}, this.label, this.help, this.button, this.list);
  }

  get isOpen() {
    return this.list.matches(":popover-open");
  }

  show({ label, help, usual, disabled }, value) {
    Object.assign(this, { usual, value });
    this.label.textContent = this.list.ariaLabel = label;
    this.help.title = this.button.ariaDescription = help;
    Object.assign(this.button, { disabled, textContent: Picker.written(value) });
  }

  static written(value) {
    return String(Number(value.toPrecision(6)));
  }

  toggled(isOpen) {
    this.button.ariaExpanded = String(isOpen);
    this.button.removeAttribute("aria-activedescendant");
    if (!isOpen) return;
    // A link or a sweep may have chosen a value that is not among the usual ones.
    this.values = [...new Set([...this.usual, this.value])].sort((a, b) => a - b);
    this.active = this.values.indexOf(this.value);
    const option = (value, i) =>
      element("div", {
        id: `${this.name}-${i}`,
        role: "option",
        textContent: Picker.written(value),
        ariaSelected: String(value === this.value),
        onclick: () => this.pick(value),
      });
    this.list.replaceChildren(...this.values.map(option));
    const { left, bottom, width } = this.button.getBoundingClientRect();
    this.list.style.cssText = `left: ${left}px; top: ${bottom + 3}px; width: ${width}px`;
  }

  moveTo(index) {
    this.active = Math.max(0, Math.min(index, this.values.length - 1));
    for (const [i, option] of [...this.list.children].entries())
      option.classList.toggle("active", i === this.active);
    const option = this.list.children[this.active];
    this.button.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  press(event) {
    const { key } = event;
    if (key === "Tab" && this.isOpen) this.list.hidePopover();
    if (key in MOVES) {
      if (this.isOpen) this.moveTo(this.active + MOVES[key]);
      else this.list.showPopover();
    } else if (this.isOpen && (key === "Enter" || key === " ")) this.pick(this.values[this.active]);
    else return;
    event.preventDefault();
  }

  pick(value) {
    this.list.hidePopover();
    this.button.focus();
    if (value !== this.value) this.choose({ [this.name]: value });
  }
}

// The place for them comes from `rate_controls` in component.py.
export function showPickers(playback) {
  const { root, pickers } = globalThis.thetaLabPickers ?? {};
  if (!root) return;
  if (!root.pickers) {
    root.pickers = pickers.map(({ name }) => new Picker(name, (rates) => playback.setRates(rates)));
    root.replaceChildren(...root.pickers.map(({ node }) => node));
  }
  const { rates } = playback;
  const shown = JSON.stringify([rates, pickers]);
  if (root.shown === shown) return;
  root.shown = shown;
  for (const [i, picker] of root.pickers.entries()) picker.show(pickers[i], rates[picker.name]);
}
