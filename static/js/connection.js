/** The socket to the server. It sends the newest scene, and reconnects by itself. */

import { unpack } from "./frame.js";

/** @import { Picture, Report, Scene } from "./types.js" */

/**
 * @typedef {object} Question
 * @property {Scene} scene
 * @property {import("./types.js").View} view What is on screen, and how fine a grid it needs.
 * @property {boolean} moving
 *
 * @typedef {object} Handlers
 * @property {(picture: Picture) => void} picture
 * @property {(report: Report) => void} report
 * @property {(study: import("./types.js").Study) => void} [study]
 * @property {(detail: string) => void} refused The newest scene was refused.
 * @property {(detail: string) => void} busy
 * @property {(online: boolean) => void} status
 */

// Two in flight keep the server busy without building up a queue on a slow link. A few more may
// follow at a slower pace, so that the scene which waits behind a slow fit is a recent one.
const [IN_FLIGHT, MOST_IN_FLIGHT, SLOWER_MS] = [2, 5, 30];
const QUIET_MS = 3000;

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Question | null} */
  #question = null;
  #unsent = false;
  /** @type {Map<number, Scene>} By the number that the server gives each message. */
  #scenes = new Map();
  #sent = 0;
  #sentAt = 0;
  #pictured = 0;
  #reported = 0;
  #failures = 0;
  #silences = 0;
  #retry = 0;
  #pulse;

  /**
   * @param {string} path
   * @param {Handlers} handlers
   */
  constructor(path, handlers) {
    this.path = path;
    this.handlers = handlers;
    this.#open();
    this.#pulse = setInterval(() => this.#checkPulse(), QUIET_MS);
    addEventListener("online", this.#reopen);
  }

  #reopen = () => this.#socket ?? this.#open();

  close() {
    clearInterval(this.#pulse);
    clearTimeout(this.#retry);
    removeEventListener("online", this.#reopen);
    this.#hangUp();
  }

  /** @param {Question} question */
  ask(question) {
    this.#question = question;
    this.#unsent = true;
    this.#send();
  }

  #send() {
    if (!this.#unsent || !this.#question || this.#socket?.readyState !== WebSocket.OPEN) return;
    const { scene, view, moving } = this.#question;
    const room = performance.now() - this.#sentAt > SLOWER_MS ? MOST_IN_FLIGHT : IN_FLIGHT;
    if (moving && this.#sent - this.#pictured >= room) return;
    this.#sentAt = performance.now();
    this.#unsent = false;
    this.#scenes.set(++this.#sent, scene);
    this.#socket.send(JSON.stringify({ scene: { ...scene, view }, moving }));
  }

  #open() {
    clearTimeout(this.#retry);
    const address = new URL(this.path, document.baseURI);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.#socket = socket;
    this.#sent = this.#pictured = this.#reported = this.#silences = 0;
    this.#scenes.clear();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#failures = 0;
      this.handlers.status(true);
      this.#unsent = true;
      this.#send();
    };
    socket.onmessage = ({ data }) =>
      this.#receive(typeof data === "string" ? JSON.parse(data) : unpack(data));
    socket.onclose = () => this.#lose();
  }

  #hangUp() {
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.#socket = null;
  }

  #lose() {
    this.#hangUp();
    this.handlers.status(false);
    // The random part keeps a whole hall from reconnecting at the same instant.
    const wait = Math.min(2000, 200 * 2 ** this.#failures++) * (0.75 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#open(), wait);
  }

  /** A sleeping phone or a changed network can leave a socket open but dead. */
  #checkPulse() {
    const socket = this.#socket;
    const open = socket?.readyState === WebSocket.OPEN;
    if (!socket || (open && this.#reported === this.#sent)) return;
    if (++this.#silences > 2) this.#lose();
    else if (open) socket.send("ping");
  }

  /** @param {any} reply */
  #receive(reply) {
    this.#silences = 0;
    const { type, number } = reply;
    if (type === "study") this.handlers.study?.({ ...reply, current: number === this.#sent });
    const scene = this.#scenes.get(number);
    if (!scene) return;
    if (type === "picture") {
      this.#pictured = number;
      this.#send();
      this.handlers.picture({ ...reply, scene });
    } else if (type === "report") {
      this.#reported = number;
      for (const old of this.#scenes.keys()) if (old < number) this.#scenes.delete(old);
      this.handlers.report({ ...reply, scene });
    } else if (type === "busy") {
      this.handlers.busy(reply.detail);
    } else if (type === "refused") {
      this.#pictured = Math.max(this.#pictured, number);
      if (number === this.#sent) this.#reported = number;
      if (number === this.#sent && !this.#unsent) this.handlers.refused(reply.detail);
      this.#send();
    }
  }
}
