/** Attack or fortify by dragging from one territory to another. Any other drag pans the map. */

import { dragging } from "turnhall/drag.js";
import { territoryOf } from "./map.js";

/** @import {Step} from "./phases.js" */

/**
 * @param {HTMLElement} scene It holds the map.
 * @param {() => Step} step The step that the player is at now.
 * @param {(territory: number | null) => void} choose As a tap does. Null backs out.
 */
export function dragArmies(scene, step, choose) {
  /** @param {string} kind @param {number} territory */
  const find = (kind, territory) =>
    /** @type {Element} */ (scene.querySelector(`.risk-${kind}[data-territory="${territory}"]`));

  return dragging(scene, (pressed) => {
    const source = territoryOf(pressed);
    const lift = source !== null && step().lifts?.get(source);
    if (!lift) return null;
    /** @param {number | null} territory @returns {territory is number} */
    const isOffered = (territory) =>
      territory !== null && step().source === source && Boolean(step().offers?.has(territory));
    /** @type {unknown} */
    let lifting;
    return {
      piece: find("token", source),
      lift() {
        lifting = lift();
      },
      target(under) {
        const territory = territoryOf(under);
        return isOffered(territory) ? find("land", territory) : null;
      },
      async drop(_, under) {
        const territory = territoryOf(under);
        // Where armies can fortify is known only once the server has heard where they come from.
        await lifting;
        const isMove = isOffered(territory);
        if (isMove) choose(territory);
        else if (territory !== source && step().source === source) choose(null);
        return isMove;
      },
    };
  });
}
