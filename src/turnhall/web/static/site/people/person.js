/** How a person is shown, and what can be done about them. */

/** @import {Person, User} from "../../client/types.js" */
/** @import {Child} from "turnhall/svg.js" */
import { tr, trc } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { isolated } from "../dom.js";
import { attempt, base, client, copy, ensureUser } from "../page.js";

/** @param {User} user */
export const challengePath = (user) => `${base}/?invite=${encodeURIComponent(user.name)}`;

/** Share the link with which anyone can challenge this user. @param {User} user */
export function shareChallenge(user) {
  const url = location.origin + challengePath(user);
  if (navigator.share) navigator.share({ url }).catch(() => {});
  else copy(url);
}

/**
 * A row of a `.listing`, which leads to their profile unless it is `plain`.
 * @param {Person} person
 * @param {Child[]} actions
 */
export function personRow({ user, online, playing, blocked }, actions, plain = false) {
  const where = playing ? tr("Playing") : online ? tr("Online") : tr("Offline");
  const kind = user.bot ? tr("Bot") : user.guest && tr("Guest");
  const about = [blocked ? trc("player", "Blocked") : where, kind].filter(Boolean).join(" · ");
  const words = [html("b", {}, isolated(user.name)), html("small", {}, about)];
  const link = { href: `${base}/u/${encodeURIComponent(user.id)}`, "data-key": user.id };
  return html(
    "li",
    {},
    html("span", { class: "presence", "data-online": online && !blocked }),
    plain ? html("div", { class: "what" }, words) : html("a", { class: "what", ...link }, words),
    actions,
  );
}

/**
 * Follow or block a user, or stop. A visitor becomes a guest for it.
 * @param {"follow" | "unfollow" | "block" | "unblock"} type
 * @param {User} user
 * @param {(person: Person) => unknown} done
 */
export function changeTie(type, user, done) {
  return attempt(async () => {
    await ensureUser();
    await done(await client.ask(type, { user: user.id }));
  });
}
