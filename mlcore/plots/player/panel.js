import { frameOf } from "./axes.js";
import { Backdrop } from "./backdrop.js";
import { element, iconButton, setName, setText } from "./dom.js";
import { Gestures } from "./gestures.js";
import { drawMarks, pixelsOf } from "./marks.js";

/** @import {PanelSpec} from "./types.js" */
/** @import {Player} from "./player.js" */

/** One plot: Plotly's backdrop, a canvas over it for what moves, and the knobs to drag. */
export class Panel {
  /** @type {HTMLButtonElement[]} */
  knobs = [];
  #size = { width: 0, height: 0 };
  #camera = "";
  #reporting = 0;

  /**
   * @param {Player} player
   * @param {PanelSpec} spec
   */
  constructor(player, spec) {
    this.player = player;
    this.spec = spec;
    this.title = element("figcaption");
    this.plot = element("div", { class: "dl-plot", "aria-hidden": "true" });
    this.canvas = element("canvas", { role: "img" });
    this.body = element("div", { class: "dl-body" }, this.plot, this.canvas);
    const view = (player.views[`${spec.area} ${this.solid}`] ??= { values: {}, ranges: [] });
    this.backdrop = new Backdrop(
      this.plot,
      view,
      () => player.invalidate(),
      (ends) => this.#report(ends),
    );
    this.zoomButtons = {
      in: iconButton("in", () => this.backdrop.zoom(0.6)),
      out: iconButton("out", () => this.backdrop.zoom(1 / 0.6)),
      whole: iconButton("whole", () => this.backdrop.reset()),
    };
    const tools = element("div", { class: "dl-zoom" }, ...Object.values(this.zoomButtons));
    const attributes = { class: "dl-panel", "data-panel": spec.area };
    this.root = element("figure", attributes, this.title, tools, this.body);
    this.root.style.setProperty("--area", spec.area);
    this.gestures = new Gestures(this);
    this.observer = new ResizeObserver(() => this.layOut());
    this.observer.observe(this.body);
  }

  get frame() {
    return frameOf(this.plot);
  }

  get solid() {
    return "scene" in this.spec.figure.layout;
  }

  /** @param {PanelSpec} spec */
  update(spec) {
    this.spec = spec;
    setText(this.title, spec.title);
    this.title.title = this.canvas.ariaLabel = spec.title;
    for (const [name, button] of Object.entries(this.zoomButtons)) {
      setName(button, this.player.picture.words[name]);
      button.hidden = !spec.zoomable || (this.solid && name !== "whole");
    }
    while (this.knobs.length > spec.grips.length) this.knobs.pop()?.remove();
    spec.grips.forEach((grip, i) => {
      const knob = (this.knobs[i] ??= this.body.appendChild(
        element("button", { type: "button", class: "dl-knob", hidden: "" }),
      ));
      setName(knob, grip.label);
      knob.disabled = !this.player.interactive;
      Object.assign(knob.dataset, { testid: grip.testid, caption: grip.caption ?? "" });
    });
    const anywhere = this.player.interactive && spec.grips.some((grip) => grip.anywhere);
    this.body.classList.toggle("dl-aim", anywhere && !this.solid);
  }

  layOut() {
    const size = { width: this.body.clientWidth, height: this.body.clientHeight };
    if (size.width !== this.#size.width || size.height !== this.#size.height)
      this.player.invalidate();
    this.#size = size;
    this.backdrop.show(this.spec.figure, this.player.look, size);
  }

  /** WebGL eases its camera after a gesture and fires no event for it, so it is watched. */
  cameraMoved() {
    const before = this.#camera;
    this.#camera = String(this.frame?.toPixel(1, 2, 3));
    return this.#camera !== before;
  }

  paint() {
    const { canvas, frame, spec } = this;
    const { values, look } = this.player;
    const [width, height] = Object.values(this.#size).map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    if (!pen || !frame) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    const grips = spec.grips.map((grip) => pixelsOf({ frame, values }, grip.x, grip.y, grip.z)[0]);
    drawMarks({ pen, frame, values, look }, spec.marks, grips);
    grips.forEach(([x, y], i) => {
      // A knob that left the plot waits at its edge, where it can still be grabbed.
      const [u, v] = frame.box.nearest([x, y]);
      this.knobs[i].hidden = Number.isNaN(x + y);
      this.knobs[i].classList.toggle("dl-away", !frame.box.holds([x, y], 1));
      this.knobs[i].style.translate = `${u}px ${v}px`;
    });
  }

  /** @param {number[]} ends Those of a zoom, or none once it is undone. */
  #report(ends) {
    const key = this.spec.window;
    clearTimeout(this.#reporting);
    if (!key) return;
    const rounded = ends.map((end, k) => {
      const span = Math.abs(ends[k ^ 1] - end);
      return Number(end.toFixed(Math.min(Math.max(3 - Math.floor(Math.log10(span)), 0), 20)));
    });
    const send = () => this.player.requests.send({ [key]: rounded.join(" ") || null }, true);
    this.#reporting = window.setTimeout(send, ends.length ? 300 : 0);
  }

  destroy() {
    clearTimeout(this.#reporting);
    this.observer.disconnect();
    this.backdrop.destroy();
    this.root.remove();
  }
}
