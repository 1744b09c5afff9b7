// The view as one PNG: plots, knobs, cards, and where the clock and the slider stand.

import { plotly } from "./backdrop.js";
import { element } from "./dom.js";
import { copyOf, embeddedFonts, imageOf } from "./lettering.js";

/** @import {Card} from "./card.js" */
/** @import {Panel} from "./panel.js" */
/** @import {Player} from "./player.js" */
/** @import {Look} from "./types.js" */

const SHARPNESS = 2;
const MARGIN = 12;
const MOST_PIXELS = 16e6; // phones refuse a larger canvas
const PATIENCE_MS = 5000;

/** @param {Player} player */
export async function saveSnapshot(player) {
  const { stage, root, picture, look } = player;
  const fonts = await embeddedFonts(look.font);
  for (let waited = 0; waited < PATIENCE_MS && root.querySelector("[data-pending]"); waited += 50)
    await new Promise((wake) => setTimeout(wake, 50));
  await new Promise(requestAnimationFrame);

  // On a phone the stage has no box of its own, so the frame comes from its parts.
  const boxes = Array.from(stage.children, (part) => part.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left));
  const top = Math.min(...boxes.map((box) => box.top));
  const width = Math.max(...boxes.map((box) => box.right)) - left;
  const onStage = player.cards.filter((card) => card.root.parentNode === stage);
  const cards = onStage.map((card) => placed(card, boxes));
  const layers = [...player.panels.values()].map((panel) => panelLayer(panel, look));

  let bottom = Math.max(...[...boxes, ...cards.map(({ box }) => box)].map((box) => box.bottom));
  const lineHeight = 24 * look.scale;
  const notes = [readings(player), picture.words.caveat].filter(Boolean);
  const notesTop = bottom;
  bottom += notes.length * lineHeight;
  for (const card of player.cards.filter((each) => !onStage.includes(each))) {
    const copy = copyOf(card.root);
    cards.push({ copy, box: new DOMRect(left, bottom + 6, copy.width, copy.height) });
    bottom += 6 + copy.height;
  }

  const size = [width + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const sharpness = Math.min(SHARPNESS, Math.sqrt(MOST_PIXELS / (size[0] * size[1])));
  const canvas = element("canvas");
  [canvas.width, canvas.height] = size.map((side) => side * sharpness);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = look.paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(sharpness, sharpness);
  pen.translate(MARGIN - left, MARGIN - top);
  for (const draw of layers) await draw(pen);
  for (const { copy, box } of cards)
    pen.drawImage(await imageOf(copy, fonts), box.x, box.y, box.width, box.height);
  Object.assign(pen, { fillStyle: getComputedStyle(root).color, font: fontOf(look, 14) });
  notes.forEach((note, i) => pen.fillText(note, left, notesTop + (i + 0.75) * lineHeight, width));
  element("a", { href: canvas.toDataURL(), download: `${picture.words.file}.png` }).click();
}

/** @type {(look: Look, size: number) => string} */
const fontOf = (look, size) => `600 ${size * look.scale}px ${look.font}`;

/** @param {Player} player */
function readings({ clock, slider, picture }) {
  const step = picture.clock && clock.reading.textContent;
  const value = picture.slider && `${picture.slider.label} = ${slider.reading.textContent}`;
  return [step, value].filter(Boolean).join(" · ");
}

/**
 * A card is shown whole, even if it scrolls: it grows downwards, or shrinks if that is taken.
 * @param {Card} card
 * @param {DOMRect[]} boxes Of all that is on the stage.
 */
function placed(card, boxes) {
  const [copy, own] = [copyOf(card.root), card.root.getBoundingClientRect()];
  const below = boxes.filter(
    (box) => box.top > own.top && box.left < own.right && box.right > own.left,
  );
  const room = Math.min(...below.map((box) => box.top - own.top));
  const scale = Math.min(1, own.width / copy.width, room / copy.height);
  return { copy, box: new DOMRect(own.x, own.y, copy.width * scale, copy.height * scale) };
}

/**
 * Takes all that moves at once, since the clock may run on while the image is put together.
 * @param {Panel} panel
 * @param {Look} look
 * @returns {(pen: CanvasRenderingContext2D) => Promise<void>}
 */
function panelLayer({ body, plot, canvas, title, knobs, spec }, look) {
  const { left, top, width, height } = body.getBoundingClientRect();
  const { color } = getComputedStyle(title);
  const marks = createImageBitmap(canvas);
  const grips = knobs
    .filter((knob) => !knob.hidden)
    .map((knob) => ({ box: knob.getBoundingClientRect(), caption: knob.dataset.caption ?? "" }));
  return async (pen) => {
    const backdrop = new Image();
    backdrop.src = await plotly().toImage(plot, { width, height, scale: SHARPNESS });
    await backdrop.decode();
    for (const layer of [backdrop, await marks]) pen.drawImage(layer, left, top, width, height);
    Object.assign(pen, { fillStyle: color, font: fontOf(look, 14) });
    pen.fillText(spec.title, left, top - 6, width);
    for (const { box, caption } of grips) drawKnob(pen, box, caption, color, look);
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {DOMRect} box
 * @param {string} caption
 * @param {string} color
 * @param {Look} look
 */
function drawKnob(pen, box, caption, color, look) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  pen.save();
  [1, 0.8, 0.27].forEach((share, i) => {
    pen.fillStyle = i % 2 ? look.paper : color;
    pen.beginPath();
    pen.arc(x, y, (share * box.width) / 2, 0, 2 * Math.PI);
    pen.fill();
  });
  Object.assign(pen, { font: fontOf(look, 13), textAlign: "center" });
  Object.assign(pen, { strokeStyle: look.paper, lineWidth: 3, lineJoin: "round" });
  pen.strokeText(caption, x, y - box.height * 0.85);
  pen.fillText(caption, x, y - box.height * 0.85);
  pen.restore();
}
