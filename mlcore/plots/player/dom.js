/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  back: "M6 6h2v12H6zM18 6v12l-8.5-6z",
  forward: "M16 6h2v12h-2zM6 6v12l8.5-6z",
  in: "M11 6h2v5h5v2h-5v5h-2v-5H6v-2h5z",
  out: "M6 11h12v2H6z",
  whole: "M5 5h5v2H7v3H5zM14 5h5v5h-2V7h-3zM5 14h2v3h3v2H5zM17 14h2v5h-5v-2h3z",
  save: "M11 4h2v7h3.5L12 16l-4.5-5H11zM5 18h14v2H5z",
};

/**
 * @param {keyof typeof ICONS} icon
 * @param {() => void} onClick
 */
export function iconButton(icon, onClick) {
  const button = element("button", { type: "button", class: "dl-icon", "data-testid": icon });
  setIcon(button, icon);
  button.onclick = onClick;
  return button;
}

/**
 * @param {HTMLElement} button
 * @param {keyof typeof ICONS} icon
 */
export function setIcon(button, icon) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
}

/**
 * @param {HTMLElement} control
 * @param {string} name
 */
export function setName(control, name) {
  control.title = name;
  control.ariaLabel = name;
}

/**
 * Writes only on a change, so that a frame with nothing new costs no layout.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
