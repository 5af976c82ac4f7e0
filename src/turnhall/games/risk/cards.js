/** A player's own cards, and the choice of a set to trade. */

import { tr, trn } from "turnhall/language.js";
import { html, set, svg } from "turnhall/svg.js";
import { button } from "./controls.js";
import { called } from "./world.js";

/** @import {Card, Send, State} from "./types.js" */

export const SYMBOLS = {
  infantry: tr("infantry"),
  cavalry: tr("cavalry"),
  artillery: tr("artillery"),
  wild: tr("wild"),
};

const PICTURES = {
  infantry:
    "M8.6 1h4v3h1.2v1.2H12.6a2.1 2.1 0 0 1-4 0zM8 8.2h5.2l1.3 1.9 1.2-.4V1.5l.5-1.3.6 1.3V23h-1.1V11.6l-2.2.7-.2 2.7-.3 6.6 1.3.5v.9h-3.2l-.5-7-.7 7H7.2v-.9l.8-.5V15H6.3V10z",
  cavalry:
    "M11 1l1.3 2.4c5 .5 8 5 7.4 12.2l-.4 3.4H8.2c0-3.3 3-4.8 3.8-8.2-1.3 1-2.8 1.2-4 1.6L6 14.3l-2.8-1.9L7.6 4.9 8 1.8l1.7 1.7zM6.5 20.2h14.5V23H6.5z",
  artillery:
    "M22 4.5l1.2 3.4-7.7 3.7a6.2 6.2 0 0 0-9.6 3.8C2.2 16 1.2 11.6 4.5 10.4zM11.8 11.4a5.3 5.3 0 1 1 0 10.6 5.3 5.3 0 0 1 0-10.6zm0 1.7a3.6 3.6 0 1 0 0 7.2 3.6 3.6 0 0 0 0-7.2zm0 2.1a1.5 1.5 0 1 1 0 3 1.5 1.5 0 0 1 0-3zM5.7 17.5l.6 1.9L1.5 22 .7 20.4z",
  wild: "M12 1l2.7 8.3L23 12l-8.3 2.7L12 23l-2.7-8.3L1 12l8.3-2.7z",
};

/** @param {State} state @param {Send} send */
export function drawHand({ view, moves, seat }, send) {
  const trades = moves.filter((move) => typeof move === "object" && "cards" in move);
  const isOurs = (/** @type {Card} */ { territory }) =>
    territory !== null && view.owners[territory] === seat;

  // Suggest the set that keeps the wild cards and earns the bonus.
  const worth = (/** @type {{cards: number[]}} */ { cards }) => {
    const three = cards.map((place) => view.hand[place]);
    return Number(three.some(isOurs)) - 2 * three.filter(({ symbol }) => symbol === "wild").length;
  };
  let chosen = trades.toSorted((a, b) => worth(b) - worth(a)).at(0)?.cards ?? [];
  const trade = () =>
    trades.find(({ cards }) => `${cards}` === `${chosen.toSorted((a, b) => a - b)}`);

  const confirm = button(
    trn("Trade for {count} army", "Trade for {count} armies", view.set_value),
    () => send(/** @type {any} */ (trade())),
    { class: "primary" },
  );
  const faces = view.hand.map((card, place) => {
    const shown = face(card, isOurs(card), trades.length > 0);
    return trades.length ? set(shown, { onclick: () => toggle(place) }) : shown;
  });

  /** Choosing a fourth card lets go of the first. @param {number} place */
  function toggle(place) {
    const others = chosen.filter((other) => other !== place);
    chosen = chosen.includes(place) ? others : [...others.slice(-2), place];
    refresh();
  }

  function refresh() {
    for (const [place, shown] of faces.entries())
      set(shown, { "aria-pressed": chosen.includes(place) });
    confirm.disabled = !trade();
  }

  if (trades.length) refresh();
  return [html("div", { class: "risk-cards" }, faces), trades.length > 0 && confirm];
}

/** @param {Card} card @param {boolean} ours @param {boolean} choosable */
function face({ symbol, territory }, ours, choosable) {
  const name = territory === null ? tr("Wild") : called(territory);
  const values = { territory: name, symbol: SYMBOLS[symbol] };
  const ordinary = ours
    ? tr("{territory}, {symbol}. It is yours, so trading this card puts 2 armies there.", values)
    : tr("{territory}, {symbol}", values);
  const title = territory === null ? tr("Wild card") : ordinary;
  return html(
    choosable ? "button" : "span",
    { class: "risk-card", role: choosable ? null : "img", title, "aria-label": title },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PICTURES[symbol] })),
    html("span", {}, name),
    ours && html("b", {}, "+2"),
  );
}
