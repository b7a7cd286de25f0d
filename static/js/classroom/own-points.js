/** "We are the data", for a student: the page's edits become operations on their own points. */

import { byId, inputById, setText } from "../dom.js";
import { addPoints } from "../edits.js";
import { readCoordinate } from "../panels/typing.js";
import { randomId } from "./identity.js";

/** @import { Point, Scene } from "../types.js" */
/** @import { Line } from "./line.js" */

/** @typedef {Point & {id?: string}} Owned A student's own point has its id. The others' have none. */

/**
 * @param {import("../plot/plot.js").Plot} plot
 * @param {() => string} label
 * @param {Line} line
 */
export function ownPoints(plot, label, line) {
  const { store } = plot;
  let active = false;
  /** @type {Map<string, Owned>} As the server has them, or soon will. */
  let known = new Map();
  /** @type {Set<Owned>} */
  let others = new Set();
  /** @returns {Owned[]} */
  const points = () => store.scene.points;

  store.subscribe(() => {
    if (!active) return;
    plot.own = [...points().keys()].filter((row) => !others.has(points()[row]));
    const mine = plot.own.map((row) => points()[row]);
    if (store.held) {
      const moved = mine.find((point) => point.id && point !== known.get(point.id));
      if (moved) line.hint({ type: "drag", point: moved.id, x: moved.x, y: moved.y });
      return;
    }
    for (const point of mine) {
      const op = point.id ? "move" : "add";
      point.id ??= randomId();
      if (point !== known.get(point.id))
        line.do({ op, point: point.id, x: point.x, y: point.y, label: point.label });
    }
    for (const id of known.keys())
      if (!mine.some((point) => point.id === id)) line.do({ op: "withdraw", point: id });
    known = new Map(mine.map((point) => [point.id ?? "", point]));
  });

  byId("typed-point").onsubmit = (event) => {
    event.preventDefault();
    const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) =>
      readCoordinate(
        inputById(`typed-${axis}`),
        byId("typed-fault"),
        store.scene.axes[`${axis}_levels`],
      ),
    );
    if (x === null || y === null) return setText(byId("typed-fault"), "Check the marked value.");
    store.commit(addPoints(store.scene, [{ x, y, label: label() }]));
    /** @type {HTMLFormElement} */ (event.target).reset();
  };

  return {
    /** @param {number} row */
    owns: (row) => !others.has(points()[row]),
    stop() {
      [active, plot.own] = [false, []];
    },
    /**
     * Other people's points come as they are. One's own are not put back while they are on their way.
     * @param {Scene} scene
     * @param {[number, string][]} rows
     */
    show(scene, rows) {
      if (active && store.held) return; // Rows must keep their places under the finger.
      const ids = new Map(rows);
      const pending = active && !line.settled;
      const stored = line.view?.scene.points ?? [];
      /** @type {Owned[]} */
      const all = scene.points.flatMap((point, row) => {
        const id = ids.get(row);
        if (!id) return [point];
        const [mine, { x, y, label }] = [known.get(id), stored[row]];
        const same = mine?.x === x && mine.y === y && mine.label === label;
        return pending || same ? (mine ?? []) : [{ x, y, label, id }];
      });
      if (pending) all.push(...[...known.values()].filter((point) => !all.includes(point)));
      others = new Set(all.filter((point) => !point.id));
      known = new Map(all.flatMap((point) => (point.id ? [[point.id, point]] : [])));
      active = true;
      for (const axis of /** @type {const} */ (["x", "y"]))
        setText(byId(`typed-${axis}-name`), scene.axes[axis]);
      store.adopt({ ...scene, points: all });
    },
  };
}
