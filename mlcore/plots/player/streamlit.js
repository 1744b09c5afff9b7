// The player as a Streamlit component. Its entry functions run again at each change of data.

import { Player } from "./player.js";
import { unpack } from "./values.js";

/** @import {LateCards, Packed, Value} from "./types.js" */

/**
 * @typedef {object} Component
 * @property {Uint8Array} data JSON text.
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: object) => void} setTriggerValue
 */

/** @type {Map<HTMLElement, Player>} */
const players = new Map();
/** @type {Map<string, Value>} */
const late = new Map();
/** @type {AbortController | undefined} */
let clicker;
/** @type {LateCards | undefined} */
let lateCards;
let lastEpisode = "";
let lastReplays = 0;

/** @param {Uint8Array} bytes */
const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/** @param {Component} component */
export function showPicture({ data, parentElement, setTriggerValue }) {
  const { picture, answered, episode, replays } = parsed(data);
  // Setting it again, even to the same value, would restyle the whole page.
  if (document.documentElement.lang !== picture.lang) document.documentElement.lang = picture.lang;
  const player = players.get(parentElement);
  if (episode !== lastEpisode) player?.clock.forget();
  lastEpisode = episode;
  if (player) player.update(picture, answered);
  else {
    /** @param {object} request */
    const post = (request) => setTriggerValue("request", request);
    players.set(parentElement, new Player(parentElement, picture, late, post));
    players.get(parentElement)?.receiveCards(lateCards);
  }
  if (replays > lastReplays) player?.clock.replay();
  lastReplays = replays;
  return () => {
    // Streamlit also calls this for a run that a newer one overtook, while still mounted.
    if (parentElement.isConnected) return;
    players.get(parentElement)?.destroy();
    players.delete(parentElement);
  };
}

/**
 * A clicker sends PageUp and PageDown, which must work wherever the focus was left.
 * @param {Component} component
 */
export function listenToClicker({ setTriggerValue }) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const way = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 }[event.key];
    const needsArrows = /** @type {Element} */ (event.target).matches(
      "input, textarea, [role=slider], .dl-player, .dl-player *",
    );
    if (!way || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    if (needsArrows && event.key.startsWith("Arrow")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) setTriggerValue("click", { way });
  };
  clicker?.abort();
  const listening = (clicker = new AbortController());
  document.addEventListener("keydown", press, { capture: true, signal: listening.signal });
  return () => listening.abort();
}

/** @param {Component} component */
export function receiveLate({ data }) {
  late.clear();
  for (const [name, packed] of Object.entries(parsed(data))) {
    late.set(name, unpack(/** @type {Packed} */ (packed)));
  }
  for (const player of players.values()) {
    if (player.inputs.moved("slider")) player.invalidate();
    else player.slider.paint();
  }
}

/** @param {Component} component */
export function receiveCards({ data }) {
  lateCards = parsed(data);
  for (const player of players.values()) player.receiveCards(lateCards);
}
