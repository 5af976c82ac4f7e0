/** What the visitor has chosen on the home page, and the request that it comes to. */

/** @import {Clock} from "../../client/types.js" */
/** @import {Game} from "../page.js" */
/** @import {Field} from "../schema.js" */
import { optionFields } from "../schema.js";
import { recall, remember } from "../storage.js";
import { isClock } from "./clock.js";

/** @typedef {"quick" | "solo" | "bot" | "friend" | "seek" | "screen"} Mode */

const SMALL_TABLE = 9;

export class Plan {
  #games;
  canRate;
  /** @type {string[]} The names of the players to challenge. They are not remembered. */
  invited = [];
  /** @type {Record<string, any>} Checked as it is read: games change, and so do their options. */
  #chosen = { ...recall("plan", {}) };

  /**
   * @param {Game[]} games
   * @param {boolean} registered
   */
  constructor(games, registered) {
    this.#games = games;
    this.canRate = registered;
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  choose(key, value) {
    this.#chosen[key] = value;
    remember("plan", this.#chosen);
  }

  /**
   * The plan behind one of the quick buttons: all is as usual but the bot's level and the stakes.
   * @param {Mode} mode
   */
  quick(mode) {
    const plan = new Plan([this.game], this.canRate);
    plan.#chosen = { mode, level: this.#chosen.level, "rated.seek": this.#chosen["rated.seek"] };
    return plan;
  }

  /**
   * @template T
   * @param {string} key
   * @param {T[]} allowed
   * @param {T} [usual]
   */
  pick(key, allowed, usual = allowed[0]) {
    return allowed.includes(this.#chosen[key]) ? /** @type {T} */ (this.#chosen[key]) : usual;
  }

  get game() {
    return this.#games.find(({ name }) => name === this.#chosen.game) ?? this.#games[0];
  }

  /** @returns {Mode[]} */
  get modes() {
    const { seat_counts: counts, race, bot_levels: levels } = this.game;
    /** @type {Mode[]} */
    const together = race ? ["friend", "seek"] : ["friend", "seek", "screen"];
    if (levels.length > 0) together.unshift("bot");
    const modes = counts.some((count) => count > 1) ? together : [];
    return counts.includes(1) ? ["quick", "solo", ...modes] : ["quick", ...modes];
  }

  get mode() {
    return this.pick("mode", this.modes);
  }

  get seatCounts() {
    return this.mode === "solo" ? [1] : this.game.seat_counts.filter((count) => count > 1);
  }

  get seats() {
    const most = Math.max(...this.seatCounts);
    // A party's host need not count heads, since they can start with those who come.
    const usual = this.mode === "friend" && most > SMALL_TABLE ? most : this.seatCounts[0];
    return this.pick(`seats.${this.game.name}`, this.seatCounts, usual);
  }

  /** How many bots may join a table that is meant for people. More can be added at the table. */
  get botCounts() {
    const isForPeople = this.mode === "friend" || this.mode === "screen";
    const room = isForPeople && this.game.bot_levels.length > 0 ? this.seats - 2 : 0;
    return [...Array(Math.min(room + 1, SMALL_TABLE)).keys()];
  }

  get bots() {
    return this.mode === "bot" ? this.seats - 1 : this.pick("bots", this.botCounts);
  }

  get levels() {
    return this.bots > 0 ? this.game.bot_levels : [];
  }

  get level() {
    const { levels } = this;
    const gentlest = levels.find((level) => level !== "random") ?? "random";
    return this.pick("level", levels, levels.includes("easy") ? "easy" : gentlest);
  }

  /** Whether this device is to show the table to a room, and take no seat. */
  get isScreen() {
    return this.mode === "friend" && this.pick("shared", [false, true]);
  }

  /** Whether this device takes a seat at a table that waits for friends. */
  get isInviting() {
    return this.mode === "friend" && !this.isScreen;
  }

  /** How many players can be challenged by name. */
  get mostInvited() {
    return this.isInviting ? this.seats - 1 - this.bots : 0;
  }

  get invite() {
    const names = this.invited.slice(0, this.mostInvited).map((name) => name.trim());
    return names.filter(Boolean);
  }

  get hasOrder() {
    return (this.mode === "bot" || this.isInviting) && !this.game.race;
  }

  get start() {
    return this.hasOrder ? this.pick("start", ["first", "random", "last"]) : "first";
  }

  get isTimed() {
    return !this.game.tick_seconds && this.mode !== "solo";
  }

  /** Days are for people who are apart. */
  get mayTakeDays() {
    return this.mode === "friend" || this.mode === "seek";
  }

  /** In a race the turn never passes, so a clock for each turn would only mislead. */
  get clocks() {
    const { clocks, race } = this.game;
    return clocks.filter(({ days, per_turn }) => (days ? this.mayTakeDays : !(race && per_turn)));
  }

  get clockKey() {
    return `clock.${this.mode}.${this.game.name}`;
  }

  /** @returns {Clock | null} */
  get clock() {
    const chosen = this.#chosen[this.clockKey];
    if (!this.isTimed || chosen === null) return null;
    if (isClock(chosen)) return chosen;
    return this.mode === "seek" ? this.game.usual_clock : null;
  }

  get mayBeRated() {
    if (this.game.fewest_players) return false;
    return this.mode === "seek" || (this.isInviting && this.bots === 0);
  }

  get rated() {
    const usual = this.mode === "seek";
    return this.mayBeRated && this.canRate && this.pick(`rated.${this.mode}`, [true, false], usual);
  }

  get public() {
    return this.isInviting && this.pick("public", [false, true]);
  }

  get anyOptions() {
    const mayBeAny = this.mode === "seek" && optionFields(this.game.options).length > 0;
    return mayBeAny && this.pick(`any.${this.game.name}`, [false, true]);
  }

  /** A timer that suits one way of playing need not suit another. @param {Field} field */
  optionKey({ name, live }) {
    return `option.${this.game.name}.${name}${live === undefined ? "" : `.${this.mode}`}`;
  }

  /** A live timer would spoil a match by days. @param {Field} field */
  offers({ live }) {
    return live === undefined || !this.clock?.days;
  }

  /** @param {Field} field */
  option(field) {
    const { kind, choices, least, most, nullable } = field;
    const proposed = field.proposed ?? field.usual;
    const usual = this.mode === "friend" ? (field.live ?? proposed) : proposed;
    const value = this.#chosen[this.optionKey(field)];
    if (kind === "choice") return choices.includes(value) ? value : usual;
    if (value === null && nullable) return null;
    if (typeof value !== (kind === "integer" ? "number" : kind)) return usual;
    const size = kind === "string" ? value.length : value;
    return size < (least ?? -Infinity) || size > (most ?? Infinity) ? usual : value;
  }

  /** The fields of the `seek` request. */
  terms() {
    const { game, seats, rated, clock, anyOptions } = this;
    const fields = optionFields(game.options).filter(
      (field) => !anyOptions && this.offers(field) && this.option(field) !== field.usual,
    );
    const options = Object.fromEntries(fields.map((field) => [field.name, this.option(field)]));
    return { game: game.name, options, any_options: anyOptions, seats, rated, clock };
  }

  /** The fields of the `create` request. */
  settings() {
    const { game, mode, seats, invite } = this;
    const { any_options: _, ...shared } = this.terms();
    const isRace = Boolean(game.tick_seconds) || (game.race && seats > 1);
    return {
      ...shared,
      bots: Array(this.bots).fill(this.level),
      seat: this.isScreen ? null : { first: 0, random: "random", last: seats - 1 }[this.start],
      public: this.public,
      one_screen: mode === "screen",
      invite,
      ready: mode !== "friend" || invite.length > 0,
      // A race would otherwise be under way before its page had loaded.
      countdown: isRace ? 5 : mode === "friend" ? 3 : 0,
    };
  }
}
