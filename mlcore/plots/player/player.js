// The player knows no page, loss or method: it shows whatever picture Python sends.

import { Card } from "./card.js";
import { Clock } from "./clock.js";
import { element, iconButton, setName } from "./dom.js";
import { Inputs } from "./inputs.js";
import { Panel } from "./panel.js";
import { Requests } from "./requests.js";
import { Slider } from "./slider.js";
import { saveSnapshot } from "./snapshot.js";
import { Values } from "./values.js";

/** @import {LateCards, Look, Picture, Value} from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {Picture} picture
 * @returns {Look}
 */
function lookOf(root, picture) {
  const { lang } = picture;
  const scale = picture.scale * Math.min(Math.max(innerWidth / 1500, 1), 1.2); // grows on wide screens
  // Whatever the host page, light text means a dark theme.
  const { color, fontFamily } = getComputedStyle(root);
  const dark = Number(color.match(/[\d.]+/g)?.[1]) > 128;
  root.style.colorScheme = dark ? "dark" : "light";
  /** @param {string} text */
  const resolve = (text) => text.replace(/light-dark\((#\w+), (#\w+)\)/g, dark ? "$2" : "$1");
  return { scale, lang, resolve, font: fontFamily, paper: dark ? "#14181f" : "#ffffff" };
}

export class Player {
  /** @type {Map<string, Panel>} */
  panels = new Map();
  /** @type {Card[]} */
  cards = [];
  /** @type {Record<string, import("./backdrop.js").View>} */
  views = {};
  inputs = new Inputs(() => this.invalidate());
  /** @type {LateCards | undefined} */
  #lateCards;
  #stale = false;
  #frame = 0;
  #content = "";
  #painted = "";
  #revision = 0;
  #listeners = new AbortController();
  #surroundings = new ResizeObserver(() => requestAnimationFrame(() => this.#fillScreen()));

  /**
   * @param {HTMLElement} parent
   * @param {Picture} picture
   * @param {Map<string, Value>} [late]
   * @param {Requests["post"]} [post]
   */
  constructor(parent, picture, late = new Map(), post = undefined) {
    this.picture = picture;
    this.late = late;
    this.interactive = Boolean(post);
    this.requests = new Requests(post);
    this.values = new Values([], this.inputs, late);
    this.clock = new Clock(this);
    this.slider = new Slider(this);
    this.save = iconButton("save", () => saveSnapshot(this));
    this.stage = element("div", { class: "dl-stage" });
    this.bar = element("div", { class: "dl-bar" }, this.clock.root, this.slider.root, this.save);
    this.footer = element("div", { class: "dl-footer" });
    const attributes = { class: "dl-player", "data-testid": "player", tabindex: "-1" };
    this.root = parent.appendChild(element("div", attributes, this.stage, this.bar, this.footer));
    this.look = lookOf(this.root, picture);
    document.addEventListener("keydown", (event) => this.#press(event), this.#listeners);
    for (let box = parent.parentElement; box; box = box.parentElement)
      this.#surroundings.observe(box);
    this.update(picture);
  }

  /**
   * @param {Picture} picture
   * @param {number} [answered] The request that this picture answers.
   */
  update(picture, answered) {
    this.requests.answered(answered);
    this.picture = picture;
    this.look = lookOf(this.root, picture);
    this.values = new Values(picture.nodes, this.inputs, this.late);
    this.#content = picture.nodes.map((node) => node.array?.bdata).join();
    setName(this.save, picture.words.save);
    const areas = picture.areas.map((row) => `"${row}"`).join(" ");
    const { columns, rows } = picture;
    const { scale } = this.look;
    const bar = picture.clock || picture.slider ? 3.3 : 0;
    const below = Math.max(2.2, bar + 1.85 * picture.footer_lines);
    for (const [name, value] of Object.entries({ areas, columns, rows, scale, below })) {
      this.root.style.setProperty(`--${name}`, String(value));
    }
    for (const [name, handle] of Object.entries(picture.handles)) {
      this.inputs.rest(name, handle.value, this.requests.idle);
    }
    this.clock.update(picture.clock);
    this.slider.update(picture.slider, this.requests.idle);
    this.#updatePanels();
    this.#updateCards();
    this.#fillScreen();
    for (const panel of this.panels.values()) panel.layOut();
    this.invalidate();
  }

  /** @param {LateCards | undefined} lateCards They may come before their picture, or after it. */
  receiveCards(lateCards) {
    this.#lateCards = lateCards;
    this.#updateCards();
    this.invalidate();
  }

  /** Asks for a paint at the next frame. */
  invalidate() {
    this.#stale = true;
    this.values.forget();
    this.#frame ||= requestAnimationFrame((time) => this.#tick(time));
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    this.#frame = -1;
    this.#listeners.abort();
    this.#surroundings.disconnect();
    for (const panel of this.panels.values()) panel.destroy();
    this.root.remove();
  }

  /** Tells the stylesheet how much of the screen is taken by what stands above the player. */
  #fillScreen() {
    let above = this.root.getBoundingClientRect().top;
    for (let box = this.root.parentElement; box; box = box.parentElement) above += box.scrollTop;
    this.root.style.setProperty("--above", `${Math.round(above)}px`);
  }

  #updatePanels() {
    const specs = this.picture.panels;
    for (const [area, panel] of this.panels) {
      const spec = specs.find((each) => each.area === area);
      if (spec && panel.solid === "scene" in spec.figure.layout) continue;
      panel.destroy();
      this.panels.delete(area);
    }
    specs.forEach((spec, i) => {
      const panel = this.panels.get(spec.area) ?? new Panel(this, spec);
      this.panels.set(spec.area, panel);
      if (this.stage.children[i] !== panel.root)
        this.stage.insertBefore(panel.root, this.stage.children[i]);
      panel.update(spec);
    });
  }

  #updateCards() {
    const markup = this.#lateCards?.picture === this.picture.id ? this.#lateCards.markup : [];
    while (this.cards.length > this.picture.cards.length) this.cards.pop()?.root.remove();
    this.picture.cards.forEach((spec, i) => {
      const card = (this.cards[i] ??= new Card(this));
      const home = spec.area ? this.stage : this.footer;
      if (card.root.parentNode !== home) home.append(card.root);
      const html = markup[i];
      card.update(typeof html === "string" ? { ...spec, html, late: false } : spec);
    });
  }

  /** @param {number} time */
  #tick(time) {
    this.clock.advance(time);
    const solids = [...this.panels.values()].filter((panel) => panel.solid);
    if (solids.some((panel) => panel.cameraMoved()) || this.#stale) this.#paint();
    const again = this.clock.playing || solids.length;
    this.#frame = again ? requestAnimationFrame((next) => this.#tick(next)) : 0;
  }

  #paint() {
    this.#stale = false;
    for (const part of [...this.panels.values(), ...this.cards, this.clock, this.slider])
      part.paint();
    if (![...this.panels.values()].every((panel) => panel.frame)) return;
    const previewed = this.slider.previewing && this.inputs.moved("slider");
    const painted = previewed
      ? `${this.picture.slider?.preview} ${this.inputs.value("slider")}`
      : this.#content;
    if (painted !== this.#painted) this.root.dataset.revision = String(++this.#revision);
    this.#painted = painted;
    this.root.dataset.step = String(this.clock.step);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const ownKeys = target.matches(
      event.key === " " ? "button, select, [type=text]" : "input, select",
    );
    const aimedHere = this.root.contains(target) || target.contains(this.root);
    if (aimedHere && !ownKeys && !event.defaultPrevented) this.clock.press(event);
  }
}
