/** Scenes that come from elsewhere: a link, a file, or another page. Undo brings the old one back. */

import { request, whyNot } from "../api.js";
import { toast } from "../panels/status.js";
import { completed } from "../plot/viewport.js";

/** @import { Store } from "../store.js" */
/** @import { Scene } from "../types.js" */

const HANDED_OVER = "boundary-lab.handed-over";

/** @param {Scene} scene */
export function openInPlayground(scene) {
  sessionStorage.setItem(HANDED_OVER, JSON.stringify(scene));
  (top ?? window).location.assign(new URL("./", location.href));
}

/** @param {Store} store */
export async function takeArrivals(store) {
  async function followLink() {
    const fragment = location.hash.slice(1);
    if (!fragment) return;
    try {
      store.commit(completed(await request("api/links/open", JSON.stringify({ fragment }))));
      history.replaceState(null, "", location.pathname); // Or a reload would undo later edits.
    } catch (error) {
      toast(whyNot(error));
    }
  }
  addEventListener("hashchange", followLink);
  await followLink();
  const handed = sessionStorage.getItem(HANDED_OVER);
  sessionStorage.removeItem(HANDED_OVER);
  if (handed) store.commit(completed(JSON.parse(handed)));
}
