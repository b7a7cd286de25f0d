/** Boxes for typed numbers. A mistyped one is marked where it was typed, and changes nothing. */

import { setText } from "../dom.js";
import { limits } from "../setup.js";

/** @typedef {{min: number, max: number, whole?: boolean}} Rule */

/** @type {Rule} */
export const COORDINATE = { min: -limits.coordinate, max: limits.coordinate };

/**
 * An empty message clears the mark.
 * @param {HTMLInputElement} input
 * @param {HTMLElement} line Where the message goes.
 * @param {string} message
 */
export function markFault(input, line, message) {
  input.ariaInvalid = message ? "true" : null;
  setText(line, message);
}

/** @param {number} limit */
const inWords = (limit) =>
  Math.abs(limit) > 1e12 || Math.abs(limit) < 1e-3 ? String(limit) : limit.toLocaleString("en");

/**
 * A browser's own number box drops a comma without a word, and so reads 0,01 as 1.
 * @param {string} typed
 * @param {Rule} rule
 * @returns {number | string} The number, or what is wrong with it.
 */
function read(typed, { min, max, whole }) {
  const text = typed.trim().replaceAll("−", "-");
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(text);
  if (grouped && !whole) {
    return `Type ${text.replaceAll(",", "")} or ${text.replace(",", ".")}: the comma could mean either.`;
  }
  const plain = grouped ? text.replaceAll(",", "") : text.replace(",", ".");
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain)) return "Type a number.";
  const value = Number(plain);
  if (whole && !Number.isInteger(value)) return "Type a whole number.";
  if (value < min) return `The least is ${inWords(min)}.`;
  return value > max ? `The most is ${inWords(max)}.` : value;
}

/**
 * @param {HTMLInputElement} box
 * @param {HTMLElement} line Where a fault is described.
 * @param {Rule} rule
 * @param {(value: number) => void} accept
 * @param {() => void} [cleared] What an empty box means, if anything.
 */
export function takeNumbers(box, line, rule, accept, cleared) {
  // A phone's number pad has no minus sign.
  const inputMode = rule.min < 0 ? "text" : "decimal";
  Object.assign(box, { type: "text", className: "numeric", autocomplete: "off", inputMode });
  box.onchange = () => {
    const empty = cleared && box.value.trim() === "";
    const value = empty ? 0 : read(box.value, rule);
    markFault(box, line, typeof value === "string" ? value : "");
    if (empty) cleared();
    else if (typeof value === "number") accept(value);
  };
  return box;
}

/**
 * A box for a point's place along an axis. On a categorical one, that is a category's name.
 * @param {HTMLInputElement} box
 * @param {HTMLElement} line
 * @param {string[] | null} levels
 * @param {number} value
 * @param {(value: number) => void} accept
 */
export function takeCoordinate(box, line, levels, value, accept) {
  takeNumbers(box, line, COORDINATE, accept).value = levels?.[value] ?? String(value);
  box.onchange = () => {
    const typed = readCoordinate(box, line, levels);
    if (typed !== null) accept(typed);
  };
}

/**
 * @param {HTMLInputElement} box
 * @param {HTMLElement} line
 * @param {string[] | null} levels
 * @returns {number | null} Null if it is mistyped, which is then marked.
 */
export function readCoordinate(box, line, levels) {
  const typed = box.value.trim();
  let value = read(typed, COORDINATE);
  if (levels) {
    const loosely = levels.findIndex((name) => name.toLowerCase() === typed.toLowerCase());
    const place = levels.includes(typed) ? levels.indexOf(typed) : loosely;
    value = place < 0 ? `Type one of ${levels.slice(0, 8).join(", ")}.` : place;
  }
  markFault(box, line, typeof value === "string" ? value : "");
  return typeof value === "string" ? null : value;
}
