// The photo page's keyboard. Keys wait their turn, so that quick typing acts on what each key was meant for.
import { isBusy, settled } from "./live.js";

const CHOICES = { 1: "judged_rank", 2: "judged_rank", 3: "judged_rank", 4: "judged_rank", t: "state", l: "state" };
const STATES = { t: ["sealed"], l: ["spalled", "loose"] };

function choose(key) {
  const select = document.querySelector(`.judgement [name=${CHOICES[key]}]`);
  const offered = (STATES[key] ?? [key]).filter((value) => select?.querySelector(`[value="${value}"]`));
  if (!offered.length) return;
  select.value = offered[offered.indexOf(select.value) + 1] ?? ""; // the same key again moves on, then takes it back
  select.form.requestSubmit();
}

function press(viewer, key, shift) {
  if (key === " " && !viewer.overlay.shown.cracks) key = "c"; // nor for cracks that are hidden
  const step = { j: 1, k: -1 }[key];
  if (step) return viewer.stepThrough(step, { add: shift });
  if (key in CHOICES) return choose(key);
  if (key === "g") return document.querySelector("[name=gauge_width_mm]")?.select();
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  control?.click();
  if (control?.matches("summary")) control.parentElement.querySelector("select")?.focus();
}

export function listen(viewer) {
  let turn = Promise.resolve();
  const keyed = (event) => {
    if (event.key === "Escape") {
      event.target.form?.reset();
      event.target.blur();
      return viewer.useTool(null);
    }
    if (event.target.matches("input, select, textarea") || event.altKey) return;
    let key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) key = key === "z" ? "u" : "";
    const forTool = viewer.tool && { enter: () => viewer.tool.finish(), backspace: () => viewer.tool.takeBack() }[key];
    if (!forTool && !/^[a-z0-4 +-]$/.test(key)) return;
    if (key === " " && event.target.matches(":is(button, summary):focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    if (forTool) return forTool(), viewer.draw();
    // Nobody vouches for a photo that is not on the screen yet, or by holding a key down.
    if (key === " " && (event.repeat || isBusy() || !viewer.isShowing || viewer.tool)) return;
    turn = turn.then(settled).then(() => press(viewer, key, event.shiftKey)).catch(console.error);
  };
  document.addEventListener("keydown", keyed, { capture: true });
}
