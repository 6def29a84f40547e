// Making HTML elements, and putting words into them.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Sets only the properties that differ. Writing the same value again would make the browser lay
// the page out again, and a screen reader repeat itself.
export function update(node, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (node[name] !== value) node[name] = value;
  }
}

// Reuses the text node, which is quicker than replacing it.
export function setText(node, data) {
  if (node.firstChild) update(node.firstChild, { data });
  else if (data) node.append(data);
}

// `data-text` names the word that an element shows, and `data-label` the one that a screen reader
// says. The same name with "_help" after it is the tooltip.
export function translate(root, words) {
  for (const node of root.querySelectorAll("[data-text], [data-label]")) {
    const { text, label } = node.dataset;
    if (text) setText(node, words[text]);
    if (label) update(node, { ariaLabel: words[label] });
    const title = words[`${label ?? text}_help`];
    if (title) update(node, { title });
  }
}
