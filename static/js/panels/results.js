/** The two errors, what the model learned, and its notes. */

import { byId, inputById, setParagraphs, setText } from "../dom.js";

/** @import { Picture, Report, Score } from "../types.js" */

/** @param {Score} score */
function method({ method, folds }) {
  return {
    training: "The points that it learned from.",
    test: "The hollow test points.",
    "leave-one-out": "Each point, left out in turn.",
    folds: `${folds}-fold cross-validation.`,
  }[method];
}

/**
 * @param {"training" | "unseen"} kind
 * @param {Score | null} score
 */
function showScore(kind, score) {
  const mistakes = score?.mistakes.toLocaleString("en", { maximumFractionDigits: 1 });
  const needs = kind === "training" ? "Needs a point." : "Needs two points.";
  setText(byId(`${kind}-error`), score ? `${(100 * score.error).toFixed(1)}%` : "–");
  setText(
    byId(`${kind}-count`),
    score ? `${mistakes} of ${score.points.toLocaleString("en")}` : "",
  );
  setText(byId(`${kind}-method`), score ? method(score) : needs);
  byId(`${kind}-bar`).style.scale = `${Math.min(1, 2 * (score?.error ?? 0))} 1`;
}

/** @param {Report["errors"]} errors What the two errors say together. */
function verdict({ training, unseen }) {
  if (!training || !unseen) return "";
  const gap = unseen.error - training.error;
  if (training.points < 10) return "With so few points, both figures are rough.";
  if (gap >= 0.04)
    return "Overfitting: it does better on the points that it learned from than on new ones.";
  if (training.error >= 0.25)
    return "Underfitting: it gets many wrong even among the points that it learned from.";
  if (gap <= -0.04) return "It does better on the unseen points: the luck of a small sample.";
  return "The two are close, so the training error is a fair guide to new data.";
}

/** @param {import("../plot/plot.js").Plot} plot */
export function resultsPanel(plot) {
  for (const layer of /** @type {const} */ (["training", "unseen", "cells"])) {
    const box = inputById(`show-${layer}`);
    box.onchange = () => {
      plot.shown[layer] = box.checked;
      plot.refresh();
    };
  }
  return {
    /** @param {Picture} picture */
    showPicture({ summary, notes, cells, ties }) {
      setParagraphs(byId("summary"), summary);
      setParagraphs(byId("notes"), notes);
      byId("key-cells").hidden = cells.sizes.length === 0;
      byId("key-ties").hidden = !ties;
    },
    /** @param {Report} report */
    showReport({ errors }) {
      showScore("training", errors.training);
      showScore("unseen", errors.unseen);
      setText(byId("verdict"), verdict(errors));
    },
  };
}
