// Pointer and keyboard gestures on a panel: dragging handles, pointing at examples, zooming.

import { clamp } from "./box.js";
import { pixelsOf } from "./marks.js";

/** @import {Grip, Pixel} from "./types.js" */
/** @import {Frame} from "./axes.js" */
/** @import {Panel} from "./panel.js" */

/** @type {Record<string, Pixel>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINTING_REACH = 24;

/**
 * @param {Pixel[]} pixels
 * @param {Pixel} pixel
 * @param {number} across 0 if only height counts.
 */
function nearest(pixels, [x, y], across = 1) {
  const distances = pixels.map(([u, v]) => Math.hypot(across * (u - x), v - y) || 0);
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
    body.onpointermove = (event) => this.#move(event);
    body.onpointerup = (event) => this.#release(this.#pixel(event));
    body.onpointercancel = () => this.#release(this.#last);
    body.onpointerleave = (event) => event.pointerType === "touch" || this.#point();
    body.onclick = (event) => this.#tap(event);
    body.onkeydown = (event) => this.#nudge(event);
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
    if (!knob && (frame.solid || event.pointerType === "touch" || !frame.box.holds(pixel))) return;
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
    if (grip && frame && !frame.solid && frame.box.holds(pixel)) {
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
    if (!spec.zoomable || !frame || frame.solid || !frame.box.holds(pixel)) return;
    event.preventDefault();
    backdrop.zoom(Math.exp(clamp(event.deltaY, -150, 150) / 500), pixel);
  }

  /** @param {Pixel} [pixel] */
  #point(pixel) {
    const { frame, spec, player } = this.panel;
    if (!frame || !spec.target) return;
    const { pointer, x, y } = spec.target;
    let index = NaN;
    if (pixel) {
      const pixels = pixelsOf({ frame, values: player.values }, x ?? y, y);
      const found = nearest(pixels, pixel, x === undefined ? 0 : 1);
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
    if (onKnob) origin = [...frame.toData(pressed, origin), origin[2]];
    else if (grip.among) {
      const { index } = nearest(pixelsOf({ frame, values }, ...grip.among), pressed);
      origin = grip.among.map((ref) => values.list(ref)[index]);
      first = [...origin, index];
    }
    const corner = frame.toData(pressed, origin);
    const beside = frame.toData([pressed[0] + 1, pressed[1] + 1], origin);
    const onePixel = beside.map((part, k) => part - corner[k]);

    return (pixel, final) => {
      const [x, y] = frame.toData(frame.box.nearest(pixel), origin);
      const value = first.map((part, j) => {
        const [byX, byY] = grip.gain[j] ?? [0, 0];
        if (!byX && !byY) return part;
        const moved = part + (byX && byX * (x - origin[0])) + (byY && byY * (y - origin[1]));
        // No more digits than a pixel can tell apart, so that links stay readable.
        const unit = 10 ** Math.floor(Math.log10(Math.hypot(byX * onePixel[0], byY * onePixel[1])));
        const rounded = Number((Math.round(moved / unit) * unit).toPrecision(13));
        return clamp(rounded, handle.low[j] ?? -Infinity, handle.high[j] ?? Infinity);
      });
      inputs.held[final ? "delete" : "add"](grip.handle);
      if (value.every(Number.isFinite)) inputs.set(grip.handle, value);
      const sent = inputs.value(grip.handle).map((part, j) => [handle.keys[j], String(part)]);
      const changes = sent.filter(([key]) => key);
      if (final || handle.live) requests.send(Object.fromEntries(changes), final);
    };
  }
}
