/** Shows what was understood of a table, with a control to correct each part. */

import { byId, make, selectBox, setParagraphs, setText } from "../dom.js";

/**
 * @typedef {object} Description
 * @property {number} rows
 * @property {number} test_rows
 * @property {{name: string, kind: string, missing: number}[]} columns
 * @property {string | null} label
 * @property {string | null} x
 * @property {string | null} y
 * @property {{name: string, rows: number}[]} classes
 * @property {string[]} notes
 * @property {string | null} obstacle
 * @property {boolean} header
 * @property {string} decimal
 * @property {string[]} sheets
 * @property {string[][]} cells
 *
 * @typedef {(choices: Record<string, any>) => void} Choose
 */

/** @type {(names: string[]) => [string, string][]} */
const optionsOf = (names) => names.map((name) => [name, name]);

/** @type {(...given: Parameters<typeof selectBox>) => HTMLElement} */
const field = (title, ...rest) =>
  make("label", { className: "field" }, title, selectBox(title, ...rest));

// Choices that name columns or classes, which a new reading of the file may not have.
const AFRESH = { label: null, x: null, y: null, kinds: {}, merge: {} };

/**
 * How the file is read. These are offered even when it could not be.
 * @param {Partial<Description>} found
 * @param {string[] | undefined} gaps
 * @param {Choose} choose
 */
export function showReading({ header, decimal = "", sheets = [] }, gaps, choose) {
  /** @type {[string, string][]} */
  const firstRow = [
    ["true", "names"],
    ["false", "data"],
  ];
  /** @type {[string, string][]} */
  const marks = [
    [".", "point: 1.5"],
    [",", "comma: 1,5"],
  ];
  const fields = [
    field("First row", firstRow, String(header), (value) =>
      choose({ ...AFRESH, header: value === "true" }),
    ),
    field("Decimal mark", marks, decimal, (value) => choose({ decimal: value })),
  ];
  const box = make("input", {
    type: "text",
    value: (gaps ?? ["?", "NA", "NaN", "null"]).join(" "),
  });
  box.onchange = () => choose({ gaps: box.value.split(/\s+/).filter(Boolean) });
  fields.push(make("label", { className: "field" }, "Gaps are", box));
  if (sheets.length > 1) {
    fields.push(
      field("Sheet", optionsOf(sheets), sheets[0], (sheet) => choose({ ...AFRESH, sheet })),
    );
  }
  byId("import-reading").replaceChildren(...fields);
}

/**
 * @param {Description} found
 * @param {Record<string, string>} kinds
 * @param {Choose} choose
 */
function tableOf({ columns, cells, label, x, y }, kinds, choose) {
  const tones = columns.map(({ name, kind }) =>
    [label, x, y].includes(name) ? "used" : ["id", "text"].includes(kind) ? "unused" : "",
  );
  // In a wide table, the columns in use come first, so that they are in sight.
  const rank = (/** @type {number} */ j) => Number(columns.length > 8 && tones[j] !== "used");
  const order = [...columns.keys()].sort((a, b) => rank(a) - rank(b));
  /** @type {(tag: "th" | "td", contents: (Node | string)[]) => HTMLElement} */
  const row = (tag, contents) =>
    make("tr", {}, ...order.map((j) => make(tag, { className: tones[j] }, contents[j])));
  const pickers = columns.map(({ name, kind }) =>
    name === label
      ? "the class"
      : selectBox(
          `Kind of ${name}`,
          optionsOf(["number", "category", "id", "text"]),
          kind,
          (value) => choose({ kinds: { ...kinds, [name]: value }, x: null, y: null }),
        ),
  );
  const gaps = columns.map(({ missing }) =>
    missing ? `${missing.toLocaleString("en")} missing` : "no gaps",
  );
  const names = columns.map(({ name }) => name);
  return make(
    "table",
    {},
    make("thead", {}, row("th", names), row("td", pickers), row("td", gaps)),
    make("tbody", {}, ...cells.map((contents) => row("td", contents))),
  );
}

/**
 * @param {Description} found
 * @param {Record<string, string>} merge
 * @param {Choose} choose
 */
function showClasses({ classes }, merge, choose) {
  const [summary, body] = byId("import-merge").children;
  const targets = new Map(Object.entries(merge));
  const own = classes.filter(({ name }) => !targets.has(name));
  /** @param {string} name */
  const size = (name) =>
    classes.reduce(
      (sum, item) => sum + ((targets.get(item.name) ?? item.name) === name ? item.rows : 0),
      0,
    );
  const listed = own.slice(0, 6).map(({ name }) => `${name} (${size(name).toLocaleString("en")})`);
  setText(
    summary,
    `${own.length} classes: ${listed.join(", ")}${own.length > 6 ? ", …" : ""}. Merge some?`,
  );
  byId("import-merge").hidden = classes.length === 0;
  body.replaceChildren(
    ...classes.map(({ name }) => {
      const others = own.filter((item) => item.name !== name);
      /** @type {[string, string][]} */
      const options = others.map((item) => [item.name, `merge into ${item.name}`]);
      return field(name, [[name, "keep"], ...options], targets.get(name) ?? name, (target) => {
        // Those that were merged into this class go with it.
        const all = [...targets, [name, name]].map(([from, to]) => [
          from,
          to === name ? target : to,
        ]);
        choose({
          merge: Object.fromEntries(
            [...new Map(/** @type {[string, string][]} */ (all))].filter(
              ([from, to]) => from !== to,
            ),
          ),
        });
      });
    }),
  );
}

/**
 * @param {Description} found
 * @param {import("./kept.js").Kept} table
 * @param {Choose} choose
 */
export function showPreview(found, { name, test, choices }, choose) {
  const { rows, test_rows, columns, label, x, y } = found;
  const tests = test_rows ? `, of which ${test_rows.toLocaleString("en")} are for testing` : "";
  setText(byId("import-title"), name);
  setText(
    byId("import-summary"),
    `${columns.length} columns, and ${rows.toLocaleString("en")} rows${tests}.`,
  );
  const all = optionsOf(columns.map((column) => column.name));
  const axes = all.filter(
    ([axis], j) => axis !== label && ["number", "category"].includes(columns[j].kind),
  );
  byId("import-choices").replaceChildren(
    field("Class", all, label ?? "", (value) =>
      choose({ label: value, x: null, y: null, merge: {} }),
    ),
    field("Across", axes, x ?? "", (value) => choose({ x: value, y: value === y ? x : y })),
    field("Up", axes, y ?? "", (value) => choose({ y: value, x: value === x ? y : x })),
  );
  byId("import-table").replaceChildren(tableOf(found, choices.kinds ?? {}, choose));
  showClasses(found, choices.merge ?? {}, choose);
  setParagraphs(byId("import-notes"), found.notes);
  setText(byId("import-test-name"), test ? `Test file: ${test.name}` : "Add a test file");
  byId("import-drop-test").hidden = !test;
}
