/** Show a notice that arrives while the page is open, if someone is waiting for an answer to it. */

/** @import {Notice} from "../../client/types.js" */
import { tr, trc } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId, icon } from "../dom.js";
import { attempt, base, client } from "../page.js";
import { sound } from "../sound.js";

export class Prompt {
  /** @type {Set<number> | null} What the inbox held when the page opened. */
  #old = null;
  /** @type {number | undefined} */
  #shown;
  #dismiss;

  /** @param {(notice: Notice) => void} dismiss */
  constructor(dismiss) {
    this.#dismiss = dismiss;
  }

  /**
   * Show one at a time, oldest first, so that a button never changes under a finger.
   * @param {Notice[]} all
   * @param {Notice[]} unseen
   */
  show(all, unseen) {
    this.#old ??= new Set(all.map(({ id }) => id));
    const fresh = unseen.filter(({ id, prompt }) => prompt && !this.#old?.has(id));
    // The top of the home page has its own card for an invitation.
    const hasCard = location.pathname === `${base}/` && scrollY === 0;
    const notice = fresh.findLast(({ kind }) => !(hasCard && kind === "invited"));
    if (notice?.id === this.#shown) return;
    this.#shown = notice?.id;
    fill(byId("prompts"), notice && this.#card(notice));
    if (notice) sound("call");
  }

  /** @param {Notice} notice */
  #card(notice) {
    const { kind, text, path, table } = notice;
    const decline = () => attempt(() => client.ask("decline", { table }));
    const close = { "aria-label": tr("Dismiss"), onclick: () => this.#dismiss(notice) };
    return html(
      "div",
      {},
      html("p", {}, text),
      html(
        "div",
        { class: "joined" },
        path &&
          html("a", { class: "button primary small", href: base + path }, trc("verb", "View")),
        kind === "invited" && html("button", { class: "small", onclick: decline }, tr("Decline")),
        html("button", { class: "quiet square", ...close }, icon("dismiss")),
      ),
    );
  }
}
