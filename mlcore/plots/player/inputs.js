/** Where each input stands now, and where the server last put it. */
export class Inputs {
  /** @type {Map<string, number[]>} */
  #now = new Map();
  /** @type {Map<string, number[]>} */
  #resting = new Map();
  /** @type {Set<string>} Inputs under the user's finger, which the server must not move. */
  held = new Set();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {string} name */
  value(name) {
    return this.#now.get(name) ?? [NaN];
  }

  /** @param {string} name */
  moved(name) {
    const now = this.value(name);
    return this.#resting.get(name)?.some((part, i) => part !== now[i]) ?? false;
  }

  /**
   * @param {string} name
   * @param {number[]} value
   */
  set(name, value) {
    this.#now.set(name, value);
    this.onChange();
  }

  /**
   * @param {string} name
   * @param {number[]} value
   * @param {boolean} current False while the server has yet to hear of the user's last move.
   */
  rest(name, value, current) {
    this.#resting.set(name, value);
    if (!this.#now.has(name) || (current && !this.held.has(name))) this.set(name, value);
  }
}
