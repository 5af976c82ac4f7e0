/** The buttons and keys of a review. */

/** @import {Study} from "./study.js" */
import { html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { attempt, client, copy, given, toast } from "../page.js";

/** @type {Record<string, string>} The letters work on the board too, where arrows move its cursor. */
const KEYS = {
  Home: "first",
  ArrowLeft: "previous",
  k: "previous",
  ArrowRight: "next",
  j: "next",
  End: "last",
  m: "mistake",
  h: "hints",
  b: "best",
  Escape: "back",
};

/** @param {Study} study */
export function bindControls(study) {
  const { tree } = study;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    first: () => study.go(tree.root),
    previous: () => study.go(study.node.parent),
    next: () => study.go(ahead(study)[study.node.ply + 1]),
    last: () => study.go(ahead(study).at(-1)),
    mistake: () => nextMistake(study),
    hints: () => study.toggleHints(),
    best: () => {
      const best = study.node.appraisal?.candidates[0];
      return best && study.follow(study.node, [best]);
    },
    back: study.back,
    deeper: () => {
      study.judging.deepen();
      study.show();
    },
    "copy-link": () => copy(study.address().href),
    sgf: () => attempt(() => download(study)),
  };
  for (const [id, action] of Object.entries(actions)) {
    document.getElementById(id)?.addEventListener("click", action);
  }

  const slider = byId("slider", HTMLInputElement);
  slider.oninput = () => study.go(tree.spine(study.node)[slider.valueAsNumber]);
  // After a click the arrows should step through the moves, and not move the board's cursor.
  byId("board").addEventListener("click", ({ detail }) => {
    if (detail > 0 && document.activeElement instanceof SVGElement) document.activeElement.blur();
  });
  addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const action = actions[KEYS[key.length === 1 ? key.toLowerCase() : key]];
    if (!action || altKey || ctrlKey || metaKey || event.defaultPrevented) return;
    if (target instanceof Element && target.matches("input:not(#slider), select, textarea")) return;
    event.preventDefault();
    action();
  });
}

/** The variation that Next follows. @param {Study} study */
function ahead({ tree, node }) {
  return tree.isAside(node) ? node.variation() : tree.spine(node);
}

/** @param {Study} study */
function nextMistake(study) {
  const marked = study.tree.spine(study.node).filter((node) => study.verdictOn(node));
  const next = marked.find(({ ply }) => ply > study.anchor.ply) ?? marked[0];
  if (next) study.go(next);
  else toast("No mistake has been found.", "good");
}

/** @param {Study} study */
async function download({ tree, sheet, node }) {
  const { log } = tree.spine(node).at(-1) ?? node;
  const { players, outcome } = sheet;
  const { text } = await client.ask("write_sgf", { ...tree.terms, log, players, outcome });
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" }));
  html("a", { href, download: given.record ? `hex-${given.record.id}.sgf` : "hex.sgf" }).click();
  URL.revokeObjectURL(href);
}
