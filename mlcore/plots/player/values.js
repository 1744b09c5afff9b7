// All the arithmetic the browser does: indexing, affine maps, and reading sampled curves and grids.

import { formatNumber } from "./format.js";

/** @import {Node, Packed, Ref, Slot, Value} from "./types.js" */
/** @import {Inputs} from "./inputs.js" */

/** @type {Value} */
const NOTHING = { data: [NaN], shape: [] };

/**
 * @param {Packed} packed
 * @returns {Value}
 */
export function unpack({ dtype, bdata, shape }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return { data: new (dtype === "f4" ? Float32Array : Float64Array)(bytes.buffer), shape };
}

/**
 * @param {number[]} shape
 * @param {(i: number) => number} at
 * @returns {Value}
 */
function build(shape, at) {
  const data = new Float64Array(shape.reduce((size, length) => size * length, 1));
  for (let i = 0; i < data.length; i++) data[i] = at(i);
  return { data, shape };
}

/**
 * The shorter value is repeated, as NumPy does along leading axes.
 * @param {Value} a
 * @param {Value} b
 * @param {(a: number, b: number) => number} combine
 */
function elementwise(a, b, combine) {
  const { shape } = a.data.length >= b.data.length ? a : b;
  return build(shape, (i) => combine(a.data[i % a.data.length], b.data[i % b.data.length]));
}

/**
 * The interval of `knots` that holds `x`, and how far along it `x` is.
 * @param {ArrayLike<number>} knots
 * @param {number} x
 */
function locate(knots, x) {
  let low = 0;
  for (let high = knots.length - 1; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (knots[middle] <= x) low = middle;
    else high = middle;
  }
  return [low, (x - knots[low]) / (knots[low + 1] - knots[low])];
}

/** @type {(a: number, b: number, share: number) => number} */
const mix = (a, b, share) => (share ? a + (b - a) * share : a);

/** @type {Record<string, (args: Value[], node: Node) => Value>} */
const OPERATIONS = {
  add: ([a, b]) => elementwise(a, b, (u, v) => u + v),
  scale: ([a, b]) => elementwise(a, b, (u, v) => u * v),

  pick([table, index], { smooth }) {
    const [rows, ...shape] = table.shape;
    const width = table.data.length / rows;
    const at = Math.min(Math.max(index.data[0], 0), rows - 1);
    const first = Math.floor(at) * width;
    const share = smooth ? at % 1 : 0;
    return build(shape, (i) => mix(table.data[first + i], table.data[first + width + i], share));
  },

  column([table, index]) {
    const width = table.shape.at(-1) ?? 1;
    return build(table.shape.slice(0, -1), (i) => table.data[i * width + index.data[0]]);
  },

  product([vectors, matrix]) {
    const [inner, outer = 1] = matrix.shape;
    return build([...vectors.shape.slice(0, -1), ...matrix.shape.slice(1)], (i) => {
      const first = Math.floor(i / outer) * inner;
      let total = 0;
      for (let k = 0; k < inner; k++) {
        total += vectors.data[first + k] * matrix.data[k * outer + (i % outer)];
      }
      return total;
    });
  },

  accumulate([terms]) {
    let total = 0;
    return build(terms.shape, (i) => (total += terms.data[i]));
  },

  curve([of, knots, samples, rows]) {
    return build(of.shape, (i) => {
      const [low, share] = locate(knots.data, of.data[i]);
      const first = rows.data[i % rows.data.length] * knots.data.length + low;
      return mix(samples.data[first], samples.data[first + 1], share);
    });
  },

  grid([of, xs, ys, { data }]) {
    return build(of.shape.slice(0, -1), (i) => {
      const [column, across] = locate(xs.data, of.data[2 * i]);
      const [row, up] = locate(ys.data, of.data[2 * i + 1]);
      const below = row * xs.data.length + column;
      const above = below + xs.data.length;
      const lower = mix(data[below], data[below + 1], across);
      return mix(lower, mix(data[above], data[above + 1], across), up);
    });
  },
};

/** Evaluates a picture's nodes for the inputs as they stand. */
export class Values {
  /**
   * @param {Node[]} nodes
   * @param {Inputs} inputs
   * @param {Map<string, Value>} late Arrays that arrive after the picture.
   */
  constructor(nodes, inputs, late) {
    this.nodes = nodes;
    this.inputs = inputs;
    this.late = late;
    this.arrays = nodes.map((node) => (node.op === "array" ? unpack(node.array) : undefined));
    this.known = [...this.arrays];
  }

  /** Call when an input has changed. */
  forget() {
    this.known = [...this.arrays];
  }

  /**
   * @param {Ref} ref
   * @returns {Value}
   */
  value(ref) {
    return (this.known[ref] ??= this.#compute(this.nodes[ref]));
  }

  /** @param {Ref} ref */
  list(ref) {
    return this.value(ref).data;
  }

  /** @param {Ref} ref */
  number(ref) {
    return this.value(ref).data[0];
  }

  /**
   * @param {Slot} slot
   * @param {string} lang
   */
  text({ value, digits, form }, lang) {
    return formatNumber(lang, this.number(value), this.number(digits), form);
  }

  /**
   * @param {Node} node
   * @returns {Value}
   */
  #compute(node) {
    if (node.op === "late") return this.late.get(node.name) ?? NOTHING;
    if (node.op === "input") {
      const data = this.inputs.value(node.name);
      return { data, shape: data.length > 1 ? [data.length] : [] };
    }
    if (node.op === "moving") {
      const during = this.inputs.moved(node.name) ? this.value(node.args[0]) : NOTHING;
      return during === NOTHING ? this.value(node.args[1]) : during;
    }
    const args = node.args.map((ref) => this.value(ref));
    return args.includes(NOTHING) ? NOTHING : OPERATIONS[node.op](args, node);
  }
}
