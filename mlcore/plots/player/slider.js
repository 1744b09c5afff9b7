import { element, setText } from "./dom.js";
import { formatNumber } from "./format.js";

/** @import {SliderSpec} from "./types.js" */
/** @import {Player} from "./player.js" */

const ALL_DIGITS = 12; // the values are round, but for one that was typed

/** A range input over a list of values. Its index drives the picture while the thumb moves. */
export class Slider {
  /** @type {SliderSpec | undefined} */
  #spec;
  #untouched = "";

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.name = element("span", { class: "dl-name" });
    this.input = element("input", { type: "range", min: "0", step: "1", "data-testid": "alpha" });
    this.limit = element("span", { class: "dl-limit", "data-testid": "limit" });
    // The box lies over an unseen copy of the value, which sets its width.
    this.reading = element("span");
    const typing = { type: "text", maxlength: "24", spellcheck: "false", "data-testid": "typed" };
    this.box = element("input", typing);
    const value = element("span", { class: "dl-reading dl-typed" }, this.reading, this.box);
    const track = element("span", { class: "dl-track" }, this.limit, this.input);
    this.root = element("div", { class: "dl-slider" }, this.name, track, value);
    this.input.oninput = () => this.#move(false);
    this.input.onchange = () => this.#move(true);
    this.box.onfocus = () => this.#startTyping();
    this.box.onblur = () => this.#endTyping();
    this.box.onkeydown = (event) => {
      if (event.key === "Escape") this.#startTyping();
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      this.input.focus();
    };
    // A thumb let go where it began fires no change event.
    this.input.onpointerup = () =>
      setTimeout(() => player.inputs.held.has("slider") && this.#move(true));
  }

  /** Whether the arrays that show other values are here, so that moving needs no server. */
  get previewing() {
    return this.player.late.has(this.#spec?.preview ?? "");
  }

  /**
   * @param {SliderSpec | undefined} spec
   * @param {boolean} current
   */
  update(spec, current) {
    const { inputs } = this.player;
    const shown = this.#spec?.values[inputs.value("slider")[0]];
    this.#spec = spec;
    this.root.hidden = !spec;
    if (!spec) return inputs.rest("slider", [0], true);
    setText(this.name, spec.label);
    this.root.style.setProperty("--accent", spec.color);
    this.input.max = String(spec.values.length - 1);
    for (const control of [this.input, this.box])
      Object.assign(control, { ariaLabel: spec.label, disabled: !this.player.interactive });
    this.limit.hidden = !spec.limit;
    if (spec.limit) {
      this.limit.dataset.label = spec.limit.label;
      this.limit.classList.toggle("dl-sharp", spec.limit.sharp);
      this.limit.style.setProperty("--at", String(spec.limit.at / (spec.values.length - 1)));
    }
    // The list may have gained or lost a value under a thumb that is still moving.
    if (shown !== undefined && spec.values.includes(shown))
      inputs.set("slider", [spec.values.indexOf(shown)]);
    inputs.rest("slider", [spec.index], current);
    this.input.value = String(inputs.value("slider")[0]);
  }

  paint() {
    if (!this.#spec) return;
    const value = this.#spec.values[this.input.valueAsNumber];
    const text = formatNumber(this.player.look.lang, value, ALL_DIGITS);
    setText(this.reading, text);
    if (document.activeElement !== this.box && this.box.value !== text) this.box.value = text;
    if (this.input.ariaValueText !== text) this.input.ariaValueText = text;
    this.root.dataset.ready = String(this.previewing);
  }

  /** In a form that can be edited and read back, which "2×10⁻⁵" is not. */
  #startTyping() {
    const plain = String(this.#spec?.values[this.input.valueAsNumber]);
    this.box.value = this.player.look.lang === "fr" ? plain.replace(".", ",") : plain;
    this.#untouched = this.box.value;
    this.box.select();
  }

  /** The server reads the text, or refuses it. An empty box asks for the default. */
  #endTyping() {
    const text = this.box.value.trim();
    if (this.#spec && text !== this.#untouched)
      this.player.requests.send({ [this.#spec.key]: text || null }, true);
    this.#untouched = text;
    this.player.invalidate();
  }

  /** @param {boolean} final */
  #move(final) {
    const { inputs, requests } = this.player;
    const index = this.input.valueAsNumber;
    if (!this.#spec) return;
    inputs.held[final ? "delete" : "add"]("slider");
    inputs.set("slider", [index]);
    if (final || !this.previewing) {
      requests.send({ [this.#spec.key]: String(this.#spec.values[index]) }, final);
    }
  }
}
