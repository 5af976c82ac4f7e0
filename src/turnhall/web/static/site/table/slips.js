/** Keeps a slip of the finger from ending a match. */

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

const dialog = byId("question", HTMLDialogElement);
/** The `data-key` of the button that the open question is about. */
let subject = "";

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
  if (target === dialog) dialog.close();
};
