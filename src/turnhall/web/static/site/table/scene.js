/** @import {State, Table} from "../../client/types.js" */
/** @import {Game} from "../page.js" */
import { named } from "../words.js";

/**
 * A table and a state that agree, with what every part of the page works out from them.
 * @typedef {ReturnType<typeof sceneOf>} Scene
 * @typedef {(type: string, fields?: object) => Promise<boolean>} Command
 */

/**
 * Whether the two show the same moment. They come separately, and a rematch or a newcomer changes
 * who sits where.
 * @param {Table} table
 * @param {State} state
 */
export function agree(table, state) {
  if (table.match !== state.match) return false;
  if (table.fewest_players == null || state.status !== "playing" || table.parked) return true;
  return table.players.every((player, seat) => !player === Boolean(state.empty?.includes(seat)));
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {State} state
 */
export function sceneOf(game, table, state) {
  const { yours } = table;
  const seated = table.players.filter((player) => player !== null);
  const parked = Boolean(table.parked) && !state.outcome;
  const playing = state.status === "playing" && !parked;
  const oneScreen = yours.length > 1;
  const awaited = state.active.filter((seat) => !state.excused?.includes(seat));
  return {
    game,
    table,
    state,
    playing,
    /** Whether a match, or the room before it, waits for its rules to come back. */
    parked,
    oneScreen,
    /** Whether players come and go while a match runs. */
    dropIn: table.fewest_players != null,
    /** Whether a seat is free, or will be for the next match. */
    hasRoom: Boolean(table.most_seats) || table.players.some((player) => !player || player.left),
    isCreator: yours.some((seat) => table.players[seat]?.user?.id === table.creator),
    players: named(table.players, game),
    /** Before a match, when there is a room and no board. */
    gathering: state.status === "waiting" || state.status === "choosing",
    mine: seated.filter(({ seat }) => yours.includes(seat)),
    /** Whether the viewer still has a part in the match. */
    inPlay: yours.some((seat) => !state.out.includes(seat)),
    /** The other people, leaving out bots. */
    rivals: seated.filter(({ seat, user }) => user && !yours.includes(seat)),
    /** The seat to call "you", if there is just one. */
    me: oneScreen ? null : (yours[0] ?? null),
    /**
     * Whether the table offers this. It does not if a seat's client lacks it, or if it needs
     * missing rules.
     * @param {string} what
     */
    offers: (what) => (table.parked ? what === "chat" : true) && !table.without?.includes(what),
    /** The seats that the match waits for. */
    awaited,
    myTurn: playing && awaited.some((seat) => yours.includes(seat) && !state.out.includes(seat)),
  };
}
