/** A handler for each phase of the rules. Each turns the legal moves into things to press. */

import { button, diceButtons, howMany } from "./controls.js";
import { chanceToWin, percent } from "./odds.js";
import { armies } from "./sides.js";
import { called } from "./world.js";

/** @import {Child} from "turnhall/svg.js" */
/** @import {Move, Phase, Send, View} from "./types.js" */

/**
 * @typedef {object} Scene
 * @property {View} view
 * @property {Move[]} moves Empty for all but the player to move.
 * @property {Send} send
 * @property {number} [held] The territory to attack from: the one choice that is not a move.
 * @property {(territory?: number) => void} hold
 */

/**
 * @typedef {object} Step
 * @property {string} ask What the player to move should do.
 * @property {string} doing What the others are told.
 * @property {string} [part] The part of the turn.
 * @property {number} [source]
 * @property {number} [target]
 * @property {boolean} [hostile] Whether the territories on offer are enemies.
 * @property {Map<number, {hint: string, tag?: string, take: () => unknown}>} [offers]
 * @property {Map<number, () => unknown>} [lifts] What to do as a drag begins from each territory.
 * @property {() => Child[]} [controls]
 */

/** @type {Record<string, (phase: Phase, scene: Scene) => Step>} */
export const PHASES = {
  claiming: (_, scene) => ({
    ask: "Claim a territory",
    doing: "is claiming a territory",
    offers: picks(scene, "Claim"),
  }),

  garrisoning: ({ owner }, scene) => {
    const whose = owner === scene.view.turn.seat ? "an army" : "a neutral army";
    return {
      ask: `Place ${whose} (${scene.view.unplaced[owner]} left)`,
      doing: `is placing ${whose}`,
      offers: picks(scene, "Place an army"),
    };
  },

  trading: (_, { view }) => ({
    part: "Reinforce",
    ask: `With ${view.cards[view.turn.seat]} cards you must trade a set`,
    doing: "is trading cards",
  }),

  rewarding: (_, scene) => ({
    part: "Reinforce",
    ask: "Choose where the 2 bonus armies go",
    doing: "is placing a card's bonus",
    offers: picks(scene, "Place 2 armies"),
  }),

  reinforcing: (_, scene) => ({
    part: "Reinforce",
    ask: `Place ${armies(scene.view.turn.reserve)}: choose a territory`,
    doing: `is placing ${armies(scene.view.turn.reserve)}`,
    offers: picks(scene, "Reinforce"),
  }),

  deploying: ({ target }, scene) => ({
    part: "Reinforce",
    ask: `How many armies for ${called(target)}?`,
    doing: `is placing ${armies(scene.view.turn.reserve)}`,
    target,
    controls: () => [back(scene), ...howMany(scene, (count) => `Place ${count}`)],
  }),

  attacking: (_, scene) => {
    const { view, send, held, hold } = scene;
    const attacks = scene.moves.filter((move) => typeof move === "object" && "target" in move);
    const fromHeld = attacks.filter(({ source }) => source === held);
    /** @type {Step["offers"]} */
    const offers = new Map();
    for (const attack of fromHeld) {
      const tag = percent(chanceToWin(view.armies[attack.source], view.armies[attack.target]));
      offers.set(attack.target, { hint: `Attack, ${tag} to win`, tag, take: () => send(attack) });
    }
    for (const { source } of fromHeld.length ? [] : attacks) {
      offers.set(source, { hint: "Attack from here", take: () => hold(source) });
    }
    const source = fromHeld.at(0)?.source;
    const start = attacks.length ? "Attack: choose where from" : "You have no attack to make";
    return {
      part: "Attack",
      ask: source === undefined ? start : `${called(source)}: choose a target`,
      doing: "is attacking",
      source,
      offers,
      lifts: new Map(attacks.map(({ source }) => [source, () => hold(source)])),
      hostile: source !== undefined,
      controls: () => [done(scene, "End attacks")],
    };
  },

  battling: ({ source, target }, scene) => {
    const [ours, theirs] = [scene.view.armies[source], scene.view.armies[target]];
    /** @param {number} floor */
    const order = (floor) => [
      `Attack until ${floor} left`,
      `${percent(chanceToWin(ours, theirs, floor))} to win`,
    ];
    return {
      part: "Attack",
      ask: `${called(source)} ${ours} against ${called(target)} ${theirs}`,
      doing: `is attacking ${called(target)}`,
      source,
      target,
      hostile: true,
      controls: () => [
        back(scene),
        diceButtons(scene, "Roll once with"),
        ...howMany(scene, order, { least: true, name: "Armies to stop at" }),
      ],
    };
  },

  defending: ({ source, target }, scene) => ({
    part: "Attack",
    ask: `Defend ${called(target)}: how many dice?`,
    doing: `is defending ${called(target)}`,
    source,
    target,
    hostile: true,
    controls: () => [diceButtons(scene, "Defend with")],
  }),

  occupying: ({ source, target }, scene) => ({
    part: "Attack",
    ask: `How many move into ${called(target)}?`,
    doing: `is moving into ${called(target)}`,
    source,
    target,
    controls: () => howMany(scene, (count) => `Move in ${count}`),
  }),

  fortifying: (_, scene) => {
    const offers = picks(scene, "Move armies from here");
    return {
      part: "Fortify",
      ask: offers.size ? "Fortify: choose armies to move" : "You have no armies to move",
      doing: "is fortifying",
      offers,
      lifts: new Map([...offers].map(([source, { take }]) => [source, take])),
      controls: () => [done(scene, "End turn")],
    };
  },

  routing: ({ source }, scene) => ({
    part: "Fortify",
    ask: `${called(source)}: choose where to move`,
    doing: "is fortifying",
    source,
    offers: picks(scene, "Move armies here"),
    lifts: new Map(scene.moves.length ? [[source, () => {}]] : []),
    controls: () => [back(scene)],
  }),

  marching: ({ source, target }, scene) => ({
    part: "Fortify",
    ask: `How many move to ${called(target)}?`,
    doing: "is fortifying",
    source,
    target,
    controls: () => [back(scene), ...howMany(scene, (count) => [`Move ${count}`, "and end turn"])],
  }),

  over: () => ({ ask: "", doing: "" }),
};

/** @param {Scene} scene @param {string} hint */
function picks({ moves, send }, hint) {
  const listed = moves.filter((move) => typeof move === "object" && "territory" in move);
  return new Map(listed.map((pick) => [pick.territory, { hint, take: () => send(pick) }]));
}

/** @param {Scene} scene */
function back({ send }) {
  return button("Back", () => send("back"), { class: "risk-back" });
}

/** @param {Scene} scene @param {string} text */
function done({ send }, text) {
  return button(text, () => send("done"), { class: "risk-done" });
}
