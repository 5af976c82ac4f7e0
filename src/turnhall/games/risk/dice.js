/** Dice, and the tray in which a battle's throws are shown. */

import { chip } from "turnhall/colours.js";
import { tr } from "turnhall/language.js";
import { fill, html, reducedMotion, set, svg } from "turnhall/svg.js";
import { sideOf } from "./sides.js";

/** @import {Player} from "turnhall/types.js" */
/** @import {Throw} from "./types.js" */

// The places of the pips on a three by three grid, by face.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const THROWS_SHOWN = 4;
const THROW_MS = 170;
const LINGER_MS = 3000;

/** @param {number} face */
export function die(face) {
  const pips = PIPS[face].map((place) =>
    svg("circle", { cx: 5.5 * (place % 3) - 5.5, cy: 5.5 * Math.floor(place / 3) - 5.5, r: 2.1 }),
  );
  return svg(
    "svg",
    { class: "risk-die", viewBox: "-12 -12 24 24", "aria-hidden": true, "data-face": face },
    svg("rect", { x: -11, y: -11, width: 22, height: 22, rx: 5 }),
    pips,
  );
}

/** Screen readers skip the tray: `describe` tells them the same. */
export function diceTray() {
  const element = html("div", { class: "risk-tray", "aria-hidden": true, hidden: true });
  let timer = 0;

  function clear() {
    clearTimeout(timer);
    element.hidden = true;
  }

  /**
   * @param {{seat: number, defender: number, throws: Throw[], lost: number, killed: number}} battle
   * @param {Player[]} players
   */
  function show(battle, players, index = Math.max(0, battle.throws.length - THROWS_SHOWN)) {
    const last = battle.throws.length - 1;
    const isLast = reducedMotion() || index === last;
    const [attack, defence] = battle.throws[isLast ? last : index];

    /** @param {number} owner @param {number[]} dice @param {number} fallen @param {(pair: number) => boolean} beaten */
    function row(owner, dice, fallen, beaten) {
      const { colour } = sideOf(players, owner);
      return html(
        "div",
        { style: { "--face": colour.fill, "--pips": colour.ink } },
        chip(colour),
        dice.map((face, pair) => set(die(face), { "data-beaten": isLast && beaten(pair) })),
        html("b", {}, isLast && fallen ? `−${fallen}` : ""),
      );
    }

    const number = (isLast ? last : index) + 1;
    clear();
    fill(
      element,
      row(battle.seat, attack, battle.lost, (pair) => !(attack[pair] > defence[pair])),
      row(battle.defender, defence, battle.killed, (pair) => !(attack[pair] <= defence[pair])),
      last > 0 && html("small", {}, tr("Roll {number} of {total}", { number, total: last + 1 })),
    );
    element.hidden = false;
    const next = isLast ? clear : () => show(battle, players, index + 1);
    timer = setTimeout(next, isLast ? LINGER_MS : THROW_MS);
  }

  return { element, show, clear };
}
