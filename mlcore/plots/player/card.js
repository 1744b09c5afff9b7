import { element, setText } from "./dom.js";

/** @import {CardSpec} from "./types.js" */
/** @import {Player} from "./player.js" */

/** Markup made and escaped in Python, whose slots are filled here as text. */
export class Card {
  /** @type {CardSpec} */
  #spec = { html: "", slots: [], late: false, follows_slider: false };
  /** @type {HTMLElement[]} */
  #parts = [];

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.root = element("div", { class: "dl-card" });
    this.root.onclick = (event) => {
      const button = /** @type {Element} */ (event.target).closest("[data-changes]");
      if (button) player.requests.send(JSON.parse(button.getAttribute("data-changes") ?? ""), true);
    };
  }

  /** @param {CardSpec} spec */
  update(spec) {
    if (spec.html !== this.#spec.html) {
      const focused = this.root.querySelector(":focus")?.getAttribute("data-changes");
      this.root.innerHTML = spec.html;
      this.#parts = Array.from(this.root.querySelectorAll("[data-slot], [data-when]"));
      for (const button of this.root.querySelectorAll("button")) {
        button.disabled = !this.player.interactive;
        if (button.dataset.changes === focused) button.focus();
      }
    }
    this.#spec = spec;
    this.root.toggleAttribute("data-pending", spec.late);
    this.root.style.setProperty("--area", spec.area ?? "auto");
    // A card on the stage may scroll, so the keyboard must be able to reach it.
    if (spec.area) Object.assign(this.root, { tabIndex: 0 }).dataset.card = spec.area;
    else for (const name of ["tabindex", "data-card"]) this.root.removeAttribute(name);
  }

  paint() {
    const { values, look, inputs, slider } = this.player;
    const behind = inputs.moved("slider") && !(this.#spec.follows_slider && slider.previewing);
    this.root.toggleAttribute("data-behind", behind);
    for (const part of this.#parts) {
      const slot = this.#spec.slots[Number(part.dataset.slot ?? part.dataset.when)];
      if (part.dataset.slot) setText(part, values.text(slot, look.lang));
      else part.hidden = !values.number(slot.value);
    }
  }
}
