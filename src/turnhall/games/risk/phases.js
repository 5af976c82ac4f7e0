/** A handler for each phase of the rules. Each turns the legal moves into things to press. */

import { tr, trNodes, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { button, diceButtons, howMany } from "./controls.js";
import { chanceToWin, percent } from "./odds.js";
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
 * @property {ReturnType<typeof import("./placing.js").placer>} [placing]
 * @property {string} mover The name of the player to move.
 * @property {string} [loser] The name of whoever had the territory that is being occupied.
 */

/**
 * @typedef {object} Step
 * @property {string} ask What the player to move should do.
 * @property {Child[]} doing What the others are told.
 * @property {string} [part] One of `PARTS`.
 * @property {number} [source]
 * @property {number} [target]
 * @property {boolean} [hostile] Whether the territories on offer are enemies.
 * @property {boolean} [repeats] Whether they are meant to be tapped fast.
 * @property {boolean} [warns]
 * @property {Map<number, {hint: string, tag?: string, take: () => unknown}>} [offers]
 * @property {Map<number, () => unknown>} [lifts] What to do as a drag begins from each territory.
 * @property {() => Child[]} [controls]
 */

export const PARTS = [tr("Reinforce"), tr("Attack"), tr("Fortify")];
const [REINFORCE, ATTACK, FORTIFY] = PARTS;
/** The armies that a press of the smaller button places. */
const HANDFUL = 5;
/** For Back and the choices that it undoes, which need no confirming. */
export const UNASKED = { confirm: false };

/** @type {Record<string, (phase: Phase, scene: Scene) => Step>} */
export const PHASES = {
  claiming: (_, scene) => ({
    ask: tr("Choose an empty territory to claim"),
    doing: trNodes("{name} is claiming a territory", who(scene)),
    offers: picks(scene, tr("Claim")),
  }),

  garrisoning: ({ owner }, scene) => {
    const left = scene.view.unplaced[owner];
    return {
      ask:
        owner === scene.view.turn.seat
          ? tr("Place an army on a territory of yours ({left} left)", { left })
          : tr("Place a neutral army on a neutral territory ({left} left)", { left }),
      doing: trNodes("{name} is placing armies", who(scene)),
      offers: picks(scene, tr("Place an army")),
    };
  },

  trading: (_, scene) => ({
    part: REINFORCE,
    ask: tr("You have too many cards. Trade three of them for armies."),
    doing: trNodes("{name} is trading cards", who(scene)),
  }),

  rewarding: (_, scene) => ({
    part: REINFORCE,
    ask: tr("Your cards show territories of yours. Choose one to get 2 extra armies."),
    doing: trNodes("{name} is placing armies", who(scene)),
    offers: picks(scene, tr("Place 2 armies")),
  }),

  reinforcing: (_, scene) => placingStep(scene),
  deploying: (_, scene) => placingStep(scene),

  attacking: (_, scene) => {
    const { view, send, held, hold } = scene;
    const attacks = scene.moves.filter((move) => typeof move === "object" && "target" in move);
    const fromHeld = attacks.filter(({ source }) => source === held);
    /** @type {Step["offers"]} */
    const offers = new Map();
    for (const attack of fromHeld) {
      const tag = percent(chanceToWin(view.armies[attack.source], view.armies[attack.target]));
      const hint = tr("Attack, {chance} to win", { chance: tag });
      offers.set(attack.target, { hint, tag, take: () => send(attack, UNASKED) });
    }
    for (const { source } of fromHeld.length ? [] : attacks) {
      offers.set(source, { hint: tr("Attack from here"), take: () => hold(source) });
    }
    const source = fromHeld.at(0)?.source;
    const start = attacks.length
      ? tr("Choose a territory to attack from")
      : tr("None of your territories can attack");
    return {
      part: ATTACK,
      ask:
        source === undefined
          ? start
          : tr("Choose whom to attack from {source}. Each shows your chance to win.", {
              source: called(source),
            }),
      doing: trNodes("{name} is attacking", who(scene)),
      source,
      offers,
      lifts: new Map(attacks.map(({ source }) => [source, () => hold(source)])),
      hostile: source !== undefined,
      controls: () => [done(scene, tr("End attacks"))],
    };
  },

  battling: ({ source, target }, scene) => {
    const [ours, theirs] = [scene.view.armies[source], scene.view.armies[target]];
    const lands = { source: called(source), target: called(target) };
    /** @param {number} floor */
    const order = (floor) => [
      floor === 1 ? tr("Attack with all") : tr("Stop at {armies} left", { armies: floor }),
      tr("{chance} to win", { chance: percent(chanceToWin(ours, theirs, floor)) }),
    ];
    return {
      part: ATTACK,
      ask: tr("{source} ({ours}) attacks {target} ({theirs}). Roll once, or fight on.", {
        ...lands,
        ours,
        theirs,
      }),
      doing: trNodes("{name} is attacking {target}", { ...who(scene), ...lands }),
      source,
      target,
      hostile: true,
      controls: () => [
        back(scene),
        diceButtons(scene, (dice) =>
          trn("Roll once with {count} die", "Roll once with {count} dice", dice),
        ),
        ...howMany(scene, order, { least: true, name: tr("Armies to stop at") }),
      ],
    };
  },

  defending: ({ source, target }, scene) => ({
    part: ATTACK,
    ask: tr("{target} is attacked. How many dice do you roll?", { target: called(target) }),
    doing: trNodes("{name} is defending {target}", { ...who(scene), target: called(target) }),
    source,
    target,
    hostile: true,
    controls: () => [
      diceButtons(scene, (dice) =>
        trn("Defend with {count} die", "Defend with {count} dice", dice),
      ),
    ],
  }),

  occupying: ({ source, target }, scene) => {
    const { loser } = scene;
    const values = { target: called(target), loser: loser ?? "" };
    return {
      part: ATTACK,
      ask: loser
        ? tr("You took {target} from {loser}. How many armies move in?", values)
        : tr("You took {target}. How many armies move in?", values),
      doing: loser
        ? trNodes("{name} took {target} from {loser}", { ...values, ...who(scene) })
        : trNodes("{name} took {target}", { ...values, ...who(scene) }),
      source,
      target,
      controls: () =>
        howMany(scene, (count) => trn("Move in {count} army", "Move in {count} armies", count)),
    };
  },

  fortifying: (_, scene) => {
    const offers = picks(scene, tr("Move armies from here"), UNASKED);
    return {
      part: FORTIFY,
      ask: offers.size
        ? tr("You may move armies once. Choose where from, or end your turn.")
        : tr("You have no armies to move"),
      doing: trNodes("{name} is moving armies", who(scene)),
      offers,
      lifts: new Map([...offers].map(([source, { take }]) => [source, take])),
      controls: () => [done(scene, tr("End turn"))],
    };
  },

  routing: ({ source }, scene) => ({
    part: FORTIFY,
    ask: tr("Choose where the armies from {source} go", { source: called(source) }),
    doing: trNodes("{name} is moving armies", who(scene)),
    source,
    offers: picks(scene, tr("Move armies here"), UNASKED),
    lifts: new Map(scene.moves.length ? [[source, () => {}]] : []),
    controls: () => [back(scene)],
  }),

  marching: ({ source, target }, scene) => ({
    part: FORTIFY,
    ask: tr("How many armies move to {target}?", { target: called(target) }),
    doing: trNodes("{name} is moving armies", who(scene)),
    source,
    target,
    controls: () => [
      back(scene),
      ...howMany(scene, (count) =>
        trn("Move {count} and end turn", "Move {count} and end turn", count),
      ),
    ],
  }),

  over: () => ({ ask: "", doing: [] }),
};

/** To the player, picking a territory and saying how many are one step. @param {Scene} scene @returns {Step} */
function placingStep(scene) {
  const { view, moves, placing } = scene;
  const { reserve, seat } = view.turn;
  const step = {
    part: REINFORCE,
    ask: matchMedia("(pointer: coarse)").matches
      ? trn(
          "Tap your territories to place {count} army",
          "Tap your territories to place {count} armies",
          reserve,
        )
      : trn(
          "Click your territories to place {count} army",
          "Click your territories to place {count} armies",
          reserve,
        ),
    doing: trNodes("{name} is placing armies", who(scene)),
  };
  if (!(placing && moves.length)) return step;
  if (reserve < 1) return { ...step, ask: tr("All your armies are placed") };

  const ours = [...view.owners.keys()].filter((land) => view.owners[land] === seat);
  const hint = tr("Place an army");
  const offers = new Map(ours.map((land) => [land, { hint, take: () => placing.offer(land, 1) }]));
  const { doubted, last } = placing;
  if (doubted) {
    const place = () => placing.place(doubted.territory, doubted.armies);
    return {
      ...step,
      ask: tr("Trade cards first? After placing, you cannot trade this turn."),
      warns: true,
      target: doubted.territory,
      offers,
      controls: () => [button(tr("Place without trading"), place, { class: "risk-done" })],
    };
  }

  /** @param {number} land */
  const more = (land) => [
    reserve > HANDFUL &&
      button(`+${HANDFUL}`, () => placing.offer(land, HANDFUL), {
        "aria-label": trn(
          "Place {count} more army on {territory}",
          "Place {count} more armies on {territory}",
          HANDFUL,
          { territory: called(land) },
        ),
        "data-repeats": true,
      }),
    button(
      trn("Place the last on {territory}", "Place all {count} on {territory}", reserve, {
        territory: called(land),
      }),
      () => placing.offer(land, reserve),
      { class: "primary" },
    ),
  ];
  return {
    ...step,
    offers,
    repeats: true,
    target: last,
    controls: () => (last === undefined ? [] : more(last)),
  };
}

/** @param {Scene} scene */
function who({ mover }) {
  return { name: html("bdi", {}, mover) };
}

/** @param {Scene} scene @param {string} hint @param {typeof UNASKED} [manner] */
function picks({ moves, send }, hint, manner) {
  const listed = moves.filter((move) => typeof move === "object" && "territory" in move);
  return new Map(listed.map((pick) => [pick.territory, { hint, take: () => send(pick, manner) }]));
}

/** @param {Scene} scene */
function back({ send }) {
  return button(tr("Back"), () => send("back", UNASKED), { class: "risk-back" });
}

/** @param {Scene} scene @param {string} text */
function done({ send }, text) {
  return button(text, () => send("done"), { class: "risk-done" });
}
