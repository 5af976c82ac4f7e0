/** The dialog in which a private table's creator moves or removes one player. */

/** @import {Command, Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { html, range } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { teamNames } from "./roster.js";

export class SeatMenu {
  #dialog = byId("seat-menu", HTMLDialogElement);
  #target = byId("seat-target", HTMLSelectElement);
  #seat = 0;
  /** @type {string | undefined} Who had the seat when the dialog opened, unless it was a bot. */
  #user;

  /** @param {Command} command */
  constructor(command) {
    /** @param {string} type @param {object} fields */
    const send = (type, fields) => {
      this.#dialog.close();
      command(type, { seat: this.#seat, ...fields });
    };
    byId("seat-move").onclick = () => send("move_seat", { to: Number(this.#target.value) });
    byId("seat-free").onclick = () => send("remove", { user: this.#user, bar: false });
    byId("seat-bar").onclick = () => send("remove", { user: this.#user });
    byId("seat-close").onclick = () => this.#dialog.close();
  }

  /** @param {Scene} scene @param {number} seat */
  open(scene, seat) {
    [this.#seat, this.#user] = [seat, scene.table.players[seat]?.user?.id];
    this.#target.replaceChildren();
    this.#dialog.showModal();
    this.show(scene, true);
  }

  /** @param {Scene} scene @param {boolean} mayManage */
  show({ table, players }, mayManage) {
    const seat = this.#seat;
    const player = table.players[seat];
    if (!mayManage || !player || player.user?.id !== this.#user) this.#dialog.close();
    if (!this.#dialog.open) return;
    setText(byId("seat-name"), players[seat].name);
    byId("seat-free").hidden = table.yours.includes(seat);
    byId("seat-bar").hidden = table.yours.includes(seat) || !this.#user;

    const teams = table.teams && teamNames(table.teams);
    const others = range(table.seats).filter((other) => other !== seat);
    const chosen = this.#target.value;
    const options = others.map((value) => {
      const place = [teams?.[value], tr("Seat {number}", { number: value + 1 })]
        .filter(Boolean)
        .join(", ");
      const label = table.players[value]
        ? tr("{place}: swap with {name}", { place, name: players[value].name })
        : tr("{place}: free", { place });
      return html("option", { value }, label);
    });
    repaint(this.#target, options);
    if (others.map(String).includes(chosen)) this.#target.value = chosen;
  }
}
