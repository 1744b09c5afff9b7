// Canvas outlines: marker symbols and lines.

/** @import {Pixel} from "./types.js" */

/** @type {Record<string, [corners: number, radius: number, turn: number, notch?: number]>} */
const POLYGONS = {
  triangle: [3, 1.3, 0],
  wedge: [3, 1.3, 0.5],
  square: [4, 1.2, 0.125],
  diamond: [4, 1.3, 0],
  star: [10, 1.5, 0, 0.42],
};

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string | undefined} symbol
 * @param {Pixel} centre
 * @param {number} size
 */
export function traceSymbol(pen, symbol, [x, y], size) {
  const polygon = POLYGONS[symbol ?? ""];
  pen.beginPath();
  if (!polygon) {
    pen.moveTo(x + size, y);
    pen.arc(x, y, size, 0, 2 * Math.PI);
    return;
  }
  const [corners, radius, turn, notch = 1] = polygon;
  for (let k = 0; k < corners; k++) {
    const angle = 2 * Math.PI * (k / corners + turn);
    const reach = size * radius * (k % 2 ? notch : 1);
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {[Pixel, Pixel][]} segments
 */
export function strokeSegments(pen, segments) {
  // A long, self-crossing line is much cheaper to stroke in short pieces.
  const piece = pen.getLineDash().length ? Infinity : 16;
  pen.beginPath();
  segments.forEach(([from, to], i) => {
    if (i % piece === 0) {
      pen.stroke();
      pen.beginPath();
    }
    if (i % piece === 0 || from !== segments[i - 1][1]) pen.moveTo(...from);
    pen.lineTo(...to);
  });
  pen.stroke();
}
