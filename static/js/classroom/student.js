/** A student's side of a room. */

import { byId, changeDetector, inputById, make, setParagraphs, setText } from "../dom.js";
import { markerIcon } from "../looks.js";
import { EVERYTHING, showParts } from "../parts.js";
import { orWarn } from "../saved.js";
import { percent, questionInWords, showBoard, showTally } from "./outcomes.js";
import { ownPoints } from "./own-points.js";

/** @import { Picture, Report, Scene } from "../types.js" */
/** @import { Line, View } from "./line.js" */

const TITLES = {
  follow: "Following the lecturer",
  data: "We are the data",
  predict: "Predict",
  contest: "The contest",
};

/** @type {(view: View, branched: boolean) => string} */
function instruction({ room, you }, branched) {
  if (branched) return "This is your own copy. Nobody else sees what you do.";
  if (room.activity === "data") {
    return room.frozen
      ? "The plot is frozen."
      : "Choose your class, then tap the plot or type your values. Only you see which points are yours.";
  }
  if (room.activity === "predict") {
    if (!room.caption) return "The lecturer is setting a question.";
    const right = room.answer?.includes(you.vote ?? "");
    const verdict =
      room.answer && you.vote ? (right ? " You were right." : ` You said ${you.vote}.`) : "";
    return questionInWords(room) + verdict;
  }
  if (room.activity !== "contest") return "";
  const { entry } = you;
  if (room.open)
    return entry
      ? `You entered ${entry.caption}. You can enter another in its place.`
      : "Choose a model and its settings, then enter it.";
  const own =
    entry?.test === undefined
      ? ""
      : ` Your rank is ${entry.rank}, with a test error of ${percent(entry.test)}.`;
  return `${own} ${room.shown ? `The plot shows ${room.shown}'s model.` : ""} The hollow points are the test set.`.trim();
}

/**
 * @param {ReturnType<typeof import("../playground.js").playground>} page
 * @param {Line} line
 */
export function student(page, line) {
  const { plot } = page;
  const { store } = plot;
  const mine = ownPoints(plot, page.label, line);
  const [newRound, newVotes] = [changeDetector(), changeDetector()];
  let branched = false;
  const ownCopy = `${line.storage}.branch`;
  /** @type {[number, boolean, Scene] | null} The round, whether it was revealed, and the copy. */
  let reloaded = JSON.parse(sessionStorage.getItem(ownCopy) ?? "null");
  store.subscribe(() => {
    if (!branched || store.moving) return;
    const copy = [line.view?.room.round, line.view?.room.revealed, store.scene];
    orWarn(() => sessionStorage.setItem(ownCopy, JSON.stringify(copy)));
  });
  /** @type {Scene | null} */
  let last = null;

  const alone = () =>
    branched || Boolean(line.view?.room.activity === "contest" && line.view.room.open);

  /** @param {Scene} scene */
  function follow(scene) {
    // What has not changed keeps its identity, so that the plot redraws only what has.
    /** @type {(name: keyof Scene) => any} */
    const kept = (name) =>
      JSON.stringify(scene[name]) === JSON.stringify(store.scene[name])
        ? store.scene[name]
        : scene[name];
    const shown = {
      ...scene,
      view: kept("view"),
      axes: kept("axes"),
      classes: kept("classes"),
      rivals: [],
    };
    if (line.view?.room.activity === "data") mine.show(shown, line.view.you.points ?? []);
    else store.adopt(shown);
  }

  /** @param {View} view */
  function changed(view) {
    const { room, you, scene } = view;
    const { activity } = room;
    const another = newRound(room.round, room.revealed);
    if (another) {
      branched = reloaded?.[0] === room.round && reloaded[1] === room.revealed;
      page.veil();
    }
    if (activity !== "data" || branched) mine.stop();
    const placing = activity === "data" && !room.frozen && !branched;
    const hidden = (activity === "predict" || activity === "contest") && !room.revealed;
    plot.may = {
      add: branched || placing,
      pan: branched,
      move: (row) => branched || (placing && mine.owns(row)),
    };
    if (!alone()) follow(scene);
    else if (another && branched && reloaded) store.adopt(reloaded[2]);
    else if (another) store.adopt({ ...scene, model: you.model ?? scene.model });
    reloaded = null;
    if (!branched) sessionStorage.removeItem(ownCopy);
    last = scene;
    page.compute(alone());

    if (branched) showParts(EVERYTHING.filter((part) => part !== "data"));
    else if (alone()) showParts(["model", "models", "errors"]);
    else
      showParts(
        hidden || activity === "contest" || !room.errors
          ? []
          : placing
            ? ["classes", "pointer", "errors", "unseen"]
            : ["errors", "unseen"],
      );
    document.body.classList.toggle("following", !alone());
    setText(byId("room-title"), branched ? "On your own" : TITLES[activity]);
    setText(byId("room-who"), `as ${you.nickname}`);
    setText(byId("room-says"), instruction(view, branched));
    setParagraphs(byId("room-words"), room.words.split("\n").filter(Boolean));
    setText(byId("branch"), branched ? "Back to the lecturer" : "Try it yourself");
    byId("branch").hidden = hidden;
    byId("typed-point").hidden = !placing;
    byId("enter").hidden = !(activity === "contest" && room.open);
    const voting = activity === "predict" && room.open;
    if (newVotes(voting, room.round))
      byId("votes").replaceChildren(...(voting ? voteButtons(view) : []));
    for (const button of byId("votes").querySelectorAll("button"))
      button.ariaPressed = String(button.value === you.vote);
    showTally(view);
    showBoard(view, ({ model }) => model && branch({ ...view.scene, model }));
  }

  /** @param {View} view */
  const voteButtons = ({ room, scene }) =>
    scene.classes.map(({ name, look }) => {
      const onclick = () => line.do({ op: "vote", round: room.round, label: name });
      return make("button", { className: "action", value: name, onclick }, markerIcon(look), name);
    });

  /** @param {Scene | null} scene Null to come back. */
  function branch(scene) {
    branched = scene !== null;
    mine.stop();
    if (scene) store.adopt(scene);
    if (line.view) changed(line.view);
    if (!scene && latest.picture?.scene.points.length === last?.points.length) replay();
  }

  /** @type {{picture?: Picture, report?: Report}} Kept while branched, to come back to. */
  const latest = {};
  function replay() {
    if (latest.picture) page.showPicture(latest.picture);
    if (latest.report) page.showReport(latest.report);
  }

  byId("branch").onclick = () => branch(branched ? null : (line.view?.scene ?? null));
  inputById("enter").onclick = () =>
    line.do({ op: "enter", round: line.view?.room.round, model: store.scene.model });

  return {
    changed,
    /** @param {Picture} picture */
    picture(picture) {
      latest.picture = picture;
      if (alone()) return;
      follow(picture.scene);
      page.showPicture(picture);
    },
    /** @param {Report} report */
    report(report) {
      latest.report = report;
      if (!alone()) page.showReport(report);
    },
  };
}
