/** The dialog that names a study, and says who may read it. */

/** @import {Saved} from "./types.js" */
import { tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";
import { attempt, client, visitor } from "../page.js";

/**
 * @param {string} title
 * @param {{name: string, shared: boolean}} usual
 * @param {(chosen: {name: string, shared: boolean}) => Promise<unknown>} save
 */
export function askName(title, usual, save) {
  const dialog = byId("naming", HTMLDialogElement);
  const name = byId("study-name", HTMLInputElement);
  const shared = byId("study-shared", HTMLInputElement);
  const button = byId("naming-save", HTMLButtonElement);
  /** @param {string} text */
  const complain = (text) => setText(byId("naming-report"), text);
  setText(byId("naming-title"), title);
  complain("");
  set(byId("naming-guest"), { hidden: visitor.user?.guest === false });
  name.value = usual.name;
  shared.checked = usual.shared;
  byId("naming-cancel").onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    const chosen = { name: name.value, shared: shared.checked };
    if (await attempt(() => save(chosen), complain)) dialog.close();
    button.disabled = false;
  };
  dialog.showModal();
  name.select();
}

/**
 * Rename a saved study, or change who may read it.
 * @param {Saved} saved
 * @param {(now: Saved) => void} changed
 */
export function askSettings(saved, changed) {
  askName(tr("Rename or share"), saved, async ({ name, shared }) => {
    // Only what was changed here is sent, since another tab may have changed the rest.
    const now = await client.ask("change_study", {
      study_id: saved.id,
      name: name === saved.name ? null : name,
      shared: shared === saved.shared ? null : shared,
    });
    changed({ ...saved, name: now.name, shared: now.shared });
  });
}

/**
 * Show a dialog whose form has `method="dialog"`, and give the value of the button that closes it.
 * @param {string} id
 * @returns {Promise<string>}
 */
export function choice(id) {
  const dialog = byId(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue);
  });
}
