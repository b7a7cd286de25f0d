/** The playground: joins the store, the connection, the plot and the panels. */

import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { classesPanel } from "./panels/classes.js";
import { dataPanel } from "./panels/data.js";
import { pageOf } from "./panels/folds.js";
import { labPanel } from "./panels/lab.js";
import { modelPanel } from "./panels/model.js";
import { player } from "./panels/player.js";
import { pointEditor } from "./panels/point-editor.js";
import { pointsTable } from "./panels/points-table.js";
import { resultsPanel } from "./panels/results.js";
import { rivalsPanel } from "./panels/rivals.js";
import { Lateness, showConnection, toast } from "./panels/status.js";
import { tabs } from "./panels/tabs.js";
import { toolbar } from "./panels/toolbar.js";
import { workingPanel } from "./panels/working.js";
import { Plot } from "./plot/plot.js";
import { listenToPointer } from "./plot/pointer.js";
import { completed } from "./plot/viewport.js";
import { openStore } from "./saved.js";
import { takeArrivals } from "./sharing/arrival.js";
import { sharingMenus } from "./sharing/menus.js";
import { importer } from "./tables/importer.js";

const SHARPEN_AFTER_MS = 250;

const store = await openStore();
await takeArrivals(store);

const plot = new Plot(store, byId("stage"));
const { tool, putDownEraser } = toolbar(store);
const label = classesPanel(store, putDownEraser);
const hand = { tool, label, edit: pointEditor(plot) };
listenToPointer(plot, hand);
const caption = rivalsPanel(plot, (pane) => listenToPointer(pane, hand));
dataPanel(store);
modelPanel(store);
sharingMenus(plot);
importer({
  plot: (scene) => store.commit(completed(scene)),
  study: () => location.assign("features"),
});
const results = resultsPanel(plot);
const showProgress = player(store);
tabs(store);
pointsTable(plot, label);
const page = pageOf(plot);
const showWorking = workingPanel(page);
const late = { picture: new Lateness(byId("stage")), report: new Lateness(byId("results")) };

let accepted = store.scene;
const connection = new Connection("ws", {
  picture(picture) {
    accepted = picture.scene;
    late.picture.answered(picture.scene === store.scene);
    showProgress(picture.progress);
    results.showPicture(picture);
    caption.showPicture(picture);
    plot.showPicture(picture);
  },
  report(report) {
    late.report.answered(report.scene === store.scene);
    plot.showReport(report);
    results.showReport(report);
    caption.showReport(report);
    if (report.working) showWorking(report.working);
    const detail = { current: report.scene === store.scene };
    document.dispatchEvent(new CustomEvent("report-shown", { detail }));
  },
  study: labPanel(page, plot),
  refused(detail) {
    toast(detail);
    if (store.scene !== accepted) store.reject(accepted);
  },
  busy: toast,
  status: showConnection,
});

let sharpen = 0;
store.subscribe(() => {
  late.picture.asked();
  late.report.asked();
  connection.ask({
    scene: store.scene,
    view: plot.viewport.grid(store.moving),
    moving: store.moving,
  });
  // A wheel has no end, and a pointer may rest in mid-drag.
  clearTimeout(sharpen);
  if (store.moving) sharpen = setTimeout(() => store.show(store.scene), SHARPEN_AFTER_MS);
});
