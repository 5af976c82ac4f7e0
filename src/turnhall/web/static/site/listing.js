/** A table, as a row of a list. */

/** @import {Listing} from "../client/types.js" */
/** @import {Game} from "./page.js" */
/** @import {Child} from "turnhall/svg.js" */
import { html } from "turnhall/svg.js";
import { isolated } from "./dom.js";
import { base, given, tablePath } from "./page.js";
import { named, settingsLine } from "./words.js";

const MOST_NAMED = 5;

/**
 * @param {Listing} table
 * @param {Child} aside
 * @param {string} [without] The id of a user who goes without saying.
 */
export function listingRow(table, aside, without) {
  /** @type {Game | undefined} */
  const game = given.games.find((/** @type {Game} */ { name }) => name === table.game);
  const names = named(table.players, game);
  const others = table.players.flatMap((player, seat) => {
    if (!player || player.user?.id === (without ?? "")) return [];
    const rating = player.rating == null ? "" : ` (${Math.round(player.rating)})`;
    return [isolated(names[seat].name + rating)];
  });
  const shown = others.slice(0, MOST_NAMED).flatMap((name, at) => [at ? ", " : " · ", name]);
  const more = others.length > MOST_NAMED && ` and ${others.length - MOST_NAMED} more`;
  return html(
    "li",
    {},
    html("img", { src: game?.icon ?? `${base}/static/game.svg`, alt: "", width: 36, height: 36 }),
    html(
      "a",
      { class: "what", href: tablePath(table.id), "data-key": table.id },
      html("b", {}, game?.title ?? table.game, shown, more),
      html("small", {}, settingsLine(table, game)),
    ),
    aside,
  );
}
