/** Draws what lies over the regions: rings around points, and a model's own marks. */

import { theme } from "../dom.js";
import { classColour, markerSize } from "../looks.js";

/** @import { Arrow, Mark, Point, Scene } from "../types.js" */
/** @import { Viewport } from "./viewport.js" */

const TURN = 2 * Math.PI;
const INK = theme("--ink");
const PAPER = theme("--paper");

export const RINGS = {
  training: { colour: theme("--mistake"), gap: 3, width: 2, dash: [] },
  unseen: { colour: INK, gap: 6, width: 1.3, dash: [3, 2.5] },
  chosen: { colour: theme("--glow"), gap: 4, width: 8, dash: [] },
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Scene} scene
 * @param {(Point | undefined)[]} points
 * @param {{colour: string, gap: number, width: number, dash: number[]}} style
 */
export function drawRings(context, viewport, scene, points, { colour, gap, width, dash }) {
  const size = markerSize(scene.points.length, viewport);
  const scale = Math.min(1, size / 10);
  const radius = size / 2 + gap * scale;
  Object.assign(context, { strokeStyle: colour, lineWidth: Math.max(1, width * scale) });
  context.setLineDash(dash);
  for (const point of points) {
    const pixel = point && viewport.toPixels(point.x, point.y);
    if (!pixel || !viewport.holds(pixel)) continue;
    context.beginPath();
    context.arc(...pixel, radius, 0, TURN);
    context.stroke();
  }
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 */
function drawLabel(context, text, x, y, colour) {
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: 4 });
  Object.assign(context, { font: "italic 700 17px serif", fillStyle: colour, strokeStyle: PAPER });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Arrow} arrow
 * @param {string} colour
 */
function drawArrow(context, viewport, { at, direction, length, text }, colour) {
  const [x, y] = viewport.toPixels(...at);
  // A weight vector is a gradient: this keeps it at a right angle to its line on any axes.
  const angle = Math.atan2(
    -direction[1] * viewport.perPixel[1],
    direction[0] * viewport.perPixel[0],
  );
  const reach = 20 + length * 0.22 * Math.min(viewport.width, viewport.height);
  const outline = new Path2D(`M0-1.3H${reach - 11}V-5.5L${reach} 0L${reach - 11} 5.5V1.3H0Z`);
  context.save();
  context.translate(x, y);
  context.rotate(angle);
  Object.assign(context, { strokeStyle: PAPER, lineWidth: 2, fillStyle: colour });
  context.stroke(outline);
  context.fill(outline);
  context.restore();
  const beyond = reach + 11;
  drawLabel(context, text, x + beyond * Math.cos(angle), y + beyond * Math.sin(angle), colour);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Scene} scene
 * @param {Mark[]} marks
 */
export function drawMarks(context, viewport, scene, marks) {
  const several = marks.filter((mark) => mark.kind === "arrow").length > 1;
  for (const mark of marks) {
    if (mark.kind === "arrow") {
      drawArrow(context, viewport, mark, several ? classColour(scene, mark.label) : INK);
    } else {
      const point = [scene.points[mark.row]];
      drawRings(context, viewport, scene, point, { ...RINGS.chosen, gap: 8, width: 14 });
      drawRings(context, viewport, scene, point, { colour: INK, gap: 15, width: 1.5, dash: [] });
    }
  }
}
