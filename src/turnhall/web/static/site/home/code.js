/** Joining a friend's table by its code, or by its link. */

import { tr } from "turnhall/language.js";
import { byId } from "../dom.js";
import { attempt, client, tablePath, toast } from "../page.js";

/** A code cannot hold a slash, so this is a link, whatever is around it. */
const LINK = /\/t\/([^\s/?#<>"']*[^\s/?#<>"'.,;:!)\]])/i;

/** @param {SubmitEvent} event */
export function joinByCode(event) {
  event.preventDefault();
  const typed = byId("code", HTMLInputElement).value.trim();
  const linked = typed.match(LINK)?.[1];
  if (!typed) return toast(tr("Type your friend’s code, or paste their link."));
  if (!linked && typed.includes("/")) return toast(tr("That is not a link to a table."));
  const table = linked ? unescaped(linked) : typed;
  attempt(async () => location.assign(tablePath((await client.ask("table", { table })).id)));
}

/**
 * Decode percent escapes. Unlike `decodeURIComponent`, this leaves a stray `%` as it is.
 * @param {string} part
 */
function unescaped(part) {
  return new URLSearchParams(`part=${part.replace(/[+&]/g, encodeURIComponent)}`).get("part");
}
