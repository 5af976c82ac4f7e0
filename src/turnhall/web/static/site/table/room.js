/** The waiting room: the invitation, the seats, colours, settings and the start. */

/** @import {Command, Scene} from "./scene.js" */
import { tr, trn } from "turnhall/language.js";
import { byId, repaint, setText } from "../dom.js";
import { attempt, base, client, copy, ensureUser, tablePath, toast, visitor } from "../page.js";
import { settingsLine } from "../words.js";
import { hasOpenSeat, Invitations, isInvited } from "./invitations.js";
import { Palette } from "./palette.js";
import { readiness } from "./readiness.js";
import { ROOMY_SEATS, roster } from "./roster.js";
import { SeatMenu } from "./seat-menu.js";
import { Settings } from "./settings.js";

export class Room {
  #id;
  #command;
  #palette;
  #menu;
  #invitations;
  #settings;
  /** @type {Scene | null} */
  #scene = null;
  #isLeaving = false;

  /**
   * @param {string} id The table's.
   * @param {Command} command
   */
  constructor(id, command) {
    this.#id = id;
    this.#command = command;
    this.#palette = new Palette(command, (colour) =>
      this.#scene?.mine.length ? command("colour", { colour }) : this.#join(colour),
    );
    this.#menu = new SeatMenu(command);
    this.#invitations = new Invitations(id, command);
    this.#settings = new Settings(command);
    const link = byId("invite-link", HTMLInputElement);
    link.value = location.origin + tablePath(id);
    link.onfocus = () => link.select();
    byId("copy-link").onclick = () => copy(link.value);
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
    const { game, table, mine, gathering, parked, isCreator } = scene;
    if (this.#scene && !this.#isLeaving) tellOfChanges(this.#scene, scene);
    this.#scene = scene;
    const mayManage = gathering && isCreator && !table.public && !parked;
    byId("room").hidden = !gathering;
    this.#palette.show(scene);
    this.#menu.show(scene, mayManage);
    this.#settings.show(scene, mayManage);
    this.#invitations.show(scene);
    if (!gathering) return;
    const seated = mine.length > 0;
    const free = (hasOpenSeat(table) || isInvited(table)) && !parked;
    const barred = table.rated && (visitor.user?.guest ?? true);
    const canSit = !seated && free && !barred;
    byId("invite").hidden = !(seated && free);
    byId("bots").hidden = !(seated && free) || table.rated || game.bot_levels.length === 0;
    byId("sit").hidden = !canSit || isInvited(table);
    byId("register-first").hidden = !(free && barred);
    const mayPick = (seated || canSit) && !scene.oneScreen && scene.offers("colours");
    byId("colours").hidden = !mayPick;
    setText(byId("code"), table.code);
    const count = tr("{taken} of {seats}", {
      taken: table.players.filter(Boolean).length,
      seats: table.seats,
    });
    setText(byId("headcount"), table.seats > 2 ? count : "");
    const powers = {
      take: (seated && !parked) || canSit ? this.#take : null,
      manage: mayManage ? this.#manage : null,
      withdraw: isCreator ? this.#command : null,
    };
    byId("roster").classList.toggle("compact", table.seats > ROOMY_SEATS);
    repaint(byId("roster"), roster(scene, powers));
    repaint(byId("readiness"), seated ? readiness(scene, this.#command, this.#leave) : []);
  }

  /** @param {number} to */
  #take = (to) => {
    const seat = this.#scene?.table.yours[0];
    return seat === undefined ? this.#join(null, to) : this.#command("move_seat", { seat, to });
  };

  /** @param {number} seat */
  #manage = (seat) => this.#scene && this.#menu.open(this.#scene, seat);

  #leave = async () => {
    // This is refused if the match has just begun, when leaving would lose it.
    if (!this.#scene?.parked && !(await this.#command("unready"))) return;
    this.#isLeaving = true;
    if (await this.#command("leave")) location.assign(`${base}/`);
    else this.#isLeaving = false;
  };

  /**
   * Someone who sits down by picking a colour or a seat may want to look around, so is not ready.
   * @param {number | null} colour
   * @param {number} [seat]
   */
  #join(colour, seat) {
    const terms = this.#scene?.table.terms;
    return attempt(async () => {
      const name = document.querySelector("#sit input");
      await ensureUser(name instanceof HTMLInputElement ? name.value : undefined);
      const ready = colour === null && seat === undefined;
      await client.ask("join", { table: this.#id, ready, terms, seat });
      if (colour !== null) await client.ask("colour", { table: this.#id, colour });
    });
  }
}

/**
 * Tell a player what others have done to their place at the table.
 * @param {Scene} old
 * @param {Scene} scene
 */
function tellOfChanges(old, { game, table, mine, gathering, isCreator }) {
  if (!old.gathering || old.mine.length === 0) return;
  /** @param {Scene["table"]} of */
  const terms = (of) =>
    [
      trn("{count} seat", "{count} seats", of.seats),
      settingsLine(of, game),
      of.public && tr("Public"),
    ]
      .filter(Boolean)
      .join(" · ");
  if (mine.length === 0) {
    toast(tr("You no longer have a seat at this table."));
  } else if (isCreator && !old.isCreator) {
    const last = table.players.find((player) => player?.user?.id === old.table.creator);
    if (!last) toast(tr("The table’s creator has left, and you take over."), "good");
    else if (!last.present) toast(tr("The table’s creator is away, and you stand in."), "good");
  } else if (gathering && terms(table) !== terms(old.table)) {
    toast(tr("The settings are now: {settings}.", { settings: terms(table) }), "good");
  }
}
