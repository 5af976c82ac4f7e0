/** The board beside the chosen game: a match that is being played, or else its showreel. */

/** @import {LiveBoard} from "../live-boards.js" */
/** @import {Game} from "../page.js" */
import { trc } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId, repaint } from "../dom.js";
import { playerNames } from "../listing.js";
import { followBoards } from "../live-boards.js";
import { tablePath } from "../page.js";
import { playShowreel } from "../showreel.js";
import { SmallBoard } from "../small-board.js";
import { named } from "../words.js";

const CANDIDATES = 3;

let stop = () => {};

/** @param {Game} game */
export function showFeature(game) {
  const [picture, caption] = [byId("feature-board"), byId("feature-caption")];
  /** @type {string | null | undefined} The match on show. Null for the showreel. */
  let shown;
  /** @type {SmallBoard | undefined} */
  let board;
  let [drawn, stopReel] = ["", () => {}];

  function clear() {
    stopReel();
    board?.destroy();
    fill(picture, html("img", { class: "stand-in", src: game.icon, alt: "" }));
    fill(caption);
  }

  /** @param {LiveBoard[]} boards */
  function show(boards) {
    // A match by days may not move for hours.
    const lively = boards.filter(({ table, state }) => !table.clock?.days && state.ply > 0);
    const live = lively.find(({ state }) => state.match === shown) ?? lively.at(0);
    if (shown !== (live?.state.match ?? null)) {
      shown = live?.state.match ?? null;
      clear();
      board = live && new SmallBoard(game, live.table.options);
      if (board) fill(picture, board.element);
      else stopReel = playShowreel(game, picture, caption);
    }
    if (!live || live.tag === drawn) return;
    drawn = live.tag;
    board?.show(live.state, named(live.table.players, game));
    const tag = html("span", { class: "tag live" }, trc("match", "Live"));
    const link = { href: tablePath(live.table.id), "data-key": "live" };
    repaint(caption, html("a", link, tag, " ", playerNames(live.table.players, game)));
  }

  stop();
  clear();
  // The caption has the link, for the keyboard.
  picture.onclick = ({ target }) => target === picture && caption.querySelector("a")?.click();
  const stopFollowing = followBoards({ game: game.name, limit: CANDIDATES }, picture, show);
  stop = () => {
    stopFollowing();
    clear();
  };
}
