// Streamlit adds a Back entry for each page, and another for each query. One action should add one.

/**
 * @typedef {object} Component
 * @property {{query: string}} data A first query, which belongs to the entry that was opened.
 * @property {(name: string, value: boolean) => void} setTriggerValue
 */

/** @param {Component} component */
export default function keepHistory({ data, setTriggerValue }) {
  const page = /** @type {{descentLabRerun?: () => void}} */ (window);
  if (!page.descentLabRerun) {
    pushOncePerAction();
    // A new session knows no control until it has run, and would ignore the first one used.
    onReconnection(() => page.descentLabRerun?.());
  }
  page.descentLabRerun = () => setTriggerValue("reconnected", true);
  if (data.query) {
    const embedding = [...new URLSearchParams(location.search)].filter(([key]) =>
      key.startsWith("embed"),
    );
    const query = new URLSearchParams([...new URLSearchParams(data.query), ...embedding]);
    history.replaceState(history.state, "", `?${query}${location.hash}`);
  }
}

function pushOncePerAction() {
  const push = history.pushState.bind(history);
  let acted = false;
  for (const type of ["pointerdown", "keydown", "click"]) {
    addEventListener(type, (event) => (acted ||= startsAction(event)), { capture: true });
  }
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };
}

/** @param {() => void} then */
function onReconnection(then) {
  const [app, name] = [document.querySelector(".stApp"), "data-test-connection-state"];
  const watcher = new MutationObserver(() => app?.getAttribute(name) === "CONNECTED" && then());
  if (app) watcher.observe(app, { attributeFilter: [name] });
}

/** @param {Event} event */
function startsAction(event) {
  // A click that no pointer made comes from a screen reader. A held key is one action.
  if (event.type === "click") return !(/** @type {MouseEvent} */ (event).detail);
  return !(/** @type {KeyboardEvent} */ (event).repeat);
}
