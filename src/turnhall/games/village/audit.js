/** Works out from the seed who has which role. */

/** @import {Audit} from "turnhall/types.js" */

/** Where sleepers walk, and how a tie among the wolves falls, depend on secret choices. */
export const isPartial = true;

/** @type {Audit} */
export function* audit(steps) {
  const [{ view, ref }] = steps;
  const cast = ["wolf", "seer", "healer", "villager"];
  const roles = cast.flatMap((role) => Array(view.cast[role]).fill(role));
  ref.shuffle(roles);
  const { ply, view: last } = steps[steps.length - 1];
  for (const [seat, shown] of last.roles.entries())
    if (shown) yield { ply, shown, due: roles[seat] };
}
