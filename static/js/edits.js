/** Edits: each takes a scene and returns a new one. */

/** @import { Point, Scene } from "./types.js" */

/** @param {Point} point */
export const isTraining = (point) => (point.role ?? "train") === "train";

/**
 * @param {Scene} scene
 * @param {Point[]} points
 * @returns {Scene}
 */
export const addPoints = (scene, points) => ({ ...scene, points: [...scene.points, ...points] });

/**
 * @param {Scene} scene
 * @param {number[]} rows
 * @param {Partial<Point>} change
 * @returns {Scene}
 */
export function changePoints(scene, rows, change) {
  const points = [...scene.points];
  for (const row of rows) points[row] = { ...points[row], ...change };
  return { ...scene, points };
}

/**
 * @param {Scene} scene
 * @param {number[]} rows
 * @returns {Scene}
 */
export function removePoints(scene, rows) {
  const gone = new Set(rows);
  return { ...scene, points: scene.points.filter((_, row) => !gone.has(row)) };
}

/**
 * A new class takes the first look and the first letter that are free.
 * @param {Scene} scene
 * @returns {Scene}
 */
export function addClass(scene) {
  let look = 0;
  while (scene.classes.some((item) => item.look === look)) look++;
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const [name] = [...letters.slice(look), ...letters].filter((letter) =>
    scene.classes.every((item) => item.name !== letter),
  );
  return { ...scene, classes: [...scene.classes, { name, look }] };
}

/**
 * @param {Scene} scene
 * @param {string} from
 * @param {string} to
 * @returns {Scene}
 */
export const renameClass = (scene, from, to) => ({
  ...scene,
  classes: scene.classes.map((item) => (item.name === from ? { ...item, name: to } : item)),
  points: scene.points.map((point) => (point.label === from ? { ...point, label: to } : point)),
});

/**
 * @param {Scene} scene
 * @param {string} name
 * @returns {Scene}
 */
export const removeClass = (scene, name) => ({
  ...scene,
  classes: scene.classes.filter((item) => item.name !== name),
  points: scene.points.filter((point) => point.label !== name),
});

/**
 * @param {Scene} scene
 * @param {Record<string, unknown>} change
 * @returns {Scene}
 */
export const setParameters = (scene, change) => ({
  ...scene,
  model: { ...scene.model, ...change },
});
