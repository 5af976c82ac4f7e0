/** The dialog that reports a player to the moderators. */

/** @import {User} from "../../client/types.js" */
import { tr, trc, trNodes } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { isolated, setText } from "../dom.js";
import { attempt, client, ensureUser, toast, visitor } from "../page.js";

const LONGEST_COMMENT = 500;

/**
 * @param {User[]} users Those who could be meant. With several, the reporter picks one. A study
 *   has none, since the server knows whose it is.
 * @param {object} [about] The request's fields that name a line, a match, a tournament
 *   or a study.
 * @param {string} [quote] What is reported, to show that it is the right one.
 */
export function askToReport(users, about = {}, quote = "") {
  const options = users.map(({ id, name }) => html("option", { value: id }, name));
  const choice = html("select", {}, options);
  const comment = html("input", { maxlength: LONGEST_COMMENT, autocomplete: "off" });
  const fault = html("p", { class: "down", role: "alert" });
  const title =
    users.length === 1
      ? trNodes("Report {name}", { name: isolated(users[0].name) })
      : tr("Report a player");
  const dialog = html("dialog", { id: "reporting", "aria-labelledby": "reporting-title" });
  const form = html(
    "form",
    { class: "card" },
    html("h2", { id: "reporting-title" }, title),
    quote && html("q", { dir: "auto" }, quote),
    html(
      "p",
      { class: "muted" },
      tr("A moderator will look at it. The player is not told who asked."),
    ),
    users.length > 1 && html("label", {}, tr("Player"), choice),
    html("label", {}, tr("What is wrong? (optional)"), comment),
    fault,
    html(
      "div",
      {},
      html("button", { type: "button", onclick: () => dialog.close() }, trc("verb", "Cancel")),
      html("button", { class: "primary" }, tr("Send the report")),
    ),
  );
  const send = async () => {
    await ensureUser();
    await client.ask("report", { ...about, user: choice.value || null, comment: comment.value });
    dialog.close();
    toast(tr("Thank you. The moderators have your report."), "good");
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(send, (message) => setText(fault, message));
  };
  // The page's own keys would step through the match, or steer.
  dialog.onkeydown = (event) => event.stopPropagation();
  dialog.onclose = () => dialog.remove();
  dialog.append(form);
  document.body.appendChild(dialog).showModal();
}

/**
 * Show a button that reports a finished match, if anyone else played in it.
 * @param {HTMLElement} button
 * @param {string | null} match Null while there is none.
 * @param {({user?: User | null} | null)[]} players
 */
export function offerToReportMatch(button, match, players) {
  /** @type {Map<string, User>} */
  const others = new Map();
  for (const player of match ? players : []) {
    if (player?.user && player.user.id !== visitor.user?.id)
      others.set(player.user.id, player.user);
  }
  button.hidden = others.size === 0;
  button.onclick = () => askToReport([...others.values()], { match });
}
