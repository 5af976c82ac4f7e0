/** The buttons and keys of Review and Study. */

/** @import {Study} from "./study.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { askToReport } from "../moderation/report.js";
import { attempt, client, copy, given, toast } from "../page.js";
import { editingActions } from "./editing.js";
import { changeSettings, save } from "./saving.js";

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
  v: "other",
  p: "promote",
  Delete: "delete",
  u: "undo",
  c: "annotate",
};

const TYPED_IN = "input:not(#slider), select, textarea, dialog, dialog *";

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
    other: () => study.go(otherLine(study.node)),
    annotate: () => byId("comment").focus(),
    ...editingActions(study),
    save: () => save(study),
    "study-settings": () => changeSettings(study),
    "report-study": () => {
      const { saved } = study.address;
      askToReport([], { study: saved?.id }, saved?.name);
    },
    "copy-link": async () => copy(await study.address.link()),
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
    if (target instanceof Element && target.matches(TYPED_IN)) return;
    event.preventDefault();
    action();
  });
}

/** The variation that Next follows. @param {Study} study */
function ahead({ tree, node }) {
  return tree.isAside(node) ? node.variation() : tree.spine(node);
}

/** The next line at the nearest fork behind a node. @param {import("./tree.js").Node} node */
function otherLine(node) {
  let first = node;
  while (first.parent?.children.length === 1) first = first.parent;
  const lines = first.parent?.children ?? [];
  return lines[(lines.indexOf(first) + 1) % lines.length];
}

/** @param {Study} study */
function nextMistake(study) {
  const marked = study.tree.spine(study.node).filter((node) => study.verdictOn(node));
  const next = marked.find(({ ply }) => ply > study.anchor.ply) ?? marked[0];
  if (next) study.go(next);
  else toast(tr("No mistake has been found."), "good");
}

/** @param {Study} study */
async function download({ tree, address }) {
  const { text } = await client.ask("write_study", { study: JSON.parse(tree.text()) });
  const name = address.saved?.name ?? (given.record ? `hex-${given.record.id}` : "hex");
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" }));
  html("a", { href, download: `${name}.sgf` }).click();
  URL.revokeObjectURL(href);
}
