import { element, iconButton, setIcon, setName, setText } from "./dom.js";

/** @import {ClockSpec} from "./types.js" */
/** @import {Player} from "./player.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const SECONDS_PER_RUN = 10;
const SLOWEST_TICKS_PER_SECOND = 1;

/** Play, pause, step and scrub. While playing, its position lies between two ticks. */
export class Clock {
  position = 0;
  playing = false;
  /** @type {ClockSpec | undefined} */
  #spec;
  #lastTime = 0;
  #calm = matchMedia("(prefers-reduced-motion: reduce)");

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.play = iconButton("play", () => this.toggle());
    this.back = iconButton("back", () => this.seek(Math.ceil(this.position) - 1));
    this.forward = iconButton("forward", () => this.seek(this.step + 1));
    this.scrub = element("input", { type: "range", min: "0", step: "1", "data-testid": "scrub" });
    this.scrub.oninput = () => this.seek(this.scrub.valueAsNumber);
    this.reading = element("span", { class: "dl-reading" });
    this.speed = element("select", { "data-testid": "speed" });
    this.speed.append(...SPEEDS.map((speed) => new Option("", String(speed), false, speed === 1)));
    const controls = [this.back, this.play, this.forward, this.scrub, this.reading, this.speed];
    this.root = element("div", { class: "dl-clock" }, ...controls);
  }

  get step() {
    return Math.floor(this.position);
  }

  get #ticks() {
    return this.#spec?.ticks ?? 0;
  }

  /** @param {ClockSpec | undefined} spec */
  update(spec) {
    const { words, lang } = this.player.picture;
    const wasAtEnd = this.position >= this.#ticks;
    const opening = spec?.opens_at !== this.#spec?.opens_at ? spec?.opens_at : undefined;
    this.#spec = spec;
    this.root.hidden = !spec;
    this.scrub.max = String(this.#ticks);
    for (const name of /** @type {const} */ (["back", "forward", "scrub", "speed"])) {
      setName(this[name], words[name]);
    }
    SPEEDS.forEach((speed, i) => setText(this.speed.options[i], `${speed.toLocaleString(lang)}×`));
    this.#setPlaying(this.playing && Boolean(spec));
    this.#moveTo(wasAtEnd ? (opening ?? this.#ticks) : this.position);
  }

  /** The next picture opens where it asks to, whatever was shown before. */
  forget() {
    this.#spec = undefined;
    this.seek(0);
  }

  /** Plays from the first step, or only goes there for a reader who asked for less motion. */
  replay() {
    this.seek(0);
    if (!this.#calm.matches) this.toggle();
  }

  toggle() {
    if (this.playing) return this.seek(this.step);
    if (this.position >= this.#ticks) this.#moveTo(0);
    this.#lastTime = performance.now();
    this.#setPlaying(true);
    this.player.invalidate();
  }

  /** @param {number} tick */
  seek(tick) {
    this.#setPlaying(false);
    this.#moveTo(tick);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(Math.ceil(this.position) - stride),
      ArrowRight: () => this.seek(this.step + stride),
      Home: () => this.seek(0),
      End: () => this.seek(this.#ticks),
    };
    if (!this.#spec || !actions[event.key] || event.altKey || event.ctrlKey || event.metaKey)
      return;
    event.preventDefault();
    actions[event.key]();
  }

  /** @param {number} time */
  advance(time) {
    if (!this.playing) return;
    const seconds = Math.min(Math.max(time - this.#lastTime, 0), 100) / 1000;
    // The first steps are the long ones, so the pace starts slow and picks up.
    const cruise = Math.max(this.#ticks / SECONDS_PER_RUN, SLOWEST_TICKS_PER_SECOND);
    const pace = Math.min(cruise, 2.5 + this.position / 2);
    this.#lastTime = time;
    this.#moveTo(this.position + seconds * pace * Number(this.speed.value));
    if (this.position >= this.#ticks) this.#setPlaying(false);
  }

  paint() {
    if (!this.#spec) return;
    const { caption, reading } = this.#spec;
    const count = this.player.values.text(reading, this.player.look.lang);
    setText(this.reading, caption.replace("{}", count));
    if (this.scrub.valueAsNumber !== this.step) this.scrub.value = String(this.step);
  }

  /** @param {number} position */
  #moveTo(position) {
    this.position = Math.min(Math.max(position, 0), this.#ticks);
    this.player.inputs.set("clock", [this.#calm.matches ? this.step : this.position]);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    if (playing !== this.playing) setIcon(this.play, playing ? "pause" : "play");
    this.playing = playing;
    setName(this.play, this.player.picture.words[playing ? "pause" : "play"]);
  }
}
