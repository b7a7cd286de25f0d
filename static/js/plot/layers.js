/** Draws what was computed over a window. It goes where that window now is, so it keeps up with a pan. */

/** @import { Lines } from "../types.js" */

/** @typedef {[number, number, number, number]} Box Left, bottom, width, and a negative height. */

/**
 * @param {import("./viewport.js").Viewport} viewport
 * @param {number[]} window Left, right, bottom, top.
 * @returns {Box}
 */
export function boxOf(viewport, window) {
  const [left, bottom] = viewport.toPixels(window[0], window[2]);
  const [right, top] = viewport.toPixels(window[1], window[3]);
  return [left, bottom, right - left, top - bottom];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Box} box
 * @param {HTMLCanvasElement} image Its first row is the lowest.
 */
export function stretchImage(context, [left, bottom, width, height], image) {
  context.save();
  context.transform(width, 0, 0, height, left, bottom);
  context.drawImage(image, 0, 0, 1, 1);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Box} box
 * @param {Lines} lines
 * @param {number} grain The vertices run from 0 to this.
 * @returns {number} Roughly how long they are, in pixels.
 */
export function followLines(context, [left, bottom, width, height], { sizes, vertices }, grain) {
  const [across, up] = [width / grain, height / grain];
  let [at, length] = [0, 0];
  for (const size of sizes) {
    context.moveTo(left + vertices[at++] * across, bottom + vertices[at++] * up);
    for (let i = 1; i < size; i++) {
      length += Math.abs((vertices[at] - vertices[at - 2]) * across);
      length += Math.abs((vertices[at + 1] - vertices[at - 1]) * up);
      context.lineTo(left + vertices[at++] * across, bottom + vertices[at++] * up);
    }
  }
  return length;
}

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
