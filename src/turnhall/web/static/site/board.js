/** @import {Game} from "../client/types.js" */
import { stage } from "turnhall/stage.js";
import { set } from "turnhall/svg.js";
import { byId } from "./dom.js";
import { base, client } from "./page.js";

let current = "";

/** From now on, take the game's files from this folder within its own. @param {string} folder */
export function useEdition(folder) {
  current = folder;
}

/** The address of a game's own files. @param {Game} game */
export const boardFolder = (game, edition = current) =>
  `${base}/boards/${encodeURIComponent(game.name)}/${edition}`;

/**
 * Put a game's board in the page's #board, and give the page the board's shape.
 * @param {Game} game
 * @param {unknown} options
 * @param {import("turnhall/types.js").Play} play
 * @param {string | null} [match]
 * @param {import("turnhall/types.js").Live} [live]
 */
export async function mountBoard(game, options, play, match, live) {
  const board = await stage(byId("board"), {
    game: game.name,
    base: boardFolder(game),
    hasBoard: game.has_board,
    options,
    play,
    live,
    times: match ? () => client.ask("times", { match }).catch(() => null) : undefined,
    noTimers: true,
  });
  const { aspect, narrowAspect, shortAspect } = board;
  const style = { "--wide": aspect, "--narrow": narrowAspect, "--short": shortAspect };
  set(byId("match"), { style });
  return board;
}
