/** What the Working and Overfitting tabs share: a fold, and what its buttons can do. */

import { request, whyNot } from "../api.js";
import { make } from "../dom.js";
import { changed } from "../edits.js";
import { blockList } from "./blocks.js";
import { toast } from "./status.js";

/** @import { Store } from "../store.js" */
/** @import { Scene } from "../types.js" */
/** @import { Page } from "./blocks.js" */

const ARRIVAL_MS = 900;

/**
 * Points that an edit adds come in one after another. Any other change meanwhile brings all at once.
 * @param {Store} store
 * @param {Scene} scene
 */
async function arrive(store, scene) {
  const [had, began] = [store.scene.points.length, performance.now()];
  const slowly = scene.points.length > had && !matchMedia("(prefers-reduced-motion)").matches;
  let shown = store.scene;
  for (let part = 0; slowly && part < 1; part = (performance.now() - began) / ARRIVAL_MS) {
    const points = scene.points.slice(0, had + Math.ceil(part * (scene.points.length - had)));
    shown = { ...scene, points };
    store.preview(shown);
    await new Promise((resume) => setTimeout(resume, 60));
    if (store.scene !== shown) break;
  }
  if (store.scene === shown) store.commit(scene);
  else if (store.scene.points === shown.points)
    store.commit({ ...store.scene, points: scene.points });
}

/**
 * @param {import("../plot/plot.js").Plot} plot
 * @returns {Page}
 */
export function pageOf(plot) {
  const { store } = plot;
  let editing = false;
  return {
    store,
    apply(change) {
      const scene = changed(store.scene, change);
      if (["step", "tuning"].includes(Object.keys(change).join())) store.show(scene);
      else store.commit(scene);
    },
    async edit(name) {
      if (editing) return;
      editing = true;
      const asked = store.scene;
      try {
        const { points, classes, source, axes } = await request(
          `api/edits/${name}`,
          JSON.stringify(asked),
        );
        // An edit that was made meanwhile must not be lost.
        if (store.scene.points === asked.points) {
          await arrive(store, { ...store.scene, points, classes, source, axes });
        }
      } catch (error) {
        toast(whyNot(error));
      }
      editing = false;
    },
    pointAt: (row) => plot.pointAt(row),
  };
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function fold(page, name) {
  const { store } = page;
  const [summary, body] = [make("summary"), make("div", { className: "blocks" })];
  const element = make("details", { className: "topic", id: `topic-${name}` }, summary, body);
  let asked = false;
  summary.onclick = (event) => {
    event.preventDefault();
    asked = !element.open;
    const others = store.scene.topics.filter((topic) => topic !== name);
    store.show({ ...store.scene, topics: element.open ? others : [...others, name] });
  };
  return {
    element,
    summary,
    body,
    showBlocks: blockList(body, page),
    /** @param {boolean} [anyway] Even if it was not opened by a click. */
    bringIntoSight(anyway = false) {
      // On a phone this would scroll the plot away.
      if ((asked || anyway) && innerWidth > 900) element.scrollIntoView({ block: "nearest" });
      asked = false;
    },
  };
}
