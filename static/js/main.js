/** The playground's own page. */

import { playground } from "./playground.js";
import { completed } from "./plot/viewport.js";
import { openStore } from "./saved.js";
import { takeArrivals } from "./sharing/arrival.js";
import { importer } from "./tables/importer.js";

const store = await openStore();
await takeArrivals(store);
playground(store).compute(true);
importer({
  plot: (scene) => store.commit(completed(scene)),
  study: () => location.assign("features"),
});
