/** @import {Pixel} from "./types.js" */

const SPILL = 10; // how far beyond the box a line is still drawn, in pixels

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: Pixel, to: Pixel, share: number) => Pixel} */
export const between = ([x, y], to, share) => [x + share * (to[0] - x), y + share * (to[1] - y)];

/** The pixels that a plot's axes enclose. */
export class Box {
  constructor(left = 0, top = 0, width = 0, height = 0) {
    this.left = left;
    this.top = top;
    this.right = left + width;
    this.bottom = top + height;
    this.width = width;
    this.height = height;
    /** @type {Pixel} */
    this.middle = [left + width / 2, top + height / 2];
  }

  /** @param {Pixel} pixel */
  holds([x, y], margin = 0) {
    const { left, right, top, bottom } = this;
    return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
  }

  /** @type {(pixel: Pixel, margin?: number) => Pixel} */
  nearest([x, y], margin = 0) {
    const { left, right, top, bottom } = this;
    return [clamp(x, left - margin, right + margin), clamp(y, top - margin, bottom + margin)];
  }

  /**
   * Where on the edge to mark a pixel that lies beyond it, and which way it lies.
   * A coordinate that is in range is kept. With both out, the mark is in the corner.
   * @param {Pixel} pixel
   * @param {boolean} inLine Or else in line with the pixel, which is where a path to it leaves.
   * @returns {{at: Pixel, angle: number}}
   */
  edgeTowards([x, y], inLine) {
    const at = this.nearest([x, y]);
    const [across, down] = [Math.sign(x - at[0]), Math.sign(y - at[1])];
    if (!(inLine && across && down)) return { at, angle: Math.atan2(down, across) };
    const { middle, width, height } = this;
    const angle = Math.atan2(y - middle[1], x - middle[0]);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const reach = Math.min(width / Math.abs(cos), height / Math.abs(sin)) / 2;
    return { at: [middle[0] + reach * cos, middle[1] + reach * sin], angle };
  }

  /**
   * The part of a segment near the box. A diverging path reaches 1e30, where canvas lines misdraw.
   * @param {Pixel} from
   * @param {Pixel} to
   * @returns {[Pixel, Pixel] | undefined}
   */
  clipped(from, to) {
    if (this.holds(from, SPILL) && this.holds(to, SPILL)) return [from, to];
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (!Number.isFinite(dx + dy)) return undefined;
    const xs = [(this.left - SPILL - from[0]) / dx, (this.right + SPILL - from[0]) / dx];
    const ys = [(this.top - SPILL - from[1]) / dy, (this.bottom + SPILL - from[1]) / dy];
    const enter = Math.max(0, Math.min(...xs), Math.min(...ys));
    const leave = Math.min(1, Math.max(...xs), Math.max(...ys));
    if (!(enter < leave)) return undefined;
    // With both ends far away, rounding alone can put the result outside.
    const at = (/** @type {number} */ share) => this.nearest(between(from, to, share), SPILL);
    return [this.holds(from, SPILL) ? from : at(enter), this.holds(to, SPILL) ? to : at(leave)];
  }

  /**
   * The visible pieces of a polyline, without the moves too small to see.
   * @param {Pixel[]} pixels
   */
  visibleSegments(pixels) {
    const segments = [];
    for (let i = 1, from = pixels[0]; i < pixels.length; i++) {
      const to = pixels[i];
      if (Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]) < 1.5 && i < pixels.length - 1)
        continue;
      const segment = this.clipped(from, to);
      if (segment) segments.push(segment);
      from = to;
    }
    return segments;
  }
}
