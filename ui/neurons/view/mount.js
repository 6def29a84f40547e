import { GatesView } from "./gates.js";
import { HiddenView } from "./hidden.js";
import { NeuronView } from "./neuron.js";

const VIEWS = { neuron: NeuronView, gates: GatesView, hidden: HiddenView };

export default function mount({ parentElement, data, setStateValue }) {
  parentElement.shown ??= new VIEWS[data.view](parentElement);
  const { shown } = parentElement;
  shown.load(data, (edit) => setStateValue("edit", edit));
  return () => shown.close();
}
