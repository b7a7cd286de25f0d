/** The steps that a room goes through, and what its lecturer has at each. */

import { EVERYTHING } from "../parts.js";

/** @import { Part } from "../parts.js" */
/** @import { Operation, Room } from "./line.js" */

/** @param {Room} room The step that the room is at. */
export function stageOf({ activity, open, revealed }) {
  if (activity === "predict") return open ? "voting" : revealed ? "answered" : "setting";
  return activity === "contest" ? (open ? "entering" : "ranked") : activity;
}

/** @type {(...parts: Part[]) => Part[]} */
const without = (...parts) => EVERYTHING.filter((part) => !parts.includes(part));

/** @type {Record<ReturnType<typeof stageOf>, {parts: Part[], says: string}>} */
export const STAGES = {
  follow: { parts: EVERYTHING, says: "" },
  data: {
    parts: without("data", "hint"),
    says: "Students place their own points. Use Erase to remove one, and the Table tab to rename the axes.",
  },
  setting: {
    parts: without("errors", "tabs", "player", "hint"),
    says: "The boundary is hidden. Drag the “?” to the place to ask about, and choose the model.",
  },
  voting: { parts: [], says: "Opening the vote…" },
  answered: { parts: without("hint"), says: "" },
  entering: {
    parts: [],
    says: "Everyone has these points, and enters one model. The board ranks by training error.",
  },
  ranked: {
    parts: [],
    says: "The hollow points are the test set. Pick an entry to show its boundary.",
  },
};

/** @type {Record<string, Room["activity"]>} Operations that begin a round which is open at once. */
const OPENS = { ask: "predict", contest: "contest" };

/**
 * The room as it will be when the server has done what is pending. On a slow line the lecturer goes on
 * working meanwhile, and must do so under the new step's rules.
 * @param {Room} room
 * @param {Operation[]} pending
 * @returns {Room & {turning: boolean}} While it is turning, its round and its scene are the old ones.
 */
export function expected(room, pending) {
  let soon = { ...room, turning: false };
  for (const { op, activity, on } of pending) {
    if (op === "freeze") soon.frozen = Boolean(on);
    if (op === "lock") soon.locked = Boolean(on);
    if (op !== "start" && !OPENS[op]) continue;
    const { round, frozen, words, errors, members, locked } = soon;
    const next = { activity: OPENS[op] ?? activity, open: op !== "start", revealed: false };
    soon = { round, frozen, words, errors, members, locked, ...next, turning: true };
  }
  return soon;
}
