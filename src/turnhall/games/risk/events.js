/** What happened, in words and in motion. */

import { language, tr, trn } from "turnhall/language.js";
import { fill, reducedMotion, svg } from "turnhall/svg.js";
import { SYMBOLS } from "./cards.js";
import { arrow, pinned } from "./map.js";
import { sideOf } from "./sides.js";
import { called } from "./world.js";

/** @import {Line, Player, Setting} from "turnhall/types.js" */
/** @import {Card} from "./types.js" */

const list = new Intl.ListFormat(language, { type: "unit" });

/** @type {Record<string, (event: any, players: Player[]) => string>} */
const WORDS = {
  claimed: ({ territory }) => tr("claims {territory}", { territory: called(territory) }),
  began: ({ round, armies }) =>
    trn(
      "begins round {round} with {count} army to place",
      "begins round {round} with {count} armies to place",
      armies,
      { round },
    ),
  traded: ({ cards, armies }) =>
    trn("trades {cards} for {count} army", "trades {cards} for {count} armies", armies, {
      cards: list.format(cards.map((/** @type {Card} */ { symbol }) => SYMBOLS[symbol])),
    }),
  placed: ({ armies, territory }) =>
    trn("places {count} army on {territory}", "places {count} armies on {territory}", armies, {
      territory: called(territory),
    }),
  fought: (event, players) => {
    const [attack, defence] = event.throws[0].map((/** @type {number[]} */ dice) => dice.join(" "));
    const rolls = event.throws.length;
    const values = {
      source: called(event.source),
      target: called(event.target),
      attacker: sideOf(players, event.seat).name,
      defender: sideOf(players, event.defender).name,
      lost: event.lost,
      killed: event.killed,
      dice:
        rolls > 1
          ? trn("{count} roll", "{count} rolls", rolls)
          : tr("dice {attack} against {defence}", { attack, defence }),
    };
    return event.conquered
      ? tr(
          "takes {target} from {defender}, attacking from {source} ({dice}). Armies lost: {lost} by {attacker}, {killed} by {defender}",
          values,
        )
      : tr(
          "attacks {defender} in {target} from {source} ({dice}). Armies lost: {lost} by {attacker}, {killed} by {defender}",
          values,
        );
  },
  moved: ({ armies, source, target }) =>
    trn(
      "moves {count} army from {source} to {target}",
      "moves {count} armies from {source} to {target}",
      armies,
      { source: called(source), target: called(target) },
    ),
  eliminated: ({ loser, cards }, players) => {
    const { name } = sideOf(players, loser);
    if (!cards) return tr("knocks out {name}", { name });
    return trn(
      "knocks out {name}, taking {count} card",
      "knocks out {name}, taking {count} cards",
      cards,
      { name },
    );
  },
  overran: () => tr("runs out of time"),
  drew: () => tr("draws a card"),
};

/** @param {any} event @param {Setting} setting @returns {Line} */
export function describe(event, { players }) {
  return { seat: event.seat, text: WORDS[event.type](event, players) };
}

/** The territories that an event touched. @param {any} event @returns {number[]} */
export function sceneOf({ territory, source, target }) {
  return [territory, source, target].filter((each) => each !== undefined);
}

/** Play an event over the map. @param {any} event @param {SVGElement} layer */
export function animate(event, layer) {
  if (reducedMotion()) return;

  /** @param {SVGElement} shape */
  function briefly(shape) {
    layer.append(shape);
    const fading = shape.animate({ opacity: [1, 1, 0], offset: [0, 0.65] }, 1100);
    fading.onfinish = () => shape.remove();
  }

  /** @param {number} territory @param {number} by */
  function change(territory, by) {
    const text = svg("text", { class: by > 0 ? "gain" : "loss" }, by > 0 ? `+${by}` : `−${-by}`);
    if (by) briefly(fill(pinned(territory, "risk-change"), text));
  }

  /** @param {number} territory */
  function ripple(territory) {
    briefly(fill(pinned(territory, "risk-ripple"), svg("circle", { r: 12 })));
  }

  if (event.type === "claimed" || event.type === "placed") {
    ripple(event.territory);
    change(event.territory, event.armies ?? 0);
  } else if (event.type === "fought") {
    change(event.source, -event.lost);
    change(event.target, -event.killed);
    if (event.conquered) ripple(event.target);
  } else if (event.type === "moved") {
    briefly(svg("g", {}, arrow(event.source, event.target)));
    change(event.target, event.armies);
  }
}
