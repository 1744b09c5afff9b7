// Numbers as text. mlcore/text writes them too, and tests/number_formats.json holds both to one table.

/** @import {Form} from "./types.js" */

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * @param {string} lang
 * @param {number} digits Significant digits; 0 for a whole number.
 * @param {number} value
 * @param {"standard" | "scientific"} notation
 */
function written(lang, digits, value, notation = "standard") {
  const key = `${lang} ${digits} ${notation}`;
  let format = formats.get(key);
  if (!format) {
    const options = digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 };
    formats.set(key, (format = new Intl.NumberFormat(lang, { ...options, notation })));
  }
  return format.format(value || 0);
}

/**
 * `value` × 10^`shift`.
 * @param {string} lang
 * @param {number} digits
 * @param {number} value
 */
function powerOfTen(lang, digits, value, shift = 0) {
  const [mantissa, exponent] = written(lang, digits, value, "scientific").split("E");
  const signs = [...String(Number(exponent) + shift)];
  return `${mantissa}×10${signs.map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻").join("")}`;
}

/**
 * @param {string} lang
 * @param {number} digits
 * @param {number} log
 */
function exponential(lang, digits, log) {
  if (Math.abs(log) <= 9) return written(lang, digits, Math.exp(log));
  // This far out, a float no longer holds the mantissa's digits.
  if (Math.abs(log) > 1e10) return log < 0 ? "≈ 0" : "∞";
  const shift = Math.floor(log / Math.LN10);
  return powerOfTen(lang, digits, Math.exp(log - shift * Math.LN10), shift);
}

/**
 * @param {string} lang
 * @param {number} value
 * @param {number} digits
 * @param {Form} [form]
 * @returns {string}
 */
export function formatNumber(lang, value, digits, form = "number") {
  if (Number.isNaN(value + digits)) return "—";
  if (form === "exp") return exponential(lang, digits, value);
  const size = Math.abs(value);
  let text;
  if (size === Infinity) text = value < 0 ? "-∞" : "∞";
  else if (form === "whole") text = written(lang, 0, Math.floor(value));
  else if (size && (size < 1e-4 || size >= 10 ** Math.max(digits, 6)))
    text = powerOfTen(lang, digits, value);
  else text = written(lang, digits, value);
  text = text.replace("-", "−");
  return form === "factor" && (value < 0 || text.includes("×")) ? `(${text})` : text;
}
