import { frameOf } from "./axes.js";

/** @import {Look, PanelSpec, Pixel} from "./types.js" */

/** @returns {any} The library is a classic script, loaded before any player is made. */
export const plotly = () => /** @type {any} */ (window).Plotly;

/**
 * The user's zoom or camera, and the ranges that Python last gave the axes.
 * @typedef {{values: Record<string, any>, ranges: number[][]}} View
 */

/**
 * A zoom means nothing once the axes are somewhere else, or on another scale.
 * @param {number[][]} before
 * @param {number[][]} after
 */
function alike(before, after) {
  return before.every(([low, high], k) => {
    const [newLow, newHigh] = after[k];
    const growth = (newHigh - newLow) / (high - low);
    return newLow < high && newHigh > low && growth < 4 && growth > 1 / 4;
  });
}

/** The still part of a panel, drawn by Plotly. It keeps the user's zoom or camera. */
export class Backdrop {
  #drawn = "";
  #redraw = () => {};

  /**
   * @param {HTMLElement} plot
   * @param {View} view Owned by the player, so that it outlives a switch to 3-D and back.
   * @param {() => void} onChange Called when the axes may have moved.
   * @param {(ends: number[]) => void} onZoom Left, right, bottom and top, or none on a reset.
   */
  constructor(plot, view, onChange, onZoom) {
    this.onZoom = onZoom;
    this.plot = plot;
    this.view = view;
    this.onChange = onChange;
  }

  /**
   * Redraws only what differs from the last call.
   * @param {PanelSpec["figure"]} figure
   * @param {Look} look
   * @param {{width: number, height: number}} size
   */
  show(figure, look, size) {
    const { xaxis, yaxis } = figure.layout;
    const ranges = xaxis ? [xaxis.range, yaxis.range] : [];
    if (!alike(this.view.ranges, ranges)) this.view.values = {};
    this.view.ranges = ranges;
    const source = look.resolve(JSON.stringify(figure));
    const drawing = JSON.stringify([size, look.scale, look.lang]) + source;
    if (drawing === this.#drawn || !size.width || !size.height) return;
    const first = !this.#drawn;
    this.#drawn = drawing;
    this.#redraw = () => {
      const { data, layout } = JSON.parse(source);
      for (const [path, value] of Object.entries(this.view.values)) {
        const [part, field] = path.split(".");
        layout[part][field] = value;
      }
      for (const side of Object.keys(layout.margin)) layout.margin[side] *= look.scale;
      layout.font = { ...layout.font, family: look.font, size: 12 * look.scale };
      const separators = look.lang === "fr" ? ",\u202f" : ".,";
      const config = { staticPlot: !layout.scene, displayModeBar: false, showSendToCloud: false };
      Object.assign(layout, size, { separators });
      plotly().react(this.plot, data, layout, config).then(this.onChange);
    };
    this.#redraw();
    if (first) this.#listen(); // Plotly gives the element its `on` when it first draws
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {Pixel} [about]
   * @param {Pixel} [shift]
   */
  zoom(factor, about, shift = [0, 0]) {
    const frame = frameOf(this.plot);
    if (!frame || frame.solid) return;
    const { left, bottom, width, height, middle } = frame.box;
    const [x, y] = about ?? middle;
    /** @type {(range: number[], share: number, moved: number) => number[]} */
    const zoomed = ([low, high], share, moved) =>
      [0, 1].map((end) => low + (high - low) * (share + (end - share) * factor - moved));
    plotly().relayout(this.plot, {
      "xaxis.range": zoomed(frame.view["xaxis.range"], (x - left) / width, shift[0] / width),
      "yaxis.range": zoomed(frame.view["yaxis.range"], (bottom - y) / height, -shift[1] / height),
    });
  }

  reset() {
    this.view.values = {};
    this.#redraw();
    this.onZoom([]);
  }

  destroy() {
    plotly().purge(this.plot);
  }

  #listen() {
    const plot = /** @type {any} */ (this.plot);
    plot.on("plotly_relayout", () => {
      this.view.values = frameOf(plot)?.view ?? {};
      const { "xaxis.range": x, "yaxis.range": y } = this.view.values;
      if (x && y) this.onZoom([...x, ...y]);
      this.onChange();
    });
  }
}
