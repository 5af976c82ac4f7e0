/** The log as a list, in which any entry can be gone back to. */

import { fill, html } from "../svg.js";
import { words } from "../words.js";
import { callText } from "./time.js";
import { playersOf, seatChip } from "./viewers.js";

/** @import {Stage} from "../stage.js" */
/** @import {Entry, ShownMatch} from "./types.js" */

/** How many entries are listed on each side of the present one. */
const REACH = 100;
/** @type {Record<string, string>} */
const RULINGS = {
  tick: "tick",
  resign: "resigns",
  timeout: "runs out of time",
  deadline: "misses the deadline",
  join: "sits down",
  abandon: "leaves",
  takeback: "undoes a move",
};

/**
 * @param {HTMLElement} list
 * @param {Entry[]} log
 * @param {ShownMatch} match
 * @param {Stage | undefined} board
 * @param {(at: number) => void} seek
 */
export function showLog(list, log, match, board, seek) {
  const players = playersOf(match);
  /** @param {number | null | undefined} seat */
  const who = (seat) =>
    seat != null && [
      seatChip(seat, board?.marks),
      html("span", { class: "sr-only" }, `Seat ${seat}`),
    ];
  let moves = 0;
  const moveNumbers = log.map(({ kind }) => kind === "move" && ++moves);

  /** @param {Entry} entry */
  function textOf({ kind, move }) {
    if (kind === "timer") return html("code", {}, callText(move));
    return RULINGS[kind] ?? words(move, players);
  }

  /** @param {number} number The entry's place in the log, from 1. */
  function row(number) {
    const entry = log[number - 1];
    const text = entry ? textOf(entry) : "Start";
    const events = match.events.flatMap(({ entry, hearer, event }) => {
      const line = entry === number && board?.describe(event);
      const whisper = hearer !== null && html("i", {}, ` (to seat ${hearer} alone)`);
      return line ? html("small", {}, who(line.seat), line.text, whisper) : [];
    });
    const isNow = number === match.length;
    const attributes = {
      "aria-current": isNow ? "step" : null,
      "data-ahead": number > match.length,
      tabindex: isNow ? 0 : -1,
      onclick: () => seek(number),
    };
    const head = html("span", {}, who(entry?.seat), text);
    const count = html("b", {}, moveNumbers[number - 1]);
    return html("li", {}, html("button", attributes, count, head, events));
  }

  const rows = [];
  const last = Math.min(log.length, match.length + REACH);
  for (let number = Math.max(0, match.length - REACH); number <= last; number++) {
    rows.push(row(number));
  }
  const hadFocus = list.contains(document.activeElement);
  fill(list, rows);
  const now = /** @type {HTMLElement} */ (list.querySelector("[aria-current]"));
  list.scrollTop = now.offsetTop - list.clientHeight / 2;
  if (hadFocus) now.focus({ preventScroll: true });
}
