/** Nobody can scroll a television, so what is too long for its box is made smaller. */

import { byId } from "../dom.js";

const STEP = 0.9;
const LEAST = 0.4;

/** Each box, and the element whose `--scale` sizes it. Boards go by the root's. */
const boxes = () => [
  { box: document.querySelector(".drawn, .generic-view"), on: document.documentElement },
  { box: byId("side"), on: byId("side") },
];

/** Until `unshrink`, things only get smaller, so that they do not jump about. */
export function shrink() {
  for (const { box, on } of boxes()) {
    let scale = Number(on.style.getPropertyValue("--scale") || 1);
    while (box && overflows(box) && scale > LEAST) {
      scale *= STEP;
      on.style.setProperty("--scale", `${scale}`);
    }
  }
}

export function unshrink() {
  for (const { on } of boxes()) on.style.removeProperty("--scale");
}

/** @param {Element} box */
function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}
