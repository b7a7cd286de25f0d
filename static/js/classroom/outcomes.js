/** What lecturer and students both see: the tally of a vote, and the contest's board. */

import { request } from "../api.js";
import { byId, make, setText } from "../dom.js";
import { classColour, colour } from "../looks.js";

/** @import { Model } from "../types.js" */
/** @import { Entry, View } from "./line.js" */

const THUMBNAIL = [48, 36];

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {View["room"]} room The question, or its answer. The probe may have been moved since. */
export function questionInWords({ caption, probe, answer }) {
  if (!answer) return `Which class does the model give the “?” (${caption})`;
  return `${answer.length > 1 ? "A tie between" : "The answer was"} ${answer.join(" and ")}, at (${probe?.x}, ${probe?.y}).`;
}

/** @param {View} view */
export function showTally({ room, scene }) {
  const tally = room.tally ?? [];
  const most = Math.max(1, ...tally.map(([, votes]) => votes));
  byId("tally").replaceChildren(
    ...tally.map(([name, votes]) => {
      const track = make("span", { className: "track" });
      track.style.cssText = `--length: ${(100 * votes) / most}%; --bar: ${classColour(scene, name)}`;
      const right = room.answer?.includes(name);
      return make(
        "div",
        {},
        make(right ? "b" : "span", {}, right ? `${name} ✓` : name),
        track,
        make("output", {}, String(votes)),
      );
    }),
  );
}

/** @type {Map<string, Promise<ImageData>>} */
const thumbnails = new Map();
let queue = Promise.resolve();

/**
 * One at a time, and once for each model, however many entered it.
 * @param {View} view
 * @param {Model} model
 */
function thumbnail({ room, scene }, model) {
  const key = JSON.stringify([room.round, model]);
  const draw = async () => {
    const [width, height] = THUMBNAIL;
    const asked = { ...scene, model, view: { ...scene.view, width, height } };
    const labels = atob((await request("api/evaluate", JSON.stringify(asked))).grid.label.bdata);
    const context = /** @type {CanvasRenderingContext2D} */ (
      make("canvas", { width, height }).getContext("2d")
    );
    context.globalAlpha = 0.55;
    for (let i = 0; i < labels.length; i++) {
      context.fillStyle = colour(scene.classes[labels.charCodeAt(i)]?.look ?? 8);
      context.fillRect(i % width, height - 1 - Math.floor(i / width), 1, 1);
    }
    return context.getImageData(0, 0, width, height);
  };
  const made = thumbnails.get(key) ?? queue.then(draw);
  if (!thumbnails.has(key))
    queue = made.then(
      () => {},
      () => void thumbnails.delete(key),
    );
  thumbnails.set(key, made);
  return made;
}

/** @type {WeakMap<Element, () => void>} */
const whenSeen = new WeakMap();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) whenSeen.get(target)?.();
});

/** @type {Map<string, HTMLElement>} Rows keep their elements, so that they slide to their new places. */
const rows = new Map();

/**
 * @param {View} view
 * @param {(entry: Entry) => void} pick
 */
export function showBoard(view, pick) {
  const { room, you } = view;
  const board = [...(room.board ?? [])];
  if (you?.entry && !board.some(({ nickname }) => nickname === you.nickname)) board.push(you.entry);
  const list = byId("board");
  list.style.setProperty("--rows", String(board.length));
  byId("board-head").hidden = board.length === 0;
  for (const element of [list, byId("board-head")])
    element.classList.toggle("revealed", room.revealed);
  const names = new Set(board.map(({ nickname }) => nickname));
  for (const [nickname, row] of rows) {
    if (names.has(nickname)) continue;
    row.remove();
    rows.delete(nickname);
  }
  board.forEach((entry, place) => {
    const { rank, nickname, caption, training, test, model } = entry;
    const row = rows.get(nickname) ?? list.appendChild(newRow());
    rows.set(nickname, row);
    const [number, canvas, who, seen, unseen] = row.children;
    const texts = [
      String(rank),
      nickname,
      caption,
      percent(training),
      test === undefined ? "?" : percent(test),
    ];
    [number, ...who.children, seen, unseen].forEach((element, i) => {
      setText(element, texts[i]);
    });
    row.style.setProperty("--place", String(place));
    Object.assign(row, {
      disabled: !model,
      title: caption,
      ariaPressed: String(nickname === room.shown),
      onclick: () => pick(entry),
    });
    row.classList.toggle("own", nickname === you?.nickname);
    watcher.unobserve(canvas);
    if (!model) return;
    const context = /** @type {HTMLCanvasElement} */ (canvas).getContext("2d");
    whenSeen.set(canvas, () =>
      thumbnail(view, model).then(
        (image) => context?.putImageData(image, 0, 0),
        () => {},
      ),
    );
    watcher.observe(canvas);
  });
}

function newRow() {
  const canvas = make("canvas", { width: THUMBNAIL[0], height: THUMBNAIL[1] });
  const who = make("span", { className: "who" }, make("b"), make("small"));
  return make("button", { type: "button" }, make("span"), canvas, who, make("span"), make("span"));
}
