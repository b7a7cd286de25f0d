/**
 * Keeps the work in the browser. Each tab has its own scene and undo history, and a new tab starts
 * from the scene that was changed last.
 */

import { Refusal, request } from "./api.js";
import { toast } from "./panels/status.js";
import { completed } from "./plot/viewport.js";
import { setup } from "./setup.js";
import { Store } from "./store.js";

/** @import { Scene } from "./types.js" */

const SCENE = "boundary-lab.scene";
const HISTORY = "boundary-lab.history";
const UNREADABLE = "boundary-lab.unreadable";
const HISTORY_POINTS = 30_000; // Browsers allow about 5 MB.

/** @param {Scene[]} scenes The last of them, as far as there is room. */
function latest(scenes) {
  let room = HISTORY_POINTS / 2;
  const first = scenes.findLastIndex((scene) => {
    room -= scene.points.length + 20;
    return room < 0;
  });
  return scenes.slice(first + 1);
}

/** @returns {Promise<Store | null>} */
async function restore() {
  const text = sessionStorage.getItem(SCENE) ?? localStorage.getItem(SCENE);
  if (text === null) return null;
  try {
    const scene = await request("api/scenes", text);
    const [past, future] = JSON.parse(sessionStorage.getItem(HISTORY) ?? "[]");
    return new Store(scene, past, future);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    localStorage.setItem(UNREADABLE, text);
    toast(`Your saved scene could not be opened, and has been set aside. ${error.message}`);
    return null;
  }
}

/** The saved work, or else the opening set. */
export async function openStore() {
  const store = (await orWarn(restore)) ?? new Store(await request(`api/sets/${setup.opening}`));
  store.scene = completed(store.scene);
  let saved = store.scene;
  const save = () => {
    const text = JSON.stringify(store.scene);
    sessionStorage.setItem(SCENE, text);
    if (store.scene !== saved) localStorage.setItem(SCENE, text);
    saved = store.scene;
  };
  store.subscribe(() => store.moving || store.scene === saved || orWarn(save));
  addEventListener("pagehide", () =>
    orWarn(() => {
      save();
      sessionStorage.setItem(HISTORY, JSON.stringify([latest(store.past), latest(store.future)]));
    }),
  );
  return store;
}

let warned = false;

/**
 * Storage can be full, or switched off.
 * @template Result
 * @param {() => Result} work
 */
export async function orWarn(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    if (!warned) toast("This browser is not saving your work, so a reload would lose it.");
    warned = true;
    return null;
  }
}
