// Draws the marks on the canvas that lies over a plot.

import { between } from "./box.js";
import { Labels } from "./labels.js";
import { strokeSegments, traceSymbol } from "./shapes.js";

/** @import {Look, Mark, Pixel, Ref} from "./types.js" */
/** @import {Frame} from "./axes.js" */
/** @import {Values} from "./values.js" */

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} pen
 * @property {Frame} frame
 * @property {Values} values
 * @property {Look} look
 * @property {Labels} labels
 */

// Where along a line its label is tried, as shares of the visible length.
const LABEL_PLACES = [0.62, 0.45, 0.8, 0.3, 0.92, 0.15];
const OVERHANG = 5; // how far marks may reach beyond the axes, in pixels

/**
 * @param {{frame: Frame, values: Values}} brush
 * @param {Ref} x
 * @param {Ref} y
 * @param {Ref} [z]
 * @returns {Pixel[]}
 */
export function pixelsOf({ frame, values }, x, y, z) {
  const [xs, ys, zs] = [values.list(x), values.list(y), z === undefined ? [0] : values.list(z)];
  const pixels = [];
  for (let i = 0; i < Math.max(xs.length, ys.length) && xs.length && ys.length; i++) {
    pixels.push(frame.toPixel(xs[i % xs.length], ys[i % ys.length], zs[i % zs.length]));
  }
  return pixels;
}

/**
 * Each mark's two ends; a single start or end is shared by all.
 * @param {Brush} brush
 * @param {Mark} mark
 * @returns {[Pixel, Pixel][]}
 */
function spansOf(brush, { x, y, x2, y2 }) {
  const [from, to] = [pixelsOf(brush, x, y), pixelsOf(brush, x2 ?? x, y2 ?? y)];
  const length = from.length && to.length && Math.max(from.length, to.length);
  return Array.from({ length }, (_, i) => [from[i % from.length], to[i % to.length]]);
}

/**
 * @param {Brush} brush
 * @param {Mark} mark
 * @param {Pixel[]} pixels
 * @param {number} size
 */
function stamp({ pen, frame, look }, mark, pixels, size, outlined = true) {
  const ring = mark.symbol === "ring";
  pen.setLineDash([]);
  pen.strokeStyle = ring ? pen.fillStyle : look.paper;
  pen.lineWidth = (ring ? mark.width : 2) * look.scale;
  for (const pixel of pixels) {
    if (!frame.box.holds(pixel, OVERHANG)) continue;
    traceSymbol(pen, mark.symbol, pixel, size * look.scale);
    if (outlined || ring) pen.stroke();
    if (!ring) pen.fill();
  }
}

/**
 * An arrowhead at the plot's edge for each pixel that is too far out to be stamped.
 * @param {Brush} brush
 * @param {Pixel[]} pixels
 * @param {number} size
 * @returns {Pixel[]} Where they are.
 */
function pointOutwards({ pen, frame, look }, pixels, size, inLine = false) {
  const gone = pixels.filter((at) => !frame.box.holds(at, OVERHANG) && !at.some(Number.isNaN));
  const length = (5 + 1.4 * size) * look.scale;
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: look.paper, lineWidth: 2 * look.scale });
  return gone.map((pixel) => {
    const { at, angle } = frame.box.edgeTowards(pixel, inLine);
    pen.beginPath();
    pen.moveTo(...at);
    for (const turn of [-0.55, 0, 0.55]) {
      const reach = turn ? length : 0.55 * length; // its back is notched
      pen.lineTo(at[0] - reach * Math.cos(angle + turn), at[1] - reach * Math.sin(angle + turn));
    }
    pen.closePath();
    pen.stroke();
    pen.fill();
    return at;
  });
}

/** @param {[Pixel, Pixel][]} segments */
function anchorsAlong(segments) {
  let total = 0;
  const reached = segments.map(([a, b]) => (total += Math.hypot(b[0] - a[0], b[1] - a[1])));
  return (total ? LABEL_PLACES : []).map((share) => {
    const i = reached.findIndex((length) => length >= share * total);
    const back = (reached[i] - share * total) / (reached[i] - (reached[i - 1] ?? 0));
    return between(...segments[i], 1 - back);
  });
}

