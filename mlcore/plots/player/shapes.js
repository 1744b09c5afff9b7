// Canvas outlines: marker symbols, and lines cut to the plot's box.

/** @import {Pixel} from "./types.js" */
/** @import {Frame} from "./axes.js" */

/** @type {Record<string, [corners: number, radius: number, turn: number, notch?: number]>} */
const POLYGONS = {
  triangle: [3, 1.3, 0],
  wedge: [3, 1.3, 0.5],
  square: [4, 1.2, 0.125],
  diamond: [4, 1.3, 0],
  pentagon: [5, 1.15, 0],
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
  if (!polygon) {
    pen.moveTo(x + size, y);
    pen.arc(x, y, size, 0, 2 * Math.PI);
    return;
  }
  const [corners, radius, turn, notch = 1] = polygon;
  for (let k = 0; k < corners; k++) {
    const angle = 2 * Math.PI * (k / corners + turn);
    const reach = size * radius * (k % 2 ? notch : 1);
    pen[k ? "lineTo" : "moveTo"](x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
}

/**
 * @param {Frame["box"]} box
 * @param {Pixel} pixel
 */
export function inside(box, [x, y], margin = 0) {
  const { left, right, top, bottom } = box;
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}

/**
 * Where on the box's edge to mark a pixel that lies beyond it, and which way it lies.
 * A coordinate that is in range is kept. With both out, the mark is in the corner.
 * @param {Frame["box"]} box
 * @param {Pixel} pixel
 * @param {boolean} inLine Or else in line with the pixel, which is where a path to it leaves.
 * @returns {{at: Pixel, angle: number}}
 */
export function edgeTowards({ left, right, top, bottom }, [x, y], inLine) {
  /** @type {Pixel} */
  const nearest = [Math.min(Math.max(x, left), right), Math.min(Math.max(y, top), bottom)];
  const [across, down] = [Math.sign(x - nearest[0]), Math.sign(y - nearest[1])];
  if (!(inLine && across && down)) return { at: nearest, angle: Math.atan2(down, across) };
  const [middleX, middleY] = [(left + right) / 2, (top + bottom) / 2];
  const angle = Math.atan2(y - middleY, x - middleX);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const reach = Math.min((right - middleX) / Math.abs(cos), (bottom - middleY) / Math.abs(sin));
  return { at: [middleX + reach * cos, middleY + reach * sin], angle };
}

/**
 * The part of a segment near the box. A diverging path reaches 1e30, where canvas lines misdraw.
 * @param {Frame["box"]} box
 * @param {Pixel} from
 * @param {Pixel} to
 * @returns {[Pixel, Pixel] | undefined}
 */
export function clipped(box, from, to) {
  if (inside(box, from, 10) && inside(box, to, 10)) return [from, to];
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  if (!Number.isFinite(dx + dy)) return undefined;
  const xs = [(box.left - 10 - from[0]) / dx, (box.right + 10 - from[0]) / dx];
  const ys = [(box.top - 10 - from[1]) / dy, (box.bottom + 10 - from[1]) / dy];
  const enter = Math.max(0, Math.min(...xs), Math.min(...ys));
  const leave = Math.min(1, Math.max(...xs), Math.max(...ys));
  if (!(enter < leave)) return undefined;
  /** @type {(share: number) => Pixel} */
  const at = (share) => [
    // With both ends far away, rounding alone can put the result outside.
    Math.min(Math.max(from[0] + share * dx, box.left - 10), box.right + 10),
    Math.min(Math.max(from[1] + share * dy, box.top - 10), box.bottom + 10),
  ];
  return [inside(box, from, 10) ? from : at(enter), inside(box, to, 10) ? to : at(leave)];
}

/**
 * The visible pieces of a polyline, without the moves too small to see.
 * @param {Frame["box"]} box
 * @param {Pixel[]} pixels
 */
export function visibleSegments(box, pixels) {
  const segments = [];
  for (let i = 1, from = pixels[0]; i < pixels.length; i++) {
    const to = pixels[i];
    if (Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]) < 1.5 && i < pixels.length - 1)
      continue;
    const segment = clipped(box, from, to);
    if (segment) segments.push(segment);
    from = to;
  }
  return segments;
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
