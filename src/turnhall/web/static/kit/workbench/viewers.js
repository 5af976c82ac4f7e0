/** A panel for each seat and a spectator, with the game's real board and the view behind it. */

import { COLOURS, chip, colourOf } from "../colours.js";
import { seatTag } from "../seats.js";
import { fill, html, keep, set } from "../svg.js";

/** @import {Stage} from "../stage.js" */
/** @import {Player} from "../types.js" */
/** @import {GameInfo, Entry, ShownMatch} from "./types.js" */

/**
 * @typedef {object} Hands What a panel can do.
 * @property {(step: Entry) => Promise<boolean>} take
 * @property {Set<number>} bots
 * @property {() => void} onBots
 * @property {(part: string, fault: unknown) => void} onFault
 */

/** @param {ShownMatch} match @returns {Player[]} */
export function playersOf({ viewers, empty }) {
  return viewers.slice(1).map((_, seat) => ({
    name: `Seat ${seat}`,
    colour: seat % COLOURS.length,
    free: empty.includes(seat),
  }));
}

/** @param {number} seat @param {string[] | undefined} marks The board's own, by seat. */
export function seatChip(seat, marks) {
  const colour = COLOURS[seat % COLOURS.length];
  return chip({ ...colour, mark: marks?.[seat] ?? colour.mark });
}

export class Panel {
  /** @type {Stage | undefined} */
  board;
  #seat;
  #ready;
  #frame;
  #note = html("span", { class: "note" });
  #data = html("pre", { tabindex: 0 });
  #details = html("details", {}, html("summary", {}, "View and moves", this.#note), this.#data);
  #tag = html("span", { class: "tag" });
  #tools;

  /**
   * @param {number | null} seat
   * @param {{game: GameInfo, match: ShownMatch, hasBoard: boolean}} table
   * @param {Hands} hands
   */
  constructor(seat, { game, match, hasBoard }, hands) {
    const name = seat === null ? "Spectator" : `Seat ${seat}`;
    const colour = seat === null ? null : colourOf(playersOf(match), seat);
    this.#seat = seat;
    this.#frame = html("iframe", { src: "/seat", title: `${name}'s board` });
    const title = html("h2", {}, name);
    this.#tools = seat === null ? null : new Tools(seat, game, hands);
    const bar = html("div", { class: "bar" }, title, this.#tools?.elements);
    this.#details.firstElementChild?.append(this.#tag);
    const attributes = { class: "viewer", "aria-label": name, style: { "--fill": colour?.fill } };
    this.element = html("section", attributes, bar, this.#frame, this.#details);

    const loaded = new Promise((resolve) => this.#frame.addEventListener("load", resolve));
    this.#ready = loaded.then(async () => {
      this.board = await Reflect.get(
        this.#frame.contentWindow ?? {},
        "stage",
      )?.({
        game: game.name,
        base: "/board/",
        hasBoard,
        options: match.options,
        play: (/** @type {unknown} */ move) => hands.take({ kind: "move", seat, move }),
        onFault: hands.onFault,
      });
      if (seat !== null) title.prepend(seatChip(seat, this.board?.marks));
    });
  }

  /**
   * @param {ShownMatch} match
   * @param {Entry[]} log The entries that led to it.
   * @param {number} since Events after this entry are new.
   */
  async show(match, log, since) {
    await this.#ready;
    const { length, active, out, outcome, seat_names, empty, excused } = match;
    const { view, moves, board } = match.viewers[this.#seat ?? match.viewers.length - 1];
    const isEmpty = this.#seat !== null && empty.includes(this.#seat);
    const seat = isEmpty ? null : this.#seat;
    const events = match.events
      .filter(({ entry, hearer }) => entry > since && (hearer === null || hearer === seat))
      .map(({ entry, event }) => ({ version: entry, ply: entry, event }));
    /** @type {Parameters<Stage["update"]>[0]} */
    const state = {
      ...{ seat, view, board, active, out, outcome, events, version: length, ply: length },
      status: outcome ? "over" : "playing",
      moves: moves ?? [],
      players: playersOf(match),
      turn: log.filter((entry) => entry.seat === seat).length,
      timers: match.timers
        .filter((timer) => timer.label !== null || timer.seat !== null)
        .map(({ label, seat, left, seconds, still }) => ({ label, seat, left, seconds, still })),
      ...{ seat_names, empty, excused },
    };
    this.board?.update(state);

    const isActive = seat !== null && active.includes(seat);
    set(this.element, { "data-active": isActive, "data-empty": isEmpty });
    this.#tools?.show(match);
    fill(this.#tag, this.#seat === null ? null : seatTag(match, this.#seat));
    const standing = isActive ? (this.board?.prompt(state) ?? "to move") : null;
    const note = isEmpty ? "empty chair" : seat !== null && out.includes(seat) ? "out" : standing;
    keep(this.#note, note, () => note);
    const text = `${pretty(view)}\n\nmoves: ${JSON.stringify(moves ?? [])}`;
    keep(this.#data, text, () => text);
  }
}

/** What can be done for a seat, beside its moves. */
class Tools {
  #seat;
  #buttons;

  /** @param {number} seat @param {GameInfo} game @param {Hands} hands */
  constructor(seat, game, { take, bots, onBots }) {
    /** @param {string} label @param {string} kind */
    const button = (label, kind) =>
      html("button", { class: "small quiet", onclick: () => take({ kind, seat }) }, label);
    const box = html("input", { type: "checkbox", checked: bots.has(seat) });
    box.onchange = () => {
      if (box.checked) bots.add(seat);
      else bots.delete(seat);
      onBots();
    };
    this.#seat = seat;
    this.#buttons = {
      undo: button("Undo", "takeback"),
      join: button("Sit down", "join"),
      leave: game.is_drop_in ? button("Leave", "abandon") : button("Resign", "resign"),
      timeOut: button("Time out", "timeout"),
    };
    // Until the board has loaded, and `show` says that they apply.
    this.#buttons.undo.hidden = this.#buttons.join.hidden = true;
    this.elements = [...Object.values(this.#buttons), html("label", {}, box, "Bot")];
  }

  /** @param {ShownMatch} match */
  show({ active, excused, empty, undoer }) {
    const { undo, join, leave, timeOut } = this.#buttons;
    const isEmpty = empty.includes(this.#seat);
    undo.hidden = undoer !== this.#seat;
    join.hidden = !isEmpty;
    leave.hidden = isEmpty;
    // Only an awaited seat's clock runs, and the rules may count on that.
    timeOut.disabled = !active.includes(this.#seat) || excused.includes(this.#seat);
  }
}

/** JSON with a line for each field. @param {unknown} view */
function pretty(view) {
  if (typeof view !== "object" || !view || Array.isArray(view)) return JSON.stringify(view);
  const lines = Object.entries(view).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return lines.join("\n");
}
