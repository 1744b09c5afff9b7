import { frameOf } from "./axes.js";

/** @import {Look, PanelSpec, Pixel} from "./types.js" */

/** @returns {any} The library is a classic script, loaded before any player is made. */
export const plotly = () => /** @type {any} */ (window).Plotly;

/** The still part of a panel, drawn by Plotly. It keeps the user's zoom or camera. */
export class Backdrop {
  /** @type {Record<string, any>} */
  #view = {};
  #drawn = "";
  #subject = "";
  #redraw = () => {};
  #listening = false;
  /** @type {Promise<unknown>} */
  ready = Promise.resolve();

  /**
   * @param {HTMLElement} plot
   * @param {() => void} onChange Called when the axes may have moved.
   */
  constructor(plot, onChange) {
    this.plot = plot;
    this.onChange = onChange;
  }

  /**
   * Redraws only what differs from the last call.
   * @param {PanelSpec["figure"]} figure
   * @param {Look} look
   * @param {{width: number, height: number}} size
   */
  show(figure, look, size) {
    // Plotly's own name for "the same subject": while it holds, so does the user's view.
    const subject = String(figure.layout.uirevision);
    if (subject !== this.#subject) this.#view = {};
    const source = look.resolve(JSON.stringify(figure));
    const drawing = JSON.stringify([size, look.scale, look.lang]) + source;
    this.#subject = subject;
    if (drawing === this.#drawn || !size.width || !size.height) return;
    this.#drawn = drawing;
    this.#redraw = () => {
      const { data, layout } = JSON.parse(source);
      for (const [path, value] of Object.entries(this.#view)) {
        const [part, field] = path.split(".");
        layout[part][field] = value;
      }
      for (const side of Object.keys(layout.margin)) layout.margin[side] *= look.scale;
      layout.font = { ...layout.font, family: look.font, size: 12 * look.scale };
      const separators = look.lang === "fr" ? ",\u202f" : ".,";
      const config = { staticPlot: !layout.scene, displayModeBar: false, showSendToCloud: false };
      Object.assign(layout, size, { separators, uirevision: undefined });
      this.ready = plotly().react(this.plot, data, layout, config).then(this.onChange);
      this.#listen();
    };
    this.#redraw();
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {Pixel} [about]
   * @param {Pixel} [shift]
   */
  zoom(factor, about, shift = [0, 0]) {
    const frame = frameOf(this.plot);
    if (!frame || frame.solid) return;
    const { left, right, top, bottom } = frame.box;
    const [x, y] = about ?? [(left + right) / 2, (top + bottom) / 2];
    /** @type {(range: number[], share: number, moved: number) => number[]} */
    const zoomed = ([low, high], share, moved) =>
      [0, 1].map((end) => low + (high - low) * (share + (end - share) * factor - moved));
    const [width, height] = [right - left, top - bottom];
    plotly().relayout(this.plot, {
      "xaxis.range": zoomed(frame.view["xaxis.range"], (x - left) / width, shift[0] / width),
      "yaxis.range": zoomed(frame.view["yaxis.range"], (y - bottom) / height, shift[1] / height),
    });
  }

  reset() {
    this.#view = {};
    this.#redraw();
  }

  destroy() {
    plotly().purge(this.plot);
  }

  #listen() {
    if (this.#listening) return;
    this.#listening = true;
    const plot = /** @type {any} */ (this.plot);
    plot.on("plotly_relayout", () => {
      this.#view = frameOf(plot)?.view ?? {};
      this.onChange();
    });
  }
}
