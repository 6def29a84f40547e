// Shows the buttons that stepper.py has written, and reports the data-pick of the one clicked.

export default function mount({ parentElement, data, setStateValue }) {
  const holder =
    parentElement.querySelector("section") ??
    parentElement.appendChild(document.createElement("section"));
  const focused = parentElement.activeElement?.id;
  holder.innerHTML = data.markup;
  // Keeps the keyboard on the button that was pressed, so that Enter goes on stepping.
  if (focused) parentElement.getElementById(focused)?.focus({ preventScroll: true });
  holder.onclick = (event) => {
    const picked = event.target.closest("[data-pick]")?.dataset.pick;
    // The time makes a second click on the same thing count as a change too.
    if (picked) setStateValue("pick", { value: JSON.parse(picked), time: Date.now() });
  };
}
