/** The Fair dice fold of a live match. */

/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { noteCommitment } from "../dice/commitments.js";
import { byId, setText } from "../dom.js";
import { base } from "../page.js";

let noted = "";

/** Show the seed's hash, and keep it for the replay to check. @param {Scene} scene @param {string | null} [seed] */
export function showDice({ game, table, state, gathering }, seed) {
  const [{ seed_hash: hash }, { match, ply, outcome }] = [table, state];
  byId("dice").hidden = gathering || !hash || !game.has_chance;
  if (!(hash && match && game.has_chance)) return;
  if (!outcome && noted !== match) noteCommitment({ match, hash, ply });
  noted = match;
  const secret =
    outcome && seed === null
      ? tr("This game keeps its seeds secret.")
      : tr("Secret until the match is over.");
  setText(byId("seed-hash"), hash);
  setText(byId("seed"), seed ?? secret);
  set(byId("dice-check"), { hidden: !seed, href: `${base}/m/${match}#dice` });
}
