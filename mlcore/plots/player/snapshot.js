import { plotly } from "./backdrop.js";
import { element } from "./dom.js";

/** @import {Player} from "./player.js" */

const SHARPNESS = 2;

/**
 * Downloads the panels as they stand, paths included, as one PNG.
 * @param {Player} player
 */
export async function saveSnapshot({ stage, panels, look, picture }) {
  // On a phone the stage has no box of its own, so the frame comes from its parts.
  const boxes = Array.from(stage.children, (part) => part.getBoundingClientRect());
  const [left, top] = [boxes.map((box) => box.left), boxes.map((box) => box.top)].map((v) =>
    Math.min(...v),
  );
  const [right, bottom] = [boxes.map((box) => box.right), boxes.map((box) => box.bottom)].map((v) =>
    Math.max(...v),
  );
  const origin = new DOMRect(left, top, right - left, bottom - top);
  const { file, caveat } = picture.words;
  const footer = caveat ? 24 * look.scale : 0;
  const canvas = element("canvas");
  Object.assign(canvas, {
    width: origin.width * SHARPNESS,
    height: (origin.height + footer) * SHARPNESS,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = look.paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SHARPNESS, SHARPNESS);
  pen.translate(-origin.left, -origin.top);
  for (const panel of panels.values()) {
    const { left, top, width, height } = panel.body.getBoundingClientRect();
    const backdrop = new Image();
    backdrop.src = await plotly().toImage(panel.plot, { width, height, scale: SHARPNESS });
    await backdrop.decode();
    for (const layer of [backdrop, panel.canvas]) pen.drawImage(layer, left, top, width, height);
    const { color, font } = getComputedStyle(panel.title);
    Object.assign(pen, { fillStyle: color, font }).fillText(panel.spec.title, left, top - 6, width);
  }
  pen.fillText(caveat, origin.left, origin.bottom + footer * 0.7, origin.width);
  element("a", { href: canvas.toDataURL(), download: `${file}.png` }).click();
}
