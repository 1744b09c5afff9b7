/** @import {Look, Pixel} from "./types.js" */
/** @import {Frame} from "./axes.js" */

/** Writes labels beside what they name, clear of each other and of the plot's edges. */
export class Labels {
  /** @type {{text: string, color: string, anchors: Pixel[], centred: boolean}[]} */
  #wanted = [];
  /** @type {number[][]} */
  #taken = [];

  /**
   * @param {string} text
   * @param {string} color
   * @param {Pixel[]} anchors Where it may go, best first.
   * @param {boolean} centred On its anchor, rather than beside it.
   */
  add(text, color, anchors, centred) {
    if (anchors.length) this.#wanted.push({ text, color, anchors, centred });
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
   * @param {CanvasRenderingContext2D} pen
   * @param {Frame["box"]} box
   * @param {Look} look
   */
  write(pen, box, look) {
    const height = 14 * look.scale;
    const gap = 6 * look.scale;
    Object.assign(pen, { globalAlpha: 1, lineWidth: 3.5, strokeStyle: look.paper });
    Object.assign(pen, { font: `600 ${13 * look.scale}px ${look.font}`, textBaseline: "middle" });
    pen.setLineDash([]);
    for (const { text, color, anchors, centred } of this.#wanted) {
      const { width } = pen.measureText(text);
      const places = [gap, 2.4 * gap]
        .flatMap((away) =>
          anchors.flatMap(([x, y]) => [
            [x + away, y - away - height],
            [x - away - width, y + away],
            [x + away, y + away],
            [x - away - width, y - away - height],
          ]),
        )
        .map(([x, y]) => [x, y, x + width, y + height])
        .filter(
          ([l, t, r, b]) => l >= box.left && t >= box.top && r <= box.right && b <= box.bottom,
        );
      const [x, y] = anchors[0];
      const left = Math.min(Math.max(x - width / 2, box.left), box.right - width);
      const place = centred
        ? [left, y - height / 2, left + width, y + height / 2]
        : (places.find((candidate) => this.#free(candidate)) ?? places[0]);
      if (!place) continue;
      this.#taken.push(place);
      pen.fillStyle = color;
      pen.strokeText(text, place[0], place[1] + height / 2);
      pen.fillText(text, place[0], place[1] + height / 2);
    }
  }

  /** @param {number[]} place */
  #free([left, top, right, bottom]) {
    return this.#taken.every(
      ([l, t, r, b]) => right + 3 < l || left - 3 > r || bottom < t || top > b,
    );
  }
}
