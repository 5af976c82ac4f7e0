/** How to join from a phone: the QR code, the table's code and the short address. */

/** @import {Scene} from "../table/scene.js" */
import { tr } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";
import { base, given, tablePath } from "../page.js";

const RETRY_MS = 2000;
/** Names that mean another machine to a phone than they do here. */
const LOCAL = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

const qr = byId("qr", HTMLImageElement);
const source = `${tablePath(given.table)}/qr.svg?origin=${encodeURIComponent(location.origin)}`;
qr.src = source;
qr.onerror = () =>
  setTimeout(() => byId("expired").hidden && qr.setAttribute("src", source), RETRY_MS);
byId("unreachable").hidden = !LOCAL.test(location.hostname);

/** @param {Scene} scene */
export function showInvitation({ table, state, gathering, dropIn, hasRoom, offers }) {
  const isForNow = gathering || (dropIn && !state.outcome);
  const isForNext = !table.rated && !table.paired && offers("rematch");
  const isOpen = gathering || (hasRoom && (isForNow || isForNext));
  byId("invitation").hidden = !isOpen || Boolean(table.parked);
  setText(byId("invitation-title"), isForNow ? tr("Scan to join") : tr("Join the next match"));
  setText(byId("code"), table.code);
  byId("code").style.setProperty("--letters", `${table.code.length}`);
  // A code of the creator's own may hold what an address cannot.
  const name = /^[\w-]+$/.test(table.code) ? table.code : table.id;
  const parts = [location.host, `${base}/j/`, name];
  fill(
    byId("address"),
    parts.flatMap((part) => [part, html("wbr")]),
  );
}
