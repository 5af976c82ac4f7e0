/** The page of matches to watch. While there are none, it plays some games' showreels. */

/** @import {Game} from "./page.js" */
import { byId } from "./dom.js";
import { followBoards, liveList } from "./live-boards.js";
import { given } from "./page.js";
import { showreelCard } from "./showreel.js";

const MOST_REELS = 4;

const show = liveList(byId("live"));

function addReels() {
  /** @type {Game[]} */
  const games = given.games;
  const wanted = games.filter(({ name }) => name === (given.query.game ?? name));
  byId("reels").append(...wanted.slice(0, MOST_REELS).map(showreelCard));
}

followBoards(
  given.query,
  byId("main"),
  (boards) => {
    show(boards);
    byId("live-empty").hidden = boards.length > 0;
    if (boards.length === 0 && !byId("reels").hasChildNodes()) addReels();
  },
  given.page.items,
);
