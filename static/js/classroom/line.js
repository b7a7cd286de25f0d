/** The line to a room. An operation waits in storage until it is acknowledged, so none is lost. */

import { unpack } from "../frame.js";
import { showConnection, toast } from "../panels/status.js";
import { Socket } from "../socket.js";
import { randomId } from "./identity.js";

/** @import { Picture, Report, Scene } from "../types.js" */

/**
 * @typedef {{rank: number, nickname: string, caption: string, training: number, test?: number,
 *   model?: import("../types.js").Model, id?: string}} Entry
 *
 * @typedef {object} Room
 * @property {"follow" | "data" | "predict" | "contest"} activity
 * @property {number} round
 * @property {boolean} frozen
 * @property {boolean} open
 * @property {boolean} revealed
 * @property {string} words
 * @property {boolean} errors
 * @property {string} [caption]
 * @property {{x: number | string, y: number | string}} [probe] A category is given by its name.
 * @property {string[]} [answer]
 * @property {[string, number][]} [tally]
 * @property {Entry[]} [board]
 * @property {string} [shown]
 * @property {boolean} [locked] This and the rest are for the lecturer alone.
 * @property {{id: string, nickname: string, here: boolean}[]} [members]
 * @property {number} [answers]
 *
 * @typedef {{nickname: string, points?: [number, string][], vote?: string, entry?: Entry,
 *   model?: import("../types.js").Model}} You
 * @typedef {{room: Room, you: You, scene: Scene}} View
 * @typedef {{op: string, [field: string]: unknown}} Operation
 *
 * @typedef {object} Ears
 * @property {(view: View) => void} changed
 * @property {(picture: Picture) => void} picture Its scene has any drag that is under way.
 * @property {(report: Report) => void} report
 * @property {(why: string) => void} gone
 */

const DRAFT_MS = 33;
const AGAIN_MS = 1000;

/** @param {ArrayBuffer} data */
const inflated = (data) =>
  new Response(
    new Blob([data]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();

/** @type {(scene: Scene, patch: any) => Scene} */
function patched(scene, patch) {
  if (!patch.points) return scene;
  const points = scene.points.slice(0, patch.points[0]);
  for (const [row, point] of patch.points[1]) points[row] = point;
  return { ...scene, ...patch, points };
}

export class Line {
  /** @type {View | null} */
  view = null;
  /** @type {{id: string, operation: Operation}[]} */
  #outbox;
  #socket;
  /** @type {{revision: number, operation: Operation}[]} Acknowledged, but not yet in the view. */
  #awaited = [];
  #revision = 0;
  #edition = 0;
  /** @type {Scene | null} */
  #scene = null;
  #inbox = Promise.resolve();
  #draftAt = 0;
  #draftTimer = 0;
  #pictures = 0;

  /**
   * @param {string} code
   * @param {string} token
   * @param {Ears} ears
   */
  constructor(code, token, ears) {
    this.ears = ears;
    this.storage = `boundary-lab.outbox.${code}.${token.slice(0, 8)}`;
    this.#outbox = JSON.parse(sessionStorage.getItem(this.storage) ?? "[]");
    this.#socket = new Socket("ws/room", {
      opened: () => {
        this.#socket.send({ code, token });
        this.#sendFirst();
      },
      // Inflating takes a moment, and messages must keep their order.
      heard: (data) => {
        const reply = typeof data === "string" ? JSON.parse(data) : inflated(data).then(unpack);
        const number = typeof data === "string" ? 0 : ++this.#pictures;
        this.#inbox = this.#inbox
          .then(async () => this.#hear(await reply, number))
          .catch(reportError);
      },
      status: showConnection,
      expecting: () => true,
    });
  }

  /** What this page has done that the view does not have yet, oldest first. */
  get pending() {
    this.#awaited = this.#awaited.filter(({ revision }) => revision > this.#revision);
    return [...this.#awaited, ...this.#outbox].map(({ operation }) => operation);
  }

  get settled() {
    return this.pending.length === 0;
  }

  /** @param {Operation} operation */
  do(operation) {
    clearTimeout(this.#draftTimer);
    // Of scenes that are still waiting, only the last matters.
    if (
      operation.op === "show" &&
      this.#outbox.length > 1 &&
      this.#outbox.at(-1)?.operation.op === "show"
    ) {
      this.#outbox.pop();
    }
    this.#outbox.push({ id: randomId(), operation });
    this.#save();
    if (this.#outbox.length === 1) this.#sendFirst();
  }

  /** @param {object} message A moment of a drag. It is not stored, and may be skipped. */
  hint(message) {
    clearTimeout(this.#draftTimer);
    this.#draftTimer = setTimeout(
      () => {
        this.#draftAt = performance.now();
        if (!this.#socket.backlog) this.#socket.send(message);
      },
      this.#draftAt + DRAFT_MS - performance.now(),
    );
  }

  #save() {
    document.body.classList.toggle("unsent", this.#outbox.length > 0);
    try {
      sessionStorage.setItem(this.storage, JSON.stringify(this.#outbox));
    } catch {} // Storage is full. They are still sent, unless the page is reloaded first.
  }

  #sendFirst() {
    if (this.#outbox.length) this.#socket.send({ type: "do", ...this.#outbox[0] });
  }

  /**
   * @param {any} reply
   * @param {number} number Counts binary messages.
   */
  #hear(reply, number) {
    const { type } = reply;
    if (type === "scene") [this.#edition, this.#scene] = [reply.edition, reply.scene];
    else if (type === "state" && this.#scene) {
      this.#revision = reply.revision;
      this.view = { room: reply.room, you: reply.you, scene: this.#scene };
      this.ears.changed(this.view);
    } else if (type === "picture" || type === "report") {
      // A slow phone skips drafts that newer messages have overtaken.
      const stale = reply.edition !== this.#edition || (reply.draft && this.#pictures - number > 2);
      if (!stale && this.#scene)
        this.ears[/** @type {"picture"} */ (type)]({
          ...reply,
          scene: patched(this.#scene, reply.patch),
        });
    } else if (type === "gone") {
      this.#socket.close();
      this.ears.gone(reply.detail);
    } else if (type === "again") {
      toast(reply.detail);
      setTimeout(() => this.#outbox[0]?.id === reply.id && this.#sendFirst(), AGAIN_MS);
    } else if (reply.id && reply.id === this.#outbox[0]?.id) {
      const [{ operation }] = this.#outbox.splice(0, 1);
      this.#save();
      this.#sendFirst();
      if (type === "done") this.#awaited.push({ revision: reply.revision, operation });
      else toast(reply.detail);
      if (this.settled && this.view) this.ears.changed(this.view);
    }
  }
}
