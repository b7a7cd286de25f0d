/** Play, pause, step and scrub through training. */

import { byId, inputById, setText } from "../dom.js";

/** @import { Progress } from "../types.js" */

// Most of the learning happens early. So play starts example by example and speeds up as it goes,
// and the scrubber and the loss curve space their steps by ratio.
const FIRST_STEPS_PER_SECOND = 3;
const GROWTH_PER_SECOND = 0.7;

/** @param {{step: number, steps: number}} progress How far along the scrubber, from 0 to 1. */
export const along = ({ step, steps }) => (steps ? Math.log1p(step) / Math.log1p(steps) : 1);

/** @param {import("../store.js").Store} store */
export function player(store) {
  const scrubber = inputById("scrubber");
  /** @type {Progress | null} */
  let progress = null;
  let animation = 0;
  let scrubbing = false;
  const current = () => Math.min(store.scene.step ?? Infinity, progress?.steps ?? 0);

  /**
   * At its end the step is null, so that the picture stays at the end when training gets longer.
   * @param {number} step
   */
  function goTo(step, moving = false) {
    const ended = step >= (progress?.steps ?? 0);
    store.show({ ...store.scene, step: ended ? null : Math.max(0, Math.floor(step)) }, moving);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    cancelAnimationFrame(animation);
    animation = 0;
    byId("play").classList.toggle("playing", playing);
    setText(byId("play-text"), playing ? "Pause" : "Play");
  }

  function play() {
    let position = store.scene.step === null || current() === progress?.steps ? 0 : current();
    let last = performance.now();
    const tick = () => {
      // A null step means that something else, such as a new model, has taken over.
      if (!progress || store.scene.step === null) return setPlaying(false);
      const now = performance.now();
      const speed = Math.max(FIRST_STEPS_PER_SECOND, GROWTH_PER_SECOND * position);
      position += (speed * Math.min(100, now - last)) / 1000;
      last = now;
      if (Math.floor(position) !== store.scene.step) goTo(position, position < progress.steps);
      animation = requestAnimationFrame(tick);
    };
    setPlaying(true);
    goTo(position, true);
    tick();
  }

  /** @param {(step: number, perEpoch: number) => number} next */
  const stepper = (next) => () => {
    setPlaying(false);
    if (progress) goTo(next(current(), progress.steps_per_epoch));
  };
  byId("play").onclick = () => (animation ? stepper((step) => step)() : play());
  byId("to-start").onclick = stepper(() => 0);
  byId("epoch-back").onclick = stepper((step, epoch) => (Math.ceil(step / epoch) - 1) * epoch);
  byId("step-back").onclick = stepper((step) => step - 1);
  byId("step-on").onclick = stepper((step) => step + 1);
  byId("epoch-on").onclick = stepper((step, epoch) => (Math.floor(step / epoch) + 1) * epoch);
  byId("to-end").onclick = stepper(() => Infinity);
  byId("new-start").onclick = () =>
    store.commit({ ...store.scene, seed: (store.scene.seed + 1) % 2 ** 32 });

  scrubber.oninput = scrubber.onchange = ({ type }) => {
    setPlaying(false);
    scrubbing = type === "input";
    const step = Math.expm1(scrubber.valueAsNumber * Math.log1p(progress?.steps ?? 0));
    goTo(Math.round(step), scrubbing);
  };
  scrubber.onkeydown = (event) => {
    const button = { ArrowLeft: "step-back", ArrowRight: "step-on" }[event.key];
    if (!button) return;
    event.preventDefault();
    byId(button).click();
  };

  /** @param {Progress | null} newProgress */
  return (newProgress) => {
    progress = newProgress;
    byId("player").hidden = !progress;
    if (!progress) return;
    const { step, steps, steps_per_epoch: perEpoch } = progress;
    const [epoch, epochs] = [step, steps].map((n) => Math.ceil(n / perEpoch).toLocaleString("en"));
    setText(byId("step"), step ? `step ${step.toLocaleString("en")}` : "random start");
    setText(byId("epoch"), `epoch ${epoch} of ${epochs}`);
    if (!scrubbing) scrubber.valueAsNumber = along(progress);
    for (const id of ["to-start", "epoch-back", "step-back"]) inputById(id).disabled = step === 0;
    for (const id of ["to-end", "epoch-on", "step-on"]) inputById(id).disabled = step === steps;
  };
}
