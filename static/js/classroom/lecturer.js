/** The lecturer's side of a room. The playground is theirs, and what they do in it goes to the room. */

import { whyNot } from "../api.js";
import { byId, changeDetector, inputById, setText } from "../dom.js";
import { runner } from "../lessons/runner.js";
import { toast } from "../panels/status.js";
import { showParts } from "../parts.js";
import { questionInWords, showBoard, showTally } from "./outcomes.js";
import { expected, STAGES, stageOf } from "./stages.js";

/** @import { Part } from "../parts.js" */
/** @import { Picture, Scene } from "../types.js" */
/** @import { Line, Operation, Room, View } from "./line.js" */

/**
 * A wide screen shows more than the scene's view. What the lecturer has put there must reach phones.
 * @param {Scene} scene
 * @param {import("../plot/viewport.js").Viewport} viewport
 * @returns {Scene}
 */
function forPhones(scene, viewport) {
  const seen = [...scene.points, ...(scene.probe ? [scene.probe] : [])].filter(({ x, y }) =>
    viewport.holds(viewport.toPixels(x, y)),
  );
  const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const [low, high] = scene.view[axis] ?? viewport[axis];
    const [values, margin] = [seen.map((place) => place[axis]), (high - low) / 25];
    return /** @type {[number, number]} */ ([
      Math.min(low, Math.min(...values) - margin),
      Math.max(high, Math.max(...values) + margin),
    ]);
  });
  return { ...scene, view: { x, y } };
}

/**
 * @param {ReturnType<typeof import("../playground.js").playground>} page
 * @param {Line} line
 * @param {(room: Room) => void} showPeople
 */
