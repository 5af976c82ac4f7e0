/** Follows the public matches that are being played, for as long as anyone is looking. */

/** @import {Listing, State} from "../client/types.js" */
import { trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { BoardList, drawCard } from "./board-list.js";
import { icon } from "./dom.js";
import { gameNamed } from "./listing.js";
import { client } from "./page.js";

/** @typedef {{table: Listing, tag: string, state: State}} LiveBoard */

const REFRESH_MS = 2000;
const REFRESH_EMPTY_MS = 6000;

/**
 * Ask for `boards` again and again, while `place` is in sight. A state is sent only once.
 * @param {object} query
 * @param {HTMLElement} place
 * @param {(boards: LiveBoard[]) => void} show
 * @param {LiveBoard[]} [first] What came with the page.
 * @returns {() => void} Stops it.
 */
export function followBoards(query, place, show, first) {
  /** @type {Map<string, State>} */
  let known = new Map();
  let [isInSight, isDue, isStopped] = [false, !first, false];
  const sight = new IntersectionObserver((entries) => {
    isInSight = entries[entries.length - 1].isIntersecting;
    refresh();
  });

  /** @param {LiveBoard[]} items */
  function take(items) {
    const whole = items.map((item) => ({ ...item, state: item.state ?? known.get(item.tag) }));
    known = new Map(whole.map(({ tag, state }) => [tag, state]));
    show(whole.filter(({ table }) => gameNamed(table.game)));
  }

  function rest() {
    const wake = () => {
      isDue = true;
      refresh();
    };
    setTimeout(wake, known.size > 0 ? REFRESH_MS : REFRESH_EMPTY_MS);
  }

  async function refresh() {
    if (!isDue || !isInSight || isStopped || document.hidden) return;
    isDue = false;
    const fields = { ...query, known: [...known.keys()].join() };
    const page = await client.ask("boards", fields).catch(() => null);
    if (page && !isStopped) take(page.items);
    rest();
  }

  sight.observe(place);
  document.addEventListener("visibilitychange", refresh);
  if (first) {
    take(first);
    rest();
  }
  return () => {
    isStopped = true;
    sight.disconnect();
    document.removeEventListener("visibilitychange", refresh);
  };
}

/**
 * Make a function that shows matches in a list.
 * @param {HTMLElement} element
 * @returns {(boards: LiveBoard[]) => void}
 */
export function liveList(element) {
  const list = new BoardList(element);
  return (boards) => {
    const tables = boards.map(({ table }) => table);
    for (const [at, card] of list.show(tables, crowd).entries()) drawCard(card, boards[at].state);
  };
}

/** @param {Listing} table */
function crowd({ spectators }) {
  const label = trn("{count} spectator", "{count} spectators", spectators);
  const attributes = { class: "muted crowd", role: "img", "aria-label": label };
  return spectators > 0 && html("span", attributes, icon("eye"), spectators);
}
