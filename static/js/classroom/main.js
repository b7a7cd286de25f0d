/** A room's page, for its lecturer or for a student. */

import { byId, dialogById, setText } from "../dom.js";
import { playground } from "../playground.js";
import { completed } from "../plot/viewport.js";
import { Store } from "../store.js";
import { importer } from "../tables/importer.js";
import { recall, remember } from "./identity.js";
import { lecturer } from "./lecturer.js";
import { Line } from "./line.js";
import { people } from "./people.js";
import { student } from "./student.js";

const query = new URLSearchParams(location.search);
const kind = query.has("host") ? "host" : "join";
const code = query.get(kind) ?? "";
const token = recall(kind, code);
document.body.classList.add(kind === "host" ? "lecturer" : "student");

/** @type {Omit<import("./line.js").Ears, "gone"> | undefined} Made when the first scene comes. */
let side;

/**
 * @param {Line} line
 * @param {import("../types.js").Scene} scene
 */
function takeSide(line, scene) {
  const store = new Store(scene);
  const page = playground(store);
  if (kind === "join") return student(page, line);
  importer({ plot: (next) => store.commit(completed(next)), study: () => open("features") });
  return lecturer(page, line, people(line, code, token ?? ""));
}

if (token) {
  /** @type {Line} */
  const line = new Line(code, token, {
    changed(view) {
      side ??= takeSide(line, view.scene);
      side.changed(view);
      document.dispatchEvent(new CustomEvent("room-shown", { detail: { settled: line.settled } }));
    },
    picture: (picture) => side?.picture(picture),
    report: (report) => side?.report(report),
    gone(why) {
      if (!why.includes("tabs")) remember(kind, code, null);
      setText(byId("gone-why"), why);
      dialogById("gone").showModal();
    },
  });
} else location.replace(`classroom#${kind === "join" ? code : ""}`);
