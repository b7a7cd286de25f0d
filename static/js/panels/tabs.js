/** The tabs beside the plot, of which one shows at a time. */

import { byId, changeDetector } from "../dom.js";

/** @param {import("../store.js").Store} store */
export function tabs(store) {
  const radios = [...byId("tabs").querySelectorAll("input")];
  for (const radio of radios) {
    radio.onchange = () => store.show({ ...store.scene, tab: radio.value });
  }
  const changed = changeDetector();
  store.subscribe(() => {
    if (!changed(store.scene.tab)) return;
    for (const radio of radios) {
      const on = radio.value === store.scene.tab;
      radio.checked = on;
      byId(`${radio.value}-tab`).toggleAttribute("hidden", !on);
    }
  });
}
