/** The buttons at the foot of the waiting room. */

/** @import {Command, Scene} from "./scene.js" */
import { tr, trc, trn } from "turnhall/language.js";
import { list } from "../words.js";
import { button, graveButton } from "./buttons.js";
import { headcount } from "./headcount.js";

const MOST_NAMED = 3;

/** @param {Scene} scene @param {Command} command @param {() => unknown} leave */
export function readiness(scene, command, leave) {
  const { table, mine, parked, isCreator } = scene;
  const { ready } = mine[0];
  const { free, needed } = headcount(scene);
  // For two, Ready is all there is to say.
  const starts = isCreator && table.seats > 2;
  const leads = starts && free > 0 && needed === 0;
  const toggle = () => command(ready ? "unready" : "ready");
  const look = { class: ready ? !starts && "quiet" : !leads && "primary", "data-key": "ready" };
  return [
    !parked && starts && start(scene, command, leads),
    !parked && button(ready ? tr("Not ready") : tr("Ready"), toggle, look),
    button(tr("Leave"), leave, { class: "quiet", "data-key": "leave" }),
  ];
}

/** @param {Scene} scene @param {Command} command @param {boolean} leads */
function start(scene, command, leads) {
  const { away, here, canStart } = headcount(scene);
  const isFull = here === scene.table.seats;
  const label =
    canStart && !isFull ? tr("Start with {count}", { count: here }) : trc("verb", "Start");
  const look = { class: leads && "primary", disabled: !canStart || (isFull && scene.table.rated) };
  if (away.length === 0)
    return button(label, () => command("start"), { ...look, "data-key": "go" });
  const names = away.map(({ seat }) => scene.players[seat].name);
  const question = {
    title:
      names.length > MOST_NAMED
        ? trn("Start without {count} player?", "Start without {count} players?", names.length)
        : tr("Start without {names}?", { names: list(names) }),
    detail: tr("Whoever is away loses their seat."),
    yes: tr("Yes, start"),
    no: tr("Keep waiting"),
  };
  // With their seats in its key, the question closes if anyone comes or goes.
  const key = { "data-key": `go-${away.map(({ seat }) => seat).join("-")}` };
  const go = () => command("start", { unseat_away: true });
  return graveButton(label, question, go, { ...look, ...key });
}
