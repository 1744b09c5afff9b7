// Loads the player and Plotly, once per page, from the folders that mlcore.ui.player declares.
{
  // Relative, because the app may be served under a prefix.
  const at = (/** @type {string} */ path) =>
    new URL(`component/mlcore.ui.player.${path}`, document.baseURI).href;
  const add = (/** @type {string} */ tag, /** @type {object} */ fields) =>
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement(tag), fields, { onload, onerror }));
    });
  /** @type {any} */ (window).descentLab ??= Promise.all([
    import(at("player/streamlit.js")),
    add("script", { src: at("plotly/plotly.min.js") }),
    add("link", { rel: "stylesheet", href: at("player/player.css") }),
  ]).then(([entries]) => entries);
}
