// Shows the drawing that diagram.py makes, and reports which edge was clicked.

export default function mount({ parentElement, data, setStateValue }) {
  const holder =
    parentElement.querySelector(".diagram") ??
    parentElement.appendChild(document.createElement("div"));
  holder.className = "diagram";
  holder.innerHTML = data;
  holder.onclick = (event) => {
    const edge = event.target.closest(".edge");
    // The time makes a second click on the same edge count as a change too.
    if (edge) setStateValue("pick", { entry: JSON.parse(edge.dataset.entry), time: Date.now() });
  };
}
