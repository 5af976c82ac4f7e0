/** Invitations in the waiting room: answering yours, and inviting players by name. */

/** @import {Invited, Listing, Person} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { tr, trNodes } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, icon, isolated, repaint } from "../dom.js";
import { attempt, base, client, visitor } from "../page.js";
import { personRow } from "../people/person.js";
import { searchAsTyped } from "../people/search.js";

const MOST_OFFERED = 5;

/** The invitations that await an answer. @param {Listing} table */
export const pending = (table) => (table.invited ?? []).filter(({ declined }) => !declined);

/** Whether there is a free seat that is kept for nobody. @param {Listing} table */
export const hasOpenSeat = (table) =>
  table.players.filter((player) => !player).length > pending(table).length;

/** @param {Listing} table */
export const isInvited = (table) => pending(table).some(({ user }) => user.id === visitor.user?.id);

/**
 * The roster's row for a seat that is kept.
 * @param {Invited} invited
 * @param {Command | null} command For one who may withdraw the invitation.
 */
export function keptRow({ user }, command) {
  const withdraw = {
    class: "small quiet taker",
    "data-key": `uninvite-${user.id}`,
    "aria-label": tr("Withdraw the invitation to {name}", { name: user.name }),
    onclick: () => command?.("uninvite", { user: user.id }),
  };
  const words = trNodes("Kept for {name}", { name: isolated(user.name) });
  return html(
    "li",
    { class: "free kept" },
    icon("lock"),
    html("span", {}, words),
    command && html("button", withdraw, tr("Withdraw")),
  );
}

export class Invitations {
  #id;
  #field = byId("invitee", HTMLInputElement);
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Person[] | null} */
  #found = null;
  /** @type {Person[] | null} Offered until a name is typed. They are read when first wanted. */
  #follows = null;

  /**
   * @param {string} id The table's.
   * @param {Command} command
   */
  constructor(id, command) {
    this.#id = id;
    searchAsTyped(this.#field, (found) => {
      this.#found = found;
      this.#offer();
    });
    byId("invite-form").onsubmit = (event) => {
      event.preventDefault();
      if (this.#field.value.trim()) this.#invite(this.#field.value);
    };
    byId("accept").onclick = () =>
      command("join", { ready: true, terms: this.#scene?.table.terms });
    byId("decline").onclick = async () => {
      if (await command("decline")) location.assign(`${base}/`);
    };
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const { table, gathering, parked, isCreator, mine } = scene;
    const isOpen = gathering && !parked;
    const mayInvite = isOpen && isCreator && hasOpenSeat(table);
    byId("invitation").hidden = !(isOpen && isInvited(table));
    byId("invite-form").hidden = !mayInvite;
    const isStranger = !visitor.user && pending(table).length > 0 && !hasOpenSeat(table);
    byId("log-in-first").hidden = !(isOpen && isStranger);
    const host = table.players.find((player) => player?.user?.id === table.creator)?.user;
    repaint(
      byId("invitation-title"),
      host
        ? trNodes("{name} invites you to play", { name: isolated(host.name) })
        : tr("You are invited to play"),
    );
    const declined = (table.invited ?? []).filter((each) => each.declined && mine.length > 0);
    repaint(
      byId("declined"),
      declined.map(({ user }) =>
        html("p", {}, trNodes("{name} declined the invitation.", { name: isolated(user.name) })),
      ),
    );
    if (mayInvite && !this.#follows) this.#readFollows();
    this.#offer();
  }

  async #readFollows() {
    this.#follows = [];
    this.#follows = await client.ask("follows").catch(() => []);
    this.#offer();
  }

  #offer() {
    if (!this.#scene) return;
    const { table } = this.#scene;
    const taken = new Set([...table.players, ...pending(table)].map((each) => each?.user?.id));
    const people = (this.#found ?? this.#follows ?? []).filter(
      ({ user, blocked }) => !(blocked || taken.has(user.id) || (table.rated && user.guest)),
    );
    const rows = people.slice(0, MOST_OFFERED).map((person) => {
      const { id, name } = person.user;
      const label = { "aria-label": tr("Invite {name}", { name }), "data-key": `invite-${id}` };
      const onclick = () => this.#invite(id);
      const button = { type: "button", class: "small", ...label, onclick };
      return personRow(person, [html("button", button, tr("Invite"))], true);
    });
    repaint(byId("invitees"), rows);
    byId("no-invitees").hidden = !this.#found || rows.length > 0;
  }

  /** @param {string} user A name or an id. */
  async #invite(user) {
    if (!(await attempt(() => client.ask("invite", { table: this.#id, users: [user] })))) return;
    this.#field.value = "";
    this.#field.dispatchEvent(new Event("input"));
  }
}
