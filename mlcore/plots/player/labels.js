import { clamp } from "./box.js";

/** @import {Look, Pixel} from "./types.js" */
/** @import {Box} from "./box.js" */

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {string} color
 * @property {Pixel[]} anchors Where it may go, best first.
 * @property {boolean} centred On its anchor, rather than beside it.
 */

const CELL = 6;
const SHARED = "shared";

/** Writes labels beside what they name, clear of lines, of each other and of the plot's edges. */
export class Labels {
  /** @type {Label[]} */
  #wanted = [];
  /** @type {number[][]} */
  #taken = [];
  /** @type {Map<number, string>} The colour of the line that crosses each cell of a coarse grid. */
  #lines = new Map();

  /** @param {Label} label */
  add(label) {
    if (label.anchors.length) this.#wanted.push(label);
  }

  /**
   * @param {Pixel} centre
   * @param {number} across Half the width to keep clear.
   * @param {number} [up] Half the height.
   */
  avoid([x, y], across, up = across) {
    this.#taken.push([x - across, y - up, x + across, y + up]);
  }

  /**
   * @param {[Pixel, Pixel][]} segments
   * @param {string} color
   */
  noteLine(segments, color) {
    for (const [[x, y], [toX, toY]] of segments.slice(0, 500)) {
      const count = Math.ceil(Math.hypot(toX - x, toY - y) / CELL);
      for (let k = 0; k < count; k++) {
        const cell = cellAt(x + ((toX - x) * k) / count, y + ((toY - y) * k) / count);
        this.#lines.set(cell, (this.#lines.get(cell) ?? color) === color ? color : SHARED);
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Box} box
   * @param {Look} look
   */
  write(pen, box, look) {
    const height = 14 * look.scale;
    Object.assign(pen, { globalAlpha: 1, lineWidth: 3.5, strokeStyle: look.paper });
    Object.assign(pen, { font: `600 ${13 * look.scale}px ${look.font}`, textBaseline: "middle" });
    pen.setLineDash([]);
    for (const label of this.#wanted) {
      const { width } = pen.measureText(label.text);
      const [x, y] = label.anchors[0];
      const corner = label.centred
        ? [clamp(x - width / 2, box.left, box.right - width), y - height / 2]
        : this.#bestCorner(label, [width, height], box, 6 * look.scale);
      if (!corner) continue;
      const [left, top] = corner;
      this.#taken.push([left, top, left + width, top + height]);
      pen.fillStyle = label.color;
      pen.strokeText(label.text, left, top + height / 2);
      pen.fillText(label.text, left, top + height / 2);
    }
  }

  /**
   * @param {Label} label
   * @param {Pixel} size
   * @param {Box} box
   * @param {number} gap
   */
  #bestCorner({ anchors, color }, [width, height], box, gap) {
    let best;
    let least = Infinity;
    for (const [rank, [x, y]] of anchors.entries()) {
      if (!box.holds([x, y], 10)) continue;
      for (const away of [gap, 2.4 * gap]) {
        for (const left of [x + away, x - away - width]) {
          for (const top of [y - away - height, y + away]) {
            const place = [left, top, left + width, top + height];
            if (!box.holds([left, top]) || !box.holds([place[2], place[3]])) continue;
            // Beside another line, it could be taken for that line's label.
            const around = [left - 12, top - 12, place[2] + 12, place[3] + 12];
            const doubt = this.#crossings(around, color);
            const harm =
              200 * this.#overlaps(place) + 8 * this.#crossings(place) + doubt + rank + away / 3;
            if (harm < least) [best, least] = [[left, top], harm];
          }
        }
      }
    }
    return best;
  }

  /** @param {number[]} place */
  #overlaps([left, top, right, bottom]) {
    const clear = (/** @type {number[]} */ [l, t, r, b]) =>
      right + 3 < l || left - 3 > r || bottom < t || top > b;
    return this.#taken.filter((other) => !clear(other)).length;
  }

  /**
   * @param {number[]} place
   * @param {string} [except] A colour whose lines do not count.
   */
  #crossings([left, top, right, bottom], except) {
    let count = 0;
    for (let x = left; x <= right; x += CELL) {
      for (let y = top; y <= bottom; y += CELL) {
        const color = this.#lines.get(cellAt(x, y));
        if (color && color !== except) count++;
      }
    }
    return count;
  }
}

/**
 * @param {number} x
 * @param {number} y
 */
function cellAt(x, y) {
  return Math.floor(x / CELL) * 4096 + Math.floor(y / CELL);
}
