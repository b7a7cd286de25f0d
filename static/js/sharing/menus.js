/** The Share dialog and the Export menu. */

import { request, send, whyNot } from "../api.js";
import { byId, dialogById, download, inputById, setText, showAt } from "../dom.js";
import { addStep } from "../lessons/own.js";
import { toast } from "../panels/status.js";
import { limits } from "../setup.js";
import { trainingGif } from "./animation.js";
import { figureImage, frameOf } from "./figure.js";

/** @import { Plot } from "../plot/plot.js" */

const LOOPBACK = /^(localhost|127\.|\[::1\])/;

/** @param {import("../store.js").Store} store */
async function share(store) {
  const page = new URL("./", location.href).href;
  const { address, qr } = await request("api/links", JSON.stringify({ scene: store.scene, page }));
  const notes = [
    address
      ? "The link holds the whole scene. Nothing is stored on the server."
      : `A link would be over the limit of ${limits.link.toLocaleString("en")} characters, so send this scene as a file.`,
    address && !qr
      ? `It is too long for a QR code, where the limit is ${limits.qr.toLocaleString("en")} characters.`
      : "",
    address && LOOPBACK.test(location.hostname)
      ? "This address works only on this computer, or on one that runs its own Boundary Lab."
      : "",
  ];
  Object.assign(byId("share-qr"), { hidden: !qr }, qr && { src: qr });
  inputById("share-address").value = address ?? "";
  byId("share-link").hidden = !address;
  setText(byId("share-note"), notes.join(" "));
  const framed = address?.replace("#", "embed#");
  inputById("share-iframe").value =
    `<iframe src="${framed}" width="960" height="560" style="border:0" title="Boundary Lab"></iframe>`;
  byId("share-embed").hidden = !address;
  setText(byId("share-copy"), "Copy");
  dialogById("share-dialog").showModal();
}

/** @param {Plot} plot */
function titleOf(plot) {
  const errors = ["training", "unseen"].map(
    (kind) => `${kind} error ${byId(`${kind}-error`).textContent}`,
  );
  return `${plot.regions.picture?.caption}: ${errors.join(", ")}`;
}

/** @param {Plot} plot */
export function sharingMenus(plot) {
  const { store } = plot;
  /** @type {(path: string, name: string) => () => Promise<void>} */
  const fromServer = (path, name) => async () =>
    download(await (await send(`api/export/${path}`, JSON.stringify(store.scene))).blob(), name);
  /** @param {"png" | "svg"} format */
  const picture = (format) => async () => {
    if (!plot.regions.picture) return;
    const filling = { plot, picture: plot.regions.picture, title: titleOf(plot) };
    download(
      await figureImage(frameOf(plot), format, format === "png" ? 2 : 1, filling),
      `boundary.${format}`,
    );
  };
  /** @type {Record<string, () => Promise<void>>} */
  const exports = {
    png: picture("png"),
    svg: picture("svg"),
    csv: fromServer("csv", "points.csv"),
    script: fromServer("script", "model.py"),
    scene: async () => download(new Blob([JSON.stringify(store.scene)]), "scene.json"),
    step: async () =>
      toast(`It is step ${addStep(store.scene)} of your lesson, on the Lessons page.`),
    async gif() {
      const progress = plot.regions.picture?.progress;
      /** @type {(done: number, all: number) => void} */
      const tell = (done, all) => toast(`Drawing frame ${done + 1} of ${all}…`);
      if (progress) download(await trainingGif(plot, progress, tell), "training.gif");
    },
  };
  /** @param {unknown} error */
  const sorry = (error) => toast(whyNot(error));

  const menu = byId("export-menu");
  for (const button of menu.querySelectorAll("button")) {
    button.onclick = () => {
      menu.hidePopover();
      exports[button.value]().catch(sorry);
    };
  }
  byId("export").onclick = () => {
    const { left, bottom } = byId("export").getBoundingClientRect();
    menu.querySelector("[value=gif]")?.toggleAttribute("disabled", !plot.regions.picture?.progress);
    showAt(menu, left, bottom, 2);
    menu.querySelector("button")?.focus();
  };
  byId("share").onclick = () => share(store).catch(sorry);
  byId("share-file").onclick = exports.scene;
  byId("share-copy").onclick = () => {
    inputById("share-address").select();
    // A classroom server on plain HTTP has no `navigator.clipboard`.
    if (document.execCommand("copy")) setText(byId("share-copy"), "Copied");
  };
}
