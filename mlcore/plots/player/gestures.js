// Pointer and keyboard gestures on a panel: dragging handles, pointing at examples, zooming.

import { pixelsOf } from "./marks.js";
import { inside } from "./shapes.js";

/** @import {Grip, Pixel} from "./types.js" */
/** @import {Frame} from "./axes.js" */
/** @import {Panel} from "./panel.js" */

/** @type {Record<string, Pixel>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINTING_REACH = 24;

/**
 * @param {Pixel[]} pixels
 * @param {(pixel: Pixel) => number} distance
 */
function nearest(pixels, distance) {
  const distances = pixels.map((pixel) => distance(pixel) || 0);
  const least = Math.min(...distances);
  return { index: distances.indexOf(least), distance: least };
}

export class Gestures {
  /** @type {((pixel: Pixel, final: boolean) => void) | undefined} */
  #drag;
  /** @type {Pixel} */
  #last = [0, 0];

  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    const { body } = panel;
    body.addEventListener("pointerdown", (event) => this.#press(event), true);
    body.addEventListener("pointermove", (event) => this.#move(event));
    body.addEventListener("pointerup", (event) => this.#release(this.#pixel(event)));
    body.addEventListener("pointercancel", () => this.#release(this.#last));
    body.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.#point(),
    );
    body.addEventListener("click", (event) => this.#tap(event));
    body.addEventListener("keydown", (event) => this.#nudge(event));
    body.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /**
   * @param {MouseEvent} event
   * @returns {Pixel}
   */
  #pixel(event) {
    const { left, top } = this.panel.body.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Event} event */
  #gripAt(event) {
    const { knobs, spec } = this.panel;
    return spec.grips[knobs.findIndex((knob) => knob.contains(/** @type {Node} */ (event.target)))];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const { frame, spec, backdrop, body, player } = this.panel;
    const pixel = (this.#last = this.#pixel(event));
    const knob = this.#gripAt(event);
    if (!frame || event.button) return;
    this.#point(pixel);
    // A finger on the background scrolls the page; its tap is handled as a click.
    if (!knob && (frame.solid || event.pointerType === "touch" || !inside(frame.box, pixel)))
      return;
    const grip = player.interactive && (knob ?? spec.grips.find((each) => each.anywhere));
    if (grip && !event.shiftKey) {
      this.#drag = this.#grab(frame, grip, pixel, Boolean(knob));
      if (!knob) this.#drag(pixel, false);
      this.panel.knobs[spec.grips.indexOf(grip)].focus({ preventScroll: true });
    } else if (spec.zoomable) {
      this.#drag = ([x, y]) => backdrop.zoom(1, undefined, [x - this.#last[0], y - this.#last[1]]);
    } else return;
    event.preventDefault();
    event.stopPropagation();
    body.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pixel = this.#pixel(event);
    if (this.#drag) this.#drag(pixel, false);
    else this.#point(pixel);
    this.#last = pixel;
  }

  /** @param {Pixel} pixel */
  #release(pixel) {
    this.#drag?.(pixel, true);
    this.#drag = undefined;
  }

  /** @param {MouseEvent} event */
  #tap(event) {
    const { frame, spec, player, body } = this.panel;
    const grip = spec.grips.find((each) => each.anywhere);
    const touched = /** @type {PointerEvent} */ (event).pointerType === "touch";
    const pixel = this.#pixel(event);
    if (!touched || event.target === body || this.#gripAt(event) || !player.interactive) return;
    if (grip && frame && !frame.solid && inside(frame.box, pixel)) {
      this.#grab(frame, grip, pixel, false)(pixel, true);
    }
  }

  /** @param {KeyboardEvent} event */
  #nudge(event) {
    const { frame, player } = this.panel;
    const [grip, way] = [this.#gripAt(event), NUDGES[event.key]];
    if (!frame || !grip || !way) return;
    event.preventDefault();
    event.stopPropagation();
    const [[x, y]] = pixelsOf({ frame, values: player.values }, grip.x, grip.y, grip.z);
    const stride = event.shiftKey ? 25 : 5;
    this.#grab(frame, grip, [x, y], true)([x + stride * way[0], y + stride * way[1]], true);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const { frame, spec, backdrop } = this.panel;
    const pixel = this.#pixel(event);
    if (!spec.zoomable || !frame || frame.solid || !inside(frame.box, pixel)) return;
    event.preventDefault();
    backdrop.zoom(Math.exp(Math.min(Math.max(event.deltaY, -150), 150) / 500), pixel);
  }

  /** @param {Pixel} [pixel] */
  #point(pixel) {
    const { frame, spec, player } = this.panel;
    if (!frame || !spec.target) return;
    const { pointer, x, y } = spec.target;
    let index = NaN;
    if (pixel) {
      const pixels = pixelsOf({ frame, values: player.values }, x ?? y, y);
      const across = x === undefined ? 0 : 1;
      const found = nearest(pixels, ([u, v]) => Math.hypot(across * (u - pixel[0]), v - pixel[1]));
      if (found.distance < POINTING_REACH) index = found.index;
    }
    if (!Object.is(index, player.inputs.value(pointer)[0])) player.inputs.set(pointer, [index]);
  }

  /**
   * @param {Frame} frame
   * @param {Grip} grip
   * @param {Pixel} pressed
   * @param {boolean} onKnob If not, the knob jumps to the pointer.
   * @returns {(pixel: Pixel, final: boolean) => void} Moves the handle with the pointer.
   */
  #grab(frame, grip, pressed, onKnob) {
    const { values, inputs, requests, picture } = this.panel.player;
    const handle = picture.handles[grip.handle];
    let first = inputs.value(grip.handle);
    let origin = [grip.x, grip.y, grip.z ?? grip.y].map((ref) => values.number(ref));
    if (onKnob && frame.solid) origin = [...frame.toData(pressed, origin), origin[2]];
    else if (onKnob) origin = frame.toData(pressed, origin);
    else if (grip.among) {
      const candidates = pixelsOf({ frame, values }, ...grip.among);
      const { index } = nearest(candidates, ([x, y]) => Math.hypot(x - pressed[0], y - pressed[1]));
      origin = grip.among.map((ref) => values.list(ref)[index]);
      first = [...origin, index];
    }
    const corner = frame.toData(pressed, origin);
    const onePixel = frame
      .toData([pressed[0] + 1, pressed[1] + 1], origin)
      .map((v, k) => v - corner[k]);

    return ([px, py], final) => {
      const { left, right, top, bottom } = frame.box;
      const [x, y] = frame.toData(
        [Math.min(Math.max(px, left), right), Math.min(Math.max(py, top), bottom)],
        origin,
      );
      const value = first.map((part, j) => {
        const [byX, byY] = grip.gain[j] ?? [0, 0];
        if (!byX && !byY) return part;
        const moved = part + (byX && byX * (x - origin[0])) + (byY && byY * (y - origin[1]));
        // No more digits than a pixel can tell apart, so that links stay readable.
        const unit = 10 ** Math.floor(Math.log10(Math.hypot(byX * onePixel[0], byY * onePixel[1])));
        const rounded = Number((Math.round(moved / unit) * unit).toPrecision(13));
        return Math.min(Math.max(rounded, handle.low[j] ?? -Infinity), handle.high[j] ?? Infinity);
      });
      inputs.held[final ? "delete" : "add"](grip.handle);
      if (value.every(Number.isFinite)) inputs.set(grip.handle, value);
      const changes = handle.keys.flatMap((key, j) =>
        key ? [[key, String(inputs.value(grip.handle)[j])]] : [],
      );
      if (final || handle.live) requests.send(Object.fromEntries(changes), final);
    };
  }
}
