/** The Plotly figure: axes and points. The training points are its first traces, one per class. */

import { changeDetector } from "../dom.js";
import { colour, markerSize, symbol } from "../looks.js";
import { drawChart, plain } from "./plotly.js";

/** @import { Point, Scene } from "../types.js" */
/** @import { Viewport } from "./viewport.js" */

export class PointsFigure {
  #changed = changeDetector();
  /** @type {Point[]} */
  #drawn = [];
  /** @type {{x: number[], y: number[]}[]} */
  #traces = [];
  /** @type {[number, number][]} For each point, its trace and its place in it. */
  #places = [];
  /** @type {Set<number>} */
  #faded = new Set();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /**
   * @param {Scene} scene
   * @param {Viewport} viewport
   */
  show(scene, viewport) {
    const { points } = scene;
    if (this.#changed(viewport, scene.classes, scene.axes, points.length)) {
      this.#redraw(scene, viewport);
    } else if (points !== this.#drawn) {
      const row = points.findIndex((point, i) => point !== this.#drawn[i]);
      if (row < 0) return;
      const [now, before] = [points[row], this.#drawn[row]];
      const alone = row === points.findLastIndex((point, i) => point !== this.#drawn[i]);
      if (alone && now.label === before.label && now.role === before.role) {
        this.#move(row, now, viewport);
      } else {
        this.#redraw(scene, viewport);
      }
    }
    this.#drawn = points;
  }

  /** @param {number[]} rows The points to show faintly, in place of any before. */
  fade(rows) {
    if (rows.length === 0 && this.#faded.size === 0) return;
    const faded = new Set(rows.filter((row) => row < this.#drawn.length));
    const groups = this.element.querySelectorAll(".scatterlayer .points");
    for (const row of [...faded, ...this.#faded]) {
      if (faded.has(row) === this.#faded.has(row)) continue;
      const [trace, place] = this.#places[row];
      groups[trace].children[place].classList.toggle("faded", faded.has(row));
    }
    this.#faded = faded;
  }

  /**
   * Redrawing the figure takes longer than a display frame, so a drag moves just its own marker.
   * @param {number} row
   * @param {Point} point
   * @param {Viewport} viewport
   */
  #move(row, { x, y }, viewport) {
    const [trace, place] = this.#places[row];
    this.#traces[trace].x[place] = x;
    this.#traces[trace].y[place] = y;
    const marker = this.element.querySelectorAll(".scatterlayer .points")[trace].children[place];
    marker.setAttribute("transform", `translate(${viewport.toPixels(x, y)})`);
  }

  /**
   * @param {Scene} scene
   * @param {Viewport} viewport
   */
  #redraw({ points, classes, axes }, { x, y, width, height, margin, bare }) {
    this.fade([]);
    const size = markerSize(points.length, { width, height });
    this.#traces = [];
    for (const role of ["train", "tune", "test"]) {
      const training = role === "train";
      for (const { name, look } of classes) {
        const rows = [...points.keys()].filter(
          (row) => points[row].label === name && (points[row].role ?? "train") === role,
        );
        if (rows.length === 0) continue;
        rows.forEach((row, place) => {
          this.#places[row] = [this.#traces.length, place];
        });
        // Points that are kept out of training are hollow, with a dot if they are for tuning.
        const [fill, edge] = training ? [colour(look), "white"] : ["white", colour(look)];
        const trace = {
          type: "scatter",
          mode: "markers",
          name: plain(training ? name : `${name} (${role})`),
          x: rows.map((row) => points[row].x),
          y: rows.map((row) => points[row].y),
          marker: {
            symbol: symbol(look) + (role === "tune" ? "-dot" : ""),
            size: size * (symbol(look) === "square" ? 0.9 : 1) * (training ? 1 : 0.85),
            color: fill,
            line: { color: edge, width: (training ? 0.1 : 0.16) * size },
          },
        };
        this.#traces.push(trace);
      }
    }
    /** @param {string} name */
    const titled = (name) => ({
      title: { text: plain(name), standoff: 6, font: { size: 12 } },
      showline: true,
      mirror: true,
      ...(bare ? { title: null, ticks: "", showticklabels: false } : {}),
    });
    drawChart(this.element, this.#traces, {
      width: width + margin.l + margin.r,
      height: height + margin.t + margin.b,
      margin: { ...margin, autoexpand: false },
      xaxis: { ...titled(axes.x), range: [...x] },
      yaxis: { ...titled(axes.y), range: [...y] },
    });
  }
}