export function lecturer(page, line, showPeople) {
  const { plot } = page;
  const { store } = plot;
  const newRound = changeDetector();
  /** @type {Scene | null} What the room has, or soon will. Null while the page is only listening. */
  let mirrored = null;
  let words = "";
  /** @type {Part[] | null} */
  let lessonParts = null;
  const showsErrors = () => lessonParts?.includes("errors") ?? true;
  /** Whether the view has had all that this page did before it was reloaded. */
  let caughtUp = false;
  /** @type {Scene | null} The scene that the class's points are about to take the place of. */
  let displaced = null;
  const view = () => /** @type {View} */ (line.view);
  const soon = () => expected(view().room, line.pending);
  const stage = () => stageOf(soon());
  const mirroring = () => ["follow", "data", "setting", "answered"].includes(stage());

  const middle = () => plot.viewport.toPoint([plot.viewport.width / 2, plot.viewport.height / 2]);

  /** @param {Scene} scene */
  function take(scene) {
    mirrored = null;
    store.show(scene, store.moving);
    mirrored = store.scene;
  }

  store.subscribe(() => {
    const { scene } = store;
    if (!mirrored || !mirroring()) return;
    if (stage() === "setting" && !scene.probe && !store.moving) {
      return store.show({ ...scene, probe: middle() }); // A new set of points comes with none.
    }
    const sheet = stage() === "data";
    const sent = sheet ? { ...scene, points: [] } : forPhones(scene, plot.viewport);
    if (store.moving) return void (scene !== mirrored && line.hint({ type: "draft", scene: sent }));
    if (scene === mirrored) return;
    if (sheet && scene.points.length < mirrored.points.length) {
      const kept = new Set(scene.points);
      line.do({
        op: "strike",
        places: mirrored.points.filter((point) => !kept.has(point)).map(({ x, y }) => [x, y]),
      });
    }
    mirrored = scene;
    line.do({ op: "show", scene: sent, words, errors: showsErrors() });
  });

  /** @param {Scene} sheet The room's view widens when a student types a far point, and so does this one. */
  function viewFor(sheet) {
    const { viewport } = plot;
    const more = sheet.points.length > store.scene.points.length;
    const unseen = sheet.points.some(({ x, y }) => !viewport.holds(viewport.toPixels(x, y)));
    return more && unseen ? sheet.view : store.scene.view;
  }

  function changed() {
    const [{ scene }, room] = [view(), soon()];
    const now = stageOf(room);
    if (!room.turning) {
      const another = newRound(room.round, room.revealed);
      if (!caughtUp || room.activity === "contest") take(scene);
      else if (now === "data" && !store.held && (another || line.settled))
        take({ ...store.scene, points: scene.points, view: viewFor(scene) });
      caughtUp ||= line.settled;
    }
    const veiled =
      ["setting", "voting", "entering"].includes(now) || (now === "ranked" && !room.shown);
    page.compute(!veiled);
    if (veiled) page.veil();
    // The projector must show the question or the contest that the phones have.
    const editable = mirroring() && now !== "data";
    plot.may = { add: editable, pan: now !== "voting", move: () => editable };
    showParts((now === "follow" && lessonParts) || STAGES[now].parts);
    document.body.dataset.stage = now;

    for (const radio of byId("activities").querySelectorAll("input"))
      radio.checked = radio.value === room.activity;
    const waiting = room.turning || line.pending.some(({ op }) => op === "reveal");
    for (const button of byId("room-actions").querySelectorAll("button")) {
      button.disabled = waiting;
      button.hidden = !button.dataset.stages?.split(" ").includes(now);
    }
    setText(byId("freeze"), room.frozen ? "Unfreeze" : "Freeze");
    setText(byId("room-says"), room.caption ? questionInWords(room) : STAGES[now].says);
    setText(
      byId("room-count"),
      room.open ? `${room.answers ?? 0} ${now === "voting" ? "voted" : "entered"}` : "",
    );
    showTally({ ...view(), room });
    showBoard({ ...view(), room }, ({ id }) => line.do({ op: "spotlight", member: id }));
    showPeople(room);
  }

  /** @param {Operation} operation The page shows it at once. */
  function act(operation) {
    line.do(operation);
    changed();
  }

  const mayLeave = () =>
    !(soon().open && soon().answers) ||
    confirm("Leave this round without revealing it? Its answers stay in the results.");

  /** The scene to begin an activity from. Points of the class that have not come yet are not one. */
  const present = () => (soon().turning && stage() === "data" && displaced) || store.scene;

  /** @param {Scene} scene The caller sends it. */
  function put(scene) {
    mirrored = null;
    store.commit(scene);
    mirrored = store.scene;
  }

  /** @param {string} activity */
  function start(activity) {
    if (!mayLeave()) return changed();
    if (activity === "contest") {
      changed();
      return /** @type {HTMLDialogElement} */ (byId("contest")).showModal();
    }
    const { viewport } = plot;
    displaced = present();
    // The class's points take the place of the scene's. Undo brings those back afterwards.
    const own = {
      data: { points: [], source: null, about: "The class's own points.", probe: null },
      predict: { probe: displaced.probe ?? middle(), rivals: [] },
    }[activity];
    put(own ? { ...displaced, ...own } : displaced);
    act({ op: "start", activity, scene: forPhones(store.scene, viewport) });
  }

  byId("activities").onchange = ({ target }) =>
    start(/** @type {HTMLInputElement} */ (target).value);
  byId("contest-start").onclick = () => {
    store.past.push(present());
    const [size, noise] = ["size", "noise"].map((name) =>
      Number(inputById(`contest-${name}`).value),
    );
    act({ op: "contest", name: inputById("contest-set").value, size, noise });
  };
  byId("ask").onclick = () => act({ op: "ask", scene: forPhones(store.scene, plot.viewport) });
  byId("reveal").onclick = () => act({ op: "reveal", round: soon().round });
  byId("again").onclick = () => start(soon().activity);
  byId("freeze").onclick = () => act({ op: "freeze", on: !soon().frozen });
  byId("new-sheet").onclick = () =>
    confirm("Start with no points? These stay in the results.") && line.do({ op: "clear" });

  const lessons = runner(store, {
    show(scene, text) {
      if (!mayLeave()) return;
      words = text;
      put(scene ?? present());
      if (stage() !== "follow") act({ op: "start", activity: "follow", scene: store.scene });
      line.do({ op: "show", scene: store.scene, words, errors: showsErrors() });
    },
    parts(parts) {
      lessonParts = parts;
      changed();
    },
    arrived(_, name, number) {
      history.replaceState(null, "", `${location.search}#${name}.${number}`);
    },
  });
  // After a reload, the lesson goes on from its step, unless another activity has begun since.
  const [resumed, step] = location.hash.slice(1).split(".");
  if (resumed && stage() === "follow") {
    inputById("room-lesson").value = resumed;
    lessons.open(resumed, Number(step) || 1).catch((error) => toast(whyNot(error)));
  }
  byId("room-lesson").onchange = () => {
    history.replaceState(null, "", location.search);
    byId("room-lesson").blur(); // So that the arrow keys move through the steps.
    lessons.open(inputById("room-lesson").value).catch((error) => toast(whyNot(error)));
  };

  return {
    changed,
    /** @param {Picture} picture Only for the students' drags, which are in its scene. */
    picture({ scene }) {
      if (
        stage() === "data" &&
        !store.held &&
        line.settled &&
        scene.points !== store.scene.points
      ) {
        take({ ...store.scene, points: scene.points });
      }
    },
    report() {},
  };
}
