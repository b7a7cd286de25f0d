/** A scene inside another site's page. It reads and keeps nothing of the viewer's own work. */

import { request, whyNot } from "../api.js";
import { byId, make } from "../dom.js";
import { showParts } from "../parts.js";
import { playground } from "../playground.js";
import { completed } from "../plot/viewport.js";
import { Store } from "../store.js";

showParts(["model", "errors", "unseen", "player", "pointer", "classes"]);
byId("open-whole").setAttribute("href", `./${location.hash}`);
addEventListener("hashchange", () => location.reload());
try {
  const scene = await request(
    "api/links/open",
    JSON.stringify({ fragment: location.hash.slice(1) }),
  );
  playground(new Store(completed({ ...scene, tab: "working" }))).compute(true);
} catch (error) {
  document
    .querySelector("main")
    ?.replaceChildren(make("p", { className: "fault", role: "alert" }, whyNot(error)));
}
