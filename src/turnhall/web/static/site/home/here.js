/** Who is online. */

/** @import {User} from "../../client/types.js" */
import { tr, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, isolated, repaint, setText } from "../dom.js";
import { base, client, given, visitor } from "../page.js";

/** @typedef {{count: number, users: User[]}} Online */

const REFRESH_MS = 15_000;

/** @param {Online} first */
export function followHere(first) {
  show(first);
  setInterval(() => document.hidden || client.ask("online").then(show, () => {}), REFRESH_MS);
}

/** @param {Online} online */
function show({ count, users }) {
  const others = users.filter(({ id }) => id !== visitor.user?.id);
  const hasBots = given.games.some((/** @type {any} */ game) => game.bot_levels.length > 0);
  const alone = hasBots ? tr("The bots are in") : tr("Only you are here");
  const crowd = trn("{count} player online", "{count} players online", count);
  setText(byId("here"), others.length > 0 ? crowd : alone);
  const links = others.map(({ id, name }) => {
    const link = { class: "online", href: `${base}/u/${encodeURIComponent(id)}`, "data-key": id };
    return html("li", {}, html("a", link, isolated(name)));
  });
  repaint(byId("people"), links);
  const suggestions = others.map(({ name }) => html("option", { value: name }));
  repaint(byId("online-names"), suggestions);
  byId("people-card").hidden = others.length === 0;
}
