/** The row of the form that names the players to challenge. */

/** @import {Plan} from "./plan.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";

/**
 * Another field appears when the last is filled, while there are seats for more.
 * @param {Plan} plan
 * @param {() => void} changed
 */
export function inviteRow(plan, changed) {
  const fields = html("div", { class: "invited" });

  function addFields() {
    const wanted = Math.min(plan.mostInvited, plan.invited.findLastIndex(Boolean) + 2);
    while (fields.childElementCount < wanted) fields.append(field(fields.childElementCount));
  }

  /** @param {number} at */
  function field(at) {
    const input = html("input", {
      id: `invite-${at}`,
      "data-key": `invite-${at}`,
      "aria-label": at > 0 ? tr("Another player") : null,
      placeholder: at > 0 ? tr("Another player") : tr("A player’s name, or nobody"),
      list: "online-names",
      value: plan.invited[at] ?? "",
      autocapitalize: "none",
      spellcheck: "false",
    });
    input.oninput = () => {
      plan.invited[at] = input.value;
      addFields();
      changed();
    };
    return input;
  }

  addFields();
  const hint = html("small", {}, tr("With no name, you get a link to send."));
  return html(
    "div",
    { class: "row" },
    html("label", { for: "invite-0" }, tr("Against")),
    fields,
    hint,
  );
}
