/** The list of players beside a board, live or replayed. */

/** @import {Outcome, Player} from "../client/types.js" */
/** @import {Child} from "turnhall/svg.js" */
/** @import {SeatName} from "turnhall/types.js" */
import { COLOURS } from "turnhall/colours.js";
import { tr, trc } from "turnhall/language.js";
import { emptyChip, seatTag } from "turnhall/seats.js";
import { html } from "turnhall/svg.js";
import { isolated } from "./dom.js";
import { disc } from "./marks.js";
import { base, given } from "./page.js";
import { colourName, figure, named, signed, standing } from "./words.js";

const NOTES = {
  bot: tr("bot"),
  left: trc("gone from the table", "left"),
  out: tr("out"),
  you: tr("you"),
  online: tr("online"),
  away: tr("away"),
};

/** @param {string} text */
export const unseen = (text) => html("span", { class: "sr-only" }, text);

/** @param {Player} player */
export function rating({ rating, provisional, rating_change: change }) {
  if (rating == null) return null;
  return html(
    "span",
    { class: "rating", title: provisional ? tr("Provisional rating") : tr("Rating") },
    `${Math.round(rating)}${provisional ? "?" : ""}`,
    change != null && html("b", { class: change < 0 ? "down" : "up" }, ` ${signed(change)}`),
  );
}

/**
 * @param {(Player | null)[]} players
 * @param {object} facts
 * @param {number[]} facts.active
 * @param {number[]} [facts.out]
 * @param {Outcome | null} facts.outcome
 * @param {SeatName[]} [facts.seat_names]
 * @param {(player: Player) => keyof typeof NOTES | null} [facts.note]
 * @param {(seat: number) => Child[]} [facts.aside] Such as a clock.
 */
export function seatRows(players, { active, out = [], outcome, seat_names, note, aside }) {
  const places = outcome?.places ?? [];
  const scores = places.length > 2 && outcome?.scores;
  const placed = places.length > 2 && places.some((place) => place !== 1);
  return named(players, given.game).map(({ name, colour }, seat) => {
    const player = players[seat];
    if (!player) {
      const who = html("span", { class: "who" }, html("span", {}, name));
      return html("li", { class: "seat free" }, emptyChip(), who);
    }
    const { user } = player;
    const remark = note?.(player);
    const moving = active.includes(seat);
    const look = moving ? "seat active" : out.includes(seat) && !outcome ? "seat out" : "seat";
    return html(
      "li",
      { class: look, style: { "--colour": COLOURS[colour].fill } },
      disc(colour, seat),
      html(
        "span",
        { class: "who" },
        user?.name === name
          ? html("a", { href: `${base}/u/${user.id}`, "data-key": seat }, isolated(name))
          : html("span", {}, name),
        unseen(["", colourName(colour), ...(moving ? [tr("to move")] : [])].join(", ")),
        html(
          "small",
          {},
          seatTag({ seat_names }, seat),
          user?.bot && html("span", { class: "tag" }, tr("Bot")),
          rating(player),
          placed &&
            html("b", { class: places[seat] === 1 && "up" }, standing(places, places[seat])),
          scores &&
            html("span", { class: "score" }, tr("Score {score}", { score: figure(scores[seat]) })),
          remark && html("span", { class: `note ${remark}` }, NOTES[remark]),
        ),
      ),
      aside?.(seat),
    );
  });
}
