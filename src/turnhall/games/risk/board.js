import { zoomButtons } from "turnhall/camera.js";
import { chip } from "turnhall/colours.js";
import { flight } from "turnhall/flight.js";
import { tr, trn } from "turnhall/language.js";
import { fill, html, keep } from "turnhall/svg.js";
import { drawHand } from "./cards.js";
import { diceTray } from "./dice.js";
import { dragArmies } from "./dragging.js";
import { animate, sceneOf } from "./events.js";
import { drawMap } from "./map.js";
import { PARTS, PHASES, UNASKED } from "./phases.js";
import { isPlacing, placer } from "./placing.js";
import { recap } from "./recap.js";
import { sideOf } from "./sides.js";
import { drawContinents, drawPlayers } from "./standings.js";
import { continents, height, territories, width } from "./world.js";

/** @import {Board, Context} from "turnhall/types.js" */
/** @import {Step} from "./phases.js" */
/** @import {Move, State} from "./types.js" */

export { describe } from "./events.js";

// The map, with room for the strips above and below it.
export const aspect = Math.min(Math.max((0.74 * width) / height, 1), 1.6);
export const narrowAspect = 0.62;

/** @param {State} state */
export function prompt({ view, moves }) {
  const step = PHASES[view.phase.type](view.phase, {
    view,
    moves,
    mover: "",
    send() {},
    hold() {},
  });
  return moves.length ? (step.part ?? step.ask) : null;
}