/** @type {Record<Mark["kind"], (brush: Brush, mark: Mark) => Pixel[]>} Each returns label anchors. */
const DRAW = {
  path(brush, mark) {
    const { pen, frame, values, look } = brush;
    const pixels = pixelsOf(brush, mark.x, mark.y, mark.z);
    const whole = frame.box.visibleSegments(pixels);
    brush.labels.noteLine(whole, look.resolve(mark.color));
    if (mark.fill) {
      pen.beginPath();
      for (const [i, pixel] of pixels.entries())
        pen[pixels[i - 1]?.every(Number.isFinite) ? "lineTo" : "moveTo"](...pixel);
      pen.globalAlpha = mark.fill;
      pen.fill();
      pen.globalAlpha = mark.opacity;
    }
    if (mark.upto === undefined) {
      if (mark.width) strokeSegments(pen, whole);
      return mark.label ? anchorsAlong(whole) : [];
    }
    const upto = Math.min(values.number(mark.upto), pixels.length - 1);
    const walked = pixels.slice(0, Math.floor(upto) + 1);
    const [last, next = last] = pixels.slice(Math.floor(upto));
    if (!last) return [];
    const head = between(last, next, upto % 1);
    if (upto < pixels.length - 1) {
      // Hairlines are drawn much faster than wide ones.
      Object.assign(pen, { globalAlpha: 0.5 * mark.opacity, lineWidth: 1 / devicePixelRatio });
      strokeSegments(pen, frame.box.visibleSegments(pixels.slice(Math.floor(upto))));
      Object.assign(pen, { globalAlpha: mark.opacity, lineWidth: mark.width * look.scale });
    }
    strokeSegments(pen, frame.box.visibleSegments([...walked, head]));
    if (mark.size) stamp(brush, mark, walked.slice(1, 41), mark.size, false);
    stamp(brush, mark, [head], 5);
    const [edge = head] = pointOutwards(brush, [head], 5, true);
    return mark.label ? [...anchorsAlong(whole), edge] : [];
  },

  points(brush, mark) {
    const pixels = pixelsOf(brush, mark.x, mark.y, mark.z);
    stamp(brush, mark, pixels, mark.size, pixels.length < 20);
    const shown = pixels.slice(0, 1).filter((pixel) => brush.frame.box.holds(pixel));
    if (pixels.length === 1) brush.labels.avoid(pixels[0], mark.size);
    if (pixels.length > 1 && !mark.at_edge) return shown;
    return [...shown, ...pointOutwards(brush, pixels, mark.size)].slice(0, 1);
  },

  segments(brush, mark) {
    const spans = spansOf(brush, mark).map(([from, to]) => brush.frame.box.clipped(from, to));
    const shown = spans.filter((span) => span !== undefined);
    strokeSegments(brush.pen, shown);
    return mark.label ? anchorsAlong(shown) : [];
  },

  arrow(brush, mark) {
    const { pen, frame, look } = brush;
    const [[from, to]] = spansOf(brush, mark);
    const [x, y] = from;
    const span = Math.hypot(to[0] - x, to[1] - y);
    if (!(span > 0) || !frame.box.holds(from)) return [];
    const length = mark.length ? mark.length * look.scale : Math.min(span, 5000);
    const [ux, uy] = [(to[0] - x) / span, (to[1] - y) / span];
    /** @type {(along: number, aside: number) => Pixel} */
    const at = (along, aside) => [x + along * ux - aside * uy, y + along * uy + aside * ux];
    const tip = Math.min(10 * look.scale, length);
    strokeSegments(pen, [[from, at(length - tip, 0)]]);
    pen.beginPath();
    for (const corner of [at(length, 0), at(length - tip, tip / 2), at(length - tip, -tip / 2)]) {
      pen.lineTo(...corner);
    }
    pen.fill();
    return [at(length, 0), at(length / 2, 0)];
  },

  bars(brush, mark) {
    const { pen, frame, look } = brush;
    Object.assign(pen, { strokeStyle: look.paper, lineWidth: 0.75 });
    for (const [from, to] of spansOf(brush, mark)) {
      const [[left, y], [right, y2]] = [frame.box.nearest(from, 10), frame.box.nearest(to, 10)];
      const [width, height] = [right - left, y2 - y];
      pen.fillRect(left, y, width, height);
      if (Math.abs(height) > 2 && width > 3) pen.strokeRect(left, y, width, height);
    }
    return [];
  },

  text(brush, mark) {
    const [pixel] = pixelsOf(brush, mark.x, mark.y, mark.z);
    return Number.isNaN(pixel[0] + pixel[1]) ? [] : [brush.frame.box.nearest(pixel)];
  },
};

/**
 * @param {Omit<Brush, "labels">} surface
 * @param {Mark[]} marks
 * @param {Pixel[]} grips Labels keep clear of these.
 */
export function drawMarks(surface, marks, grips) {
  const { pen, frame, values, look } = surface;
  const brush = { ...surface, labels: new Labels() };
  const { left, top, width, height } = frame.box;
  for (const [x, y] of grips) {
    brush.labels.avoid([x, y], 11 * look.scale);
    brush.labels.avoid([x, y - 24 * look.scale], 20 * look.scale, 8 * look.scale); // its caption
  }
  pen.save();
  pen.beginPath();
  pen.rect(left - OVERHANG, top - OVERHANG, width + 2 * OVERHANG, height + 2 * OVERHANG);
  pen.clip();
  pen.lineJoin = "bevel";
  for (const mark of marks) {
    if (mark.when !== undefined && !values.number(mark.when)) continue;
    const color = look.resolve(mark.color);
    Object.assign(pen, { strokeStyle: color, fillStyle: color, globalAlpha: mark.opacity });
    pen.lineWidth = mark.width * look.scale;
    pen.setLineDash(mark.dash.map((length) => length * look.scale));
    const anchors = DRAW[mark.kind](brush, mark);
    const label = mark.slots.reduce(
      (text, slot) => text.replace("{}", values.text(slot, look.lang)),
      mark.label ?? "",
    );
    if (label) brush.labels.add({ text: label, color, anchors, centred: mark.centred });
  }
  pen.lineJoin = "round";
  brush.labels.write(pen, frame.box, look);
  pen.restore();
}
