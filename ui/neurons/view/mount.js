import { mounter } from "../../web/picture.js";
import { GatesView } from "./gates.js";
import { HiddenView } from "./hidden.js";
import { NeuronView } from "./neuron.js";

const VIEWS = { neuron: NeuronView, gates: GatesView, hidden: HiddenView };

export default mounter((parent, data) => new VIEWS[data.view](parent));
