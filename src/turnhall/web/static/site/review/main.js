/** The review of a match, which is also the free analysis board. */

/** @import {Sheet} from "./types.js" */
import { mountBoard } from "../board.js";
import { byId, setText } from "../dom.js";
import { loadMarks } from "../marks.js";
import { attempt, given, insist } from "../page.js";
import { result } from "../words.js";
import { newSeed, unpack } from "./address.js";
import { bindControls } from "./controls.js";
import { Study } from "./study.js";
import { Tree } from "./tree.js";

/** @returns {Sheet | null} */
function findSheet() {
  if (given.sheet) return given.sheet;
  const seats = given.game.seat_counts.find((/** @type {number} */ count) => count > 1) ?? 1;
  const blank = { options: {}, seats, seed: newSeed(), log: [] };
  const sheet = location.hash.length > 1 ? unpack(location.hash.slice(1)) : blank;
  return sheet && { ...sheet, options: { ...given.options, ...sheet.options } };
}

/** @param {Sheet} sheet */
async function open(sheet) {
  const tree = await insist(() => Tree.of(given.game.name, sheet));
  const board = await mountBoard(given.game, sheet.options, (move) =>
    study.follow(study.node, [{ seat: study.node.diagram.seat ?? 0, move }]),
  );
  await loadMarks();
  /** @type {Study} */
  const study = new Study(sheet, tree, board);
  const ending = sheet.outcome && result(sheet.outcome, study.players);
  const unfinished = tree.played ? "No result is given." : "Move for either side.";
  setText(byId("settings"), ending ? `${ending.headline}. ${ending.detail}` : unfinished);
  bindControls(study);
  study.go(study.node);
}

/** @param {string} why */
function giveUp(why) {
  setText(byId("headline"), "This cannot be opened");
  setText(byId("detail"), why);
}

// The skip link changes the hash too.
addEventListener("hashchange", () => unpack(location.hash.slice(1)) && location.reload());
const sheet = findSheet();
if (sheet) await attempt(() => open(sheet), giveUp);
else giveUp("Its link is damaged or cut short.");
