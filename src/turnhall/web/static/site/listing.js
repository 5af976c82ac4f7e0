/** A table, as a row of a list. */

/** @import {Listing} from "../client/types.js" */
/** @import {Game} from "./page.js" */
/** @import {Child} from "turnhall/svg.js" */
import { trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { isolated } from "./dom.js";
import { base, given, tablePath } from "./page.js";
import { named, settingsLine } from "./words.js";

const MOST_NAMED = 5;

/**
 * The game with this name, if it can be played here.
 * @param {string} name
 * @returns {Game | undefined}
 */
export const gameNamed = (name) =>
  given.games.find((/** @type {Game} */ game) => game.name === name);

/**
 * @param {Listing} table
 * @param {Child} aside
 * @param {string} [without] The id of a user who goes without saying.
 */
export function listingRow(table, aside, without) {
  const src = gameNamed(table.game)?.icon ?? `${base}/static/game.svg`;
  const picture = html("img", { src, alt: "", width: 36, height: 36 });
  return html("li", {}, picture, listingLink(table, without), aside);
}

/**
 * A link to a table, which says who plays what there.
 * @param {Listing} table
 * @param {string} [without]
 */
export function listingLink(table, without) {
  const game = gameNamed(table.game);
  const others = playerNames(table.players, game, without);
  return html(
    "a",
    { class: "what", href: tablePath(table.id), "data-key": table.id },
    html("b", {}, game?.title ?? table.game, others.length > 0 && " · ", others),
    html("small", {}, settingsLine(table, game)),
  );
}

/**
 * The first few players, with their ratings and with commas between.
 * @param {Listing["players"]} players
 * @param {Game | undefined} game
 * @param {string} [without]
 * @returns {Child[]}
 */
export function playerNames(players, game, without) {
  const names = named(players, game);
  const others = players.flatMap((player, seat) => {
    if (!player || player.user?.id === (without ?? "")) return [];
    const doubt = player.provisional ? "?" : "";
    const rating = player.rating == null ? "" : ` (${Math.round(player.rating)}${doubt})`;
    return [isolated(names[seat].name + rating)];
  });
  const more = others.length - MOST_NAMED;
  const rest = more > 0 ? [trn("{count} other", "{count} others", more)] : [];
  return [...others.slice(0, MOST_NAMED), ...rest].flatMap((name, at) =>
    at ? [", ", name] : [name],
  );
}
