/** @import {Changes} from "./types.js" */
/** @typedef {{id: number, changes: Changes, final: boolean}} Request */

const PATIENCE_MS = 3000;

/** Round trips. A new rerun would stop the running one, so only one request is ever in flight. */
export class Requests {
  /** @type {Request | undefined} */
  #flying;
  /** @type {Request | undefined} */
  #waiting;
  #timer = 0;
  // Starts from the time, so that an answer meant for an earlier player matches nothing.
  #id = Date.now();

  /** @param {(request: Request) => void} [post] Absent where there is no server. */
  constructor(post) {
    this.post = post;
  }

  get idle() {
    return !this.#flying;
  }

  /**
   * @param {Changes} changes
   * @param {boolean} final Whether the gesture is over.
   */
  send(changes, final) {
    this.#waiting = { id: ++this.#id, changes: { ...this.#waiting?.changes, ...changes }, final };
    if (!this.#flying) this.#next();
  }

  /** @param {number | undefined} id */
  answered(id) {
    if (this.#flying && id === this.#flying.id) this.#next();
  }

  #next() {
    clearTimeout(this.#timer);
    this.#flying = this.post && this.#waiting;
    this.#waiting = undefined;
    if (!this.#flying) return;
    this.#timer = window.setTimeout(() => this.#next(), PATIENCE_MS);
    this.post?.(this.#flying);
  }
}
