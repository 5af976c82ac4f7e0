import { byId, setText } from "../dom.js";

/**
 * Ask before doing what cannot be undone.
 * @param {{title: string, detail: string, yes: string}} question
 * @param {() => unknown} act
 */
export function askFirst({ title, detail, yes }, act) {
  const dialog = byId("check", HTMLDialogElement);
  setText(byId("check-title"), title);
  setText(byId("check-detail"), detail);
  setText(byId("check-yes"), yes);
  byId("check-no").onclick = () => dialog.close();
  byId("check-yes").onclick = () => {
    dialog.close();
    act();
  };
  dialog.showModal();
}