/** @param {HTMLElement} element @param {Context} context @returns {Board} */
export function mount(element, { play, options, live }) {
  /** @type {State} */
  let state;
  /** @type {Step} */
  let step;
  /** @type {number | undefined} */
  let held;
  let usesKeys = false;

  const turn = flight(play, draw);
  const placing = placer(() => state, turn.send, turn.redraw);
  const news = recap(live, turn.redraw);
  const map = drawMap({ choose, point });
  const tray = diceTray();
  const players = html("ul", { class: "risk-players", "aria-label": tr("Players") });
  const legend = html("div", {
    class: "risk-legend",
    role: "group",
    "aria-label": tr("Continents"),
  });
  const caption = html("p", { class: "risk-caption", "aria-hidden": true });
  const progress = html("p", { class: "risk-progress" });
  const say = html("p", { class: "risk-say" });
  const announcer = html("p", { class: "sr-only", role: "status" });
  const controls = html("div", { class: "risk-controls" });
  const hand = html("div", { class: "risk-hand", role: "group", "aria-label": tr("Your cards") });
  const panel = html("div", { class: "risk-panel" }, progress, say, announcer, controls, hand);
  const scene = html("div", { class: "risk-scene" }, map.element);
  const notes = html("div", { class: "risk-notes" }, caption, tray.element, news.opener);
  const zooms = zoomButtons(map.lens, tr("Show the whole map"));
  const strips = [players, scene, notes, zooms, news.sheet, panel, legend];
  const root = html("div", { class: "risk", "data-lists-players": true }, strips);
  element.append(root);
  const drags = dragArmies(scene, () => step, choose);

  root.addEventListener("pointerdown", () => (usesKeys = false), { capture: true });
  root.addEventListener("keydown", () => (usesKeys = true), { capture: true });
  root.onkeydown = ({ key }) => {
    if (key === "Escape") choose(null);
  };

  /** @param {number} [territory] */
  function hold(territory) {
    held = territory;
    turn.redraw();
  }

  /**
   * Take what the phase offers there. Anywhere else backs out, a step at a time, until it does.
   * @param {number | null} territory
   */
  async function choose(territory) {
    map.spotlight([]);
    const offer = territory === null ? undefined : step.offers?.get(territory);
    if (offer) return offer.take();
    if (isPlacing(state.view)) {
      placing.forget();
      return turn.redraw();
    }
    if (territory === step.target) return;
    const goesOn = territory !== null && territory !== step.source;
    if (state.moves.includes("back")) {
      if (!(await turn.send("back", UNASKED))) return;
    } else if (step.hostile && held !== undefined) {
      hold();
    } else {
      return;
    }
    if (goesOn) choose(territory);
  }

  /** @param {number | null} territory */
  function point(territory) {
    const land = territory === null ? null : territories[territory];
    fill(caption, land && [html("b", {}, land.name), ` ${continents[land.continent].name}`]);
    // A finger never leaves, as a mouse does.
    for (const fade of caption.getAnimations()) fade.cancel();
    if (!land) return;
    caption.animate({ opacity: 0 }, { delay: 3600, duration: 400 }).onfinish = () => fill(caption);
  }

  /** @param {State} next @param {Move | undefined} sent */
  function draw(next, sent) {
    const { moves } = next;
    const hadFocus = root.contains(document.activeElement);
    const before = { state, step };
    state = next;
    held = heldAfter(state, held);
    if (state.view.set_value !== before.state?.view.set_value || !isPlacing(state.view)) {
      placing.forget();
    }
    const view = placing.ahead(state.view, sent);
    const named = (/** @type {number | undefined} */ seat) =>
      seat === undefined ? undefined : sideOf(state.players, seat).name;
    step = PHASES[view.phase.type](view.phase, {
      view,
      moves,
      send: turn.send,
      held,
      hold,
      placing,
      mover: named(state.active[0] ?? view.turn.seat) ?? "",
      loser: named(news.loserOf(view.phase.target)),
    });
    root.classList.toggle("waiting", sent !== undefined && !placing.isBusy);
    root.classList.toggle("warned", Boolean(step.warns));
    root.classList.toggle("to-move", moves.length > 0);

    // A choice shows at once, while the server has yet to answer.
    const pending = typeof sent === "object" && !placing.isBusy ? sceneOf(sent).at(-1) : undefined;
    const shown = pending === undefined ? step : { ...step, target: pending };
    map.update({ ...state, view }, shown, news.show(state));
    drawPanel();
    fill(players, drawPlayers(state));
    const holders = JSON.stringify([view.owners, state.players]);
    keep(legend, holders, () => drawContinents(state, map.spotlight));

    const isNewStep = step.ask !== before.step?.ask;
    if (usesKeys && hadFocus && moves.length) keepFocus(isNewStep);
    else if (usesKeys && hadFocus && !root.contains(document.activeElement)) map.focus();
    if (state.ply !== before.state?.ply || isNewStep) follow(before.state);
    if (!moves.length) drags.cancel();
  }

  function drawPanel() {
    const { view, moves, active, outcome } = state;
    const parts = PARTS.map((part) => html("span", { "aria-current": part === step.part }, part));
    const rounds = { round: view.round, rounds: options.rounds };
    const isNearLimit = view.round > options.rounds - 10;
    const facts = [
      isNearLimit ? tr("Round {round} of {rounds}", rounds) : tr("Round {round}", rounds),
      trn("Cards trade for {count} army", "Cards trade for {count} armies", view.set_value),
    ].map((fact) => html("small", {}, fact));
    fill(progress, !outcome && step.part && parts, html("b", {}, facts));

    const { colour } = sideOf(state.players, active[0] ?? view.turn.seat);
    const words = moves.length ? [step.ask] : step.doing;
    fill(say, outcome ? ending(outcome) : [chip(colour), html("span", {}, words)]);
    const asked = moves.length ? step.ask : "";
    keep(announcer, asked, () => asked);

    const key = JSON.stringify(
      isPlacing(view) ? [step.ask, step.target, moves.length > 0] : [view.phase, moves],
    );
    keep(controls, key, () => (moves.length && step.controls?.()) || []);
    const cards = JSON.stringify([view.hand, view.owners, view.set_value, moves]);
    keep(hand, cards, () => drawHand(state, turn.send));
  }

  /** Put the keyboard where the next choice is made. @param {boolean} isNewStep */
  function keepFocus(isNewStep) {
    if (root.contains(document.activeElement) && !isNewStep) return;
    const next = step.offers?.size
      ? null
      : (panel.querySelector("input") ??
        panel.querySelector("button.primary") ??
        controls.querySelector("button"));
    (next instanceof HTMLElement ? next : map).focus();
  }

  /** Show what has just happened, and keep the action in sight. @param {State} [before] */
  function follow(before) {
    const { view, events, moves, seat } = state;
    if (!events.length && Math.abs(state.ply - (before?.ply ?? 0)) > 1) tray.clear();
    for (const { event } of events.slice(-6)) {
      animate(event, map.effects);
      if (event.type === "fought") tray.show(event, state.players);
    }
    if (before && state.ply < before.ply && !state.frozen) showUndone(before.view.armies);
    if (state.outcome && before && !before.outcome) return map.lens.showAll();
    const ours = [...view.owners.keys()].filter((territory) => view.owners[territory] === seat);
    const capital = ours.sort((a, b) => view.armies[b] - view.armies[a]).slice(0, 1);
    const isArriving = !before || (moves.length > 0 && !before.moves.length);
    const targets = step.hostile ? [...(step.offers?.keys() ?? [])] : [];
    const [action = []] = [
      [...targets, ...sceneOf(step)],
      isArriving ? capital : [],
      events.flatMap(({ event }) => sceneOf(event)).slice(-2),
    ].filter(({ length }) => length);
    map.lens.follow(action.map((territory) => territories[territory].label));
  }

  /** Show the armies that an undo has taken off the map, or sent back. @param {number[]} before */
  function showUndone(before) {
    fill(map.effects);
    for (const [territory, count] of state.view.armies.entries()) {
      const armies = count - before[territory];
      if (armies) animate({ type: "placed", territory, armies }, map.effects);
    }
  }

  return {
    /** @param {State} next */
    update(next) {
      news.hear(next);
      // A tap was two moves, so an undo that stops between them goes on.
      const isUndone = next.ply < state?.ply && next.view.phase.type === "deploying";
      if (isUndone && next.can_undo) live?.undo(next.turn);
      turn.update(next);
    },
    destroy() {
      drags.stop();
      map.lens.destroy();
      tray.clear();
    },
  };
}

/** @param {{reason?: string | null}} outcome */
function ending({ reason }) {
  if (reason !== "round limit") return tr("The match is over");
  return tr("That was the last round. Most territories wins, then most armies.");
}

/**
 * Where the next attack starts from: where the last one did, or the land that it won.
 * @param {State} state @param {number | undefined} held
 */
function heldAfter({ view: { phase }, moves }, held) {
  if (!moves.length) return phase.type === "defending" ? held : undefined;
  if (phase.type === "occupying" || phase.type === "deploying") return phase.target;
  if (phase.type === "battling") return phase.source;
  return phase.type === "attacking" ? held : undefined;
}
