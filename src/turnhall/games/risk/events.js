/** What happened, in words and in motion. */

import { fill, reducedMotion, svg } from "turnhall/svg.js";
import { arrow, pinned } from "./map.js";
import { armies, counted, sideOf } from "./sides.js";
import { called } from "./world.js";

/** @import {Line, Player, Setting} from "turnhall/types.js" */
/** @import {Card} from "./types.js" */

/** @type {Record<string, (event: any, players: Player[]) => string>} */
const WORDS = {
  claimed: ({ territory }) => `claims ${called(territory)}`,
  began: (event) => `begins round ${event.round} with ${armies(event.armies)}`,
  traded: (event) => {
    const symbols = event.cards.map((/** @type {Card} */ { symbol }) => symbol).join(", ");
    return `trades ${symbols} for ${armies(event.armies)}`;
  },
  placed: (event) => `places ${event.armies} on ${called(event.territory)}`,
  fought: ({ source, target, throws, lost, killed, conquered }) => {
    const [attack, defence] = throws[0].map((/** @type {number[]} */ dice) => dice.join(" "));
    const dice = throws.length > 1 ? `${throws.length} rolls` : `${attack} against ${defence}`;
    const deed = `${conquered ? "takes" : "attacks"} ${called(target)} from ${called(source)}`;
    return `${deed} (${dice}: lost ${lost}, beat ${killed})`;
  },
  moved: (event) => `moves ${event.armies} from ${called(event.source)} to ${called(event.target)}`,
  eliminated: ({ loser, cards }, players) =>
    `knocks out ${sideOf(players, loser).name}${cards ? `, taking ${counted(cards, "card")}` : ""}`,
  overran: () => "runs out of time",
  drew: () => "draws a card",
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
