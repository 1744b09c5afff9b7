// The only file that reads Plotly's internals. The alignment tests guard it.

import { Box } from "./box.js";

/** @import {Pixel} from "./types.js" */

/**
 * @typedef {object} Frame
 * @property {Box} box
 * @property {(x: number, y: number, z: number) => Pixel} toPixel
 * @property {(pixel: Pixel, near: number[]) => [number, number]} toData In 3-D, level with `near`.
 * @property {Record<string, any>} view The layout values that bring this zoom or camera back.
 * @property {boolean} solid Whether the plot is in three dimensions.
 */

/**
 * How data maps to the pixels of a drawn plot.
 * @param {any} plot
 * @returns {Frame | undefined}
 */
export function frameOf(plot) {
  const layout = plot._fullLayout;
  if (layout?.scene) {
    const scene = layout.scene._scene;
    return scene?.glplot?.cameraParams ? solidFrame(layout._size, scene) : undefined;
  }
  return layout?.xaxis?._length ? flatFrame(layout.xaxis, layout.yaxis) : undefined;
}

/**
 * @param {any} xaxis
 * @param {any} yaxis
 * @returns {Frame}
 */
function flatFrame(xaxis, yaxis) {
  const box = new Box(xaxis._offset, yaxis._offset, xaxis._length, yaxis._length);
  const across = scaleOf(xaxis, box.left, box.right);
  const up = scaleOf(yaxis, box.bottom, box.top);
  return {
    box,
    toPixel: (x, y) => [across.toPixel(x), up.toPixel(y)],
    toData: ([px, py]) => [across.toData(px), up.toData(py)],
    view: { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] },
    solid: false,
  };
}

/**
 * @param {{range: number[], type: string}} axis
 * @param {number} from
 * @param {number} to
 */
function scaleOf({ range: [low, high], type }, from, to) {
  const gain = (to - from) / (high - low);
  const log = type === "log";
  return {
    /** @param {number} value */
    toPixel: (value) => from + gain * ((log ? Math.log10(Math.max(value, 1e-300)) : value) - low),
    /** @param {number} pixel */
    toData: (pixel) => (log ? 10 ** (low + (pixel - from) / gain) : low + (pixel - from) / gain),
  };
}

/**
 * @param {{l: number, t: number, w: number, h: number}} size
 * @param {any} scene
 * @returns {Frame}
 */
function solidFrame({ l, t, w, h }, scene) {
  const { model, view, projection } = scene.glplot.cameraParams;
  const [cx, cy, cz, origin] = [0, 1, 2, 3].map((axis) => {
    const unit = [0, 1, 2, 3].map((k) => (k === axis ? (scene.dataScale[k] ?? 1) : 0));
    return [model, view, projection].reduce(transformed, unit);
  });

  /** @type {Frame["toPixel"]} */
  const toPixel = (x, y, z) => {
    const depth = x * cx[3] + y * cy[3] + z * cz[3] + origin[3];
    if (depth <= 0) return [NaN, NaN]; // behind the camera
    return [
      l + (w / 2) * (1 + (x * cx[0] + y * cy[0] + z * cz[0] + origin[0]) / depth),
      t + (h / 2) * (1 - (x * cx[1] + y * cy[1] + z * cz[1] + origin[1]) / depth),
    ];
  };

  /** @type {Frame["toData"]} */
  const toData = ([px, py], near) => {
    // At a fixed height, the two screen coordinates give two linear equations in x and y.
    const [[a, b, e], [c, d, f]] = [(2 * (px - l)) / w - 1, 1 - (2 * (py - t)) / h].map((s, k) => [
      cx[k] - s * cx[3],
      cy[k] - s * cy[3],
      s * (near[2] * cz[3] + origin[3]) - near[2] * cz[k] - origin[k],
    ]);
    return [(e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)];
  };

  const box = new Box(l, t, w, h);
  return { box, toPixel, toData, view: { "scene.camera": scene.getCamera() }, solid: true };
}

/**
 * @param {number[]} vector
 * @param {ArrayLike<number>} matrix 4×4, by columns.
 */
function transformed(vector, matrix) {
  return vector.map((_, row) => vector.reduce((sum, v, k) => sum + v * matrix[4 * k + row], 0));
}
