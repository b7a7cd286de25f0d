/** What the server put in the page: the models, the starting sets and the limits. */

import { byId } from "./dom.js";

/** @type {import("./types.js").Setup} */
export const setup = JSON.parse(byId("setup").textContent ?? "");

export const { limits } = setup;
