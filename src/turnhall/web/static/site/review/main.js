/** The page of both Review and Study: a match, a saved study, or one that its link holds. */

/** @import {StudyData} from "./types.js" */
import { tr } from "turnhall/language.js";
import { mountBoard } from "../board.js";
import { byId, setText } from "../dom.js";
import { loadMarks } from "../marks.js";
import { attempt, given, insist } from "../page.js";
import { result } from "../words.js";
import { addressedNode, addressedStudy } from "./address.js";
import { bindControls } from "./controls.js";
import { newSeed } from "./links.js";
import { Study } from "./study.js";
import { Tree } from "./tree.js";

/** @type {StudyData | undefined} */
const stored = given.saved?.study ?? given.study;

/** @returns {Promise<StudyData | null>} Null if the link is damaged. */
async function find() {
  const linked = await addressedStudy();
  if (linked === null) return null;
  if (linked && given.record)
    return isOfMatch(linked) ? { ...given.study, nodes: linked.nodes } : null;
  const seats = given.game.seat_counts.find((/** @type {number} */ count) => count > 1) ?? 1;
  const blank = { options: {}, seats, seed: newSeed(), nodes: [{ kind: "note" }] };
  return whole(linked ?? stored ?? blank);
}

/** @param {Omit<StudyData, "game">} data @returns {StudyData} */
function whole(data) {
  return { ...data, game: given.game.name, options: { ...given.options, ...data.options } };
}

/** A link may add lines to a match, but not change its moves. @param {StudyData} linked */
function isOfMatch({ nodes }) {
  /** @param {import("./types.js").NodeData} node */
  const key = (node) => JSON.stringify({ ...node, comment: undefined });
  return stored?.nodes.every((node, at) => key(node) === key(nodes[at]));
}

async function open() {
  const data = await insist(find);
  if (!data) return giveUp(tr("Its link is damaged or cut short."));
  const tree = await insist(() => Tree.of(data, given.study?.nodes.length ?? 0));
  const node = addressedNode(tree);
  await insist(() => tree.load(node));
  const board = await mountBoard(given.game, data.options, (move) =>
    study.follow(study.node, [{ seat: study.node.diagram.seat ?? 0, move }]),
  );
  await loadMarks();
  /** @type {Study} */
  const study = new Study(tree, node, board, storedText(tree, data));
  const ending = data.outcome && result(data.outcome, study.players);
  const unfinished = tree.played ? tr("No result is given.") : tr("Move for either side.");
  setText(byId("settings"), ending ? tr("{headline}. {detail}", ending) : unfinished);
  bindControls(study);
  study.go(node);
}

/**
 * What the page opens with no hash, as its tree would write it.
 * @param {Tree} tree
 * @param {StudyData} opened
 */
function storedText(tree, opened) {
  if (!stored) return null;
  return (opened.nodes === stored.nodes ? tree : new Tree(whole(stored), [], 0)).text();
}

/** @param {string} why */
function giveUp(why) {
  setText(byId("headline"), tr("This cannot be opened"));
  setText(byId("detail"), why);
  addEventListener("hashchange", () => location.reload());
}

await attempt(open, giveUp);
