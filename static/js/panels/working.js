/** The Working panel: a fold for each topic. Opening one also turns on its overlay. */

import { byId, make, setText } from "../dom.js";
import { changed } from "../edits.js";
import { blockList, listOf } from "./blocks.js";

/** @import { Section } from "../types.js" */
/** @import { Page, View } from "./blocks.js" */

/**
 * @param {Page} page
 * @param {string} name
 * @returns {View<Section>}
 */
function sectionView(page, name) {
  const { store } = page;
  const [summary, body] = [make("summary"), make("div", { className: "blocks" })];
  const element = make("details", { className: "topic", id: `topic-${name}` }, summary, body);
  const showBlocks = blockList(body, page);
  let fresh = true;
  summary.onclick = (event) => {
    event.preventDefault();
    const others = store.scene.topics.filter((topic) => topic !== name);
    store.show({ ...store.scene, topics: element.open ? others : [...others, name] });
  };
  return {
    element,
    show({ title, blocks }) {
      const opening = blocks !== null && !element.open;
      setText(summary, title);
      element.open = blocks !== null;
      showBlocks(blocks ?? []);
      // On a phone this would scroll the plot away.
      if (opening && !fresh && innerWidth > 900) element.scrollIntoView({ block: "nearest" });
      fresh = false;
    },
    remove: () => showBlocks([]),
  };
}

/**
 * @param {import("../plot/plot.js").Plot} plot
 * @returns {(sections: Section[]) => void}
 */
export function workingPanel(plot) {
  const { store } = plot;
  /** @type {Page} */
  const page = {
    store,
    apply(change) {
      const scene = changed(store.scene, change);
      if (Object.keys(change).join() === "step") store.show(scene);
      else store.commit(scene);
    },
    pointAt: (row) => plot.pointAt(row),
  };
  return listOf(
    byId("topics"),
    (/** @type {Section} */ { name }) => sectionView(page, name),
    ({ name }) => name,
  );
}
