/** @import {Slot} from "./types.js" */

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * @param {string} lang
 * @param {number} digits Significant digits; 0 for a whole number.
 * @param {number} value
 */
function plain(lang, digits, value) {
  const key = `${lang} ${digits}`;
  let format = formats.get(key);
  if (!format) {
    const options = digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 };
    formats.set(key, (format = new Intl.NumberFormat(lang, options)));
  }
  return format.format(value || 0).replace("-", "−");
}

/**
 * @param {string} lang
 * @param {number} digits
 * @param {number} log10
 */
function powerOfTen(lang, digits, log10) {
  const floor = Math.floor(log10);
  const mantissa = Number((10 ** (log10 - floor)).toPrecision(digits));
  const exponent = mantissa < 10 ? floor : floor + 1;
  const raised = [...String(exponent)].map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻").join("");
  return `${plain(lang, digits, mantissa < 10 ? mantissa : 1)}×10${raised}`;
}

/**
 * @param {string} lang
 * @param {number} value
 * @param {Pick<Slot, "digits" | "form">} slot
 * @returns {string}
 */
export function formatNumber(lang, value, { digits, form }) {
  if (!Number.isFinite(value)) return "—";
  if (form === "whole") return plain(lang, 0, Math.floor(value));
  if (form === "exp") {
    if (Math.abs(value) > 1e12) return value < 0 ? "≈ 0" : "∞";
    if (Math.abs(value) > 9) return powerOfTen(lang, digits, value / Math.LN10);
    return plain(lang, digits, Math.exp(value));
  }
  const size = Math.abs(value);
  const text =
    size && (size < 1e-4 || size >= 1e6)
      ? (value < 0 ? "−" : "") + powerOfTen(lang, digits, Math.log10(size))
      : plain(lang, digits, value);
  return form === "factor" && (value < 0 || text.includes("×")) ? `(${text})` : text;
}
