/** Keeps a slip of the finger from ending a match or playing a move. */

/**
 * @typedef {object} Question What is asked before a grave button acts.
 * @property {string} title
 * @property {string} detail
 * @property {string} yes The label of the button that goes ahead.
 * @property {string} [no] The label of the one that does not.
 */

import { tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";

const DOUBLE_TAP_MS = 400;

const dialog = byId("question", HTMLDialogElement);
const shield = byId("shield");
/** The `data-key` of the button that the open question is about. */
let subject = "";
let shielding = 0;

/**
 * Ask before acting. The question opens in the other half of the screen, so that no second tap
 * near the button can answer it.
 * @param {HTMLElement} button
 * @param {Question} question
 * @param {() => void} act
 */
export function askFirst(button, { title, detail, yes, no = tr("Keep playing") }, act) {
  const { top, bottom } = button.getBoundingClientRect();
  subject = button.dataset.key ?? "";
  setText(byId("question-title"), title);
  setText(byId("question-detail"), detail);
  setText(byId("question-yes"), yes);
  setText(byId("question-no"), no);
  byId("question-yes").onclick = () => {
    dialog.close();
    act();
  };
  set(dialog, { "data-half": top + bottom > innerHeight ? "top" : "bottom" }).showModal();
}

/** Close a question whose button has gone, as when the offer is withdrawn or the match ends. */
export function dropStaleQuestion() {
  if (
    dialog.open &&
    !document.querySelector(`#match [data-key="${CSS.escape(subject)}"]:enabled`)
  ) {
    dialog.close();
  }
}

byId("question-no").onclick = () => dialog.close();
dialog.onclick = ({ target }) => {
  if (target === dialog && shield.hidden) dialog.close();
};

// A press may uncover the board or another button, which the rest of a double tap must not reach.
for (const id of [
  "actions",
  "offers",
  "readiness",
  "sit",
  "late",
  "curtain",
  "question",
  "confirm",
]) {
  byId(id).addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("button, dialog"))) return;
    shield.hidden = false;
    clearTimeout(shielding);
    shielding = setTimeout(() => set(shield, { hidden: true }), DOUBLE_TAP_MS);
  });
}
