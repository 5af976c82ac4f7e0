/** The waiting room: the invitation, the seats, colours and the ready check. */

/** @import {Command, Scene} from "./scene.js" */
import { html } from "turnhall/svg.js";
import { byId, icon, isolated, repaint, setText } from "../dom.js";
import { disc } from "../marks.js";
import { attempt, base, client, copy, ensureUser, tablePath, visitor } from "../page.js";
import { rating } from "../seats.js";
import { Palette } from "./palette.js";

export class Room {
  #id;
  #command;
  #palette;
  #seated = false;

  /**
   * @param {string} id The table's.
   * @param {Command} command
   */
  constructor(id, command) {
    this.#id = id;
    this.#command = command;
    this.#palette = new Palette(command, (colour) =>
      this.#seated ? command("colour", { colour }) : this.#join(colour),
    );
    const link = byId("invite-link", HTMLInputElement);
    link.value = location.origin + tablePath(id);
    link.onfocus = () => link.select();
    byId("copy-link").onclick = () => copy(link.value, "Link");
    byId("share-link").hidden = !navigator.share;
    byId("share-link").onclick = () => navigator.share({ url: link.value }).catch(() => {});
    byId("add-bot").onclick = () => {
      command("add_bot", { level: byId("bot-level", HTMLSelectElement).value });
    };
    byId("sit").onsubmit = (event) => {
      event.preventDefault();
      this.#join(null);
    };
  }

  /** @param {Scene} scene */
  show(scene) {
    const { table, mine, gathering, parked } = scene;
    byId("room").hidden = !gathering;
    this.#palette.show(scene);
    if (!gathering) return;
    const free = table.players.includes(null) && !parked;
    const barred = table.rated && (visitor.user?.guest ?? true);
    const canSit = mine.length === 0 && free && !barred;
    this.#seated = mine.length > 0;
    byId("invite").hidden = !(this.#seated && free);
    byId("bots").hidden = !(this.#seated && free) || table.rated;
    byId("sit").hidden = !canSit;
    byId("register-first").hidden = !(free && barred);
    const mayPick = (this.#seated || canSit) && !scene.oneScreen && scene.offers("colours");
    byId("colours").hidden = !mayPick;
    setText(byId("code"), table.code);
    repaint(byId("roster"), this.#roster(scene));
    repaint(byId("readiness"), this.#seated ? this.#readiness(mine[0].ready ?? false, parked) : []);
  }

  /** @param {Scene} scene */
  #roster({ table, players }) {
    return table.players.map((player, seat) => {
      if (!player) return html("li", { class: "free" }, icon("seat"), "Free seat");
      const away = player.user && player.present === false;
      return html(
        "li",
        { class: player.colour == null && "undecided" },
        disc(players[seat].colour, seat),
        html("span", { class: "name" }, isolated(players[seat].name)),
        table.yours.includes(seat) && html("span", { class: "muted" }, "(you)"),
        rating(player),
        player.ready
          ? html("span", { class: "state up" }, icon("tick"), "Ready")
          : html("span", { class: "state muted" }, away ? "Away" : "Not ready"),
      );
    });
  }

  /** @param {boolean} ready @param {boolean} parked */
  #readiness(ready, parked) {
    const toggle = () => this.#command(ready ? "unready" : "ready");
    const leave = async () => {
      // This is refused if the match has just begun, when leaving would lose it.
      if (ready && !parked && !(await this.#command("unready"))) return;
      if (await this.#command("leave")) location.assign(`${base}/`);
    };
    const look = ready ? "wide" : "primary wide";
    return [
      !parked &&
        html(
          "button",
          { class: look, "data-key": "ready", onclick: toggle },
          ready ? "Not ready" : "Ready",
        ),
      html("button", { class: "quiet", "data-key": "leave", onclick: leave }, "Leave"),
    ];
  }

  /** @param {number | null} colour Someone who sits down by picking one may want to look around. */
  #join(colour) {
    return attempt(async () => {
      const name = document.querySelector("#sit input");
      await ensureUser(name instanceof HTMLInputElement ? name.value : undefined);
      await client.ask("join", { table: this.#id, ready: colour === null });
      if (colour !== null) await client.ask("colour", { table: this.#id, colour });
    });
  }
}
