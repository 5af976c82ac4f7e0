/** A card for each racer: their tiles that are home, their slides, and their place. */

import { chip, colourOf, nameOf } from "turnhall/colours.js";
import { tr, trc, trn } from "turnhall/language.js";
import { fill, html, keep, range, reducedMotion, set } from "turnhall/svg.js";
import { written } from "./stopwatch.js";

/** @import {State} from "turnhall/types.js" */
/** @import {Event, View} from "./board.js" */

export const PLACES = [
  trc("place", "1st"),
  trc("place", "2nd"),
  trc("place", "3rd"),
  trc("place", "4th"),
  trc("place", "5th"),
  trc("place", "6th"),
];

/** @param {number} size @param {(seat: number) => void} watch */
export function racers(size, watch) {
  const element = html("div", {
    class: "fifteen-racers",
    role: "group",
    "aria-label": tr("Racers"),
  });
  /** @type {ReturnType<typeof card>[]} */
  const cards = [];

  /** @param {State<View, number, Event>} state @param {number} watched @param {Map<number, number>} finishes */
  function draw({ view, players, events }, watched, finishes) {
    set(element, { "data-crowded": view.puzzles.length > 3 });
    for (const [seat, { tiles, home, slides }] of view.puzzles.entries()) {
      cards[seat] ??= card(size, () => watch(seat));
      const { button, cells, name, score, count } = cards[seat];
      if (!button.isConnected) element.append(button);
      const place = PLACES[view.finished.indexOf(seat)];
      const isOut = view.out.includes(seat);
      const standing =
        place ?? (isOut ? trc("of a race", "Out") : `${home.length}/${size * size - 1}`);
      const colour = colourOf(players, seat);

      for (const [cell, drawn] of cells.entries())
        set(drawn, { "data-home": home.includes(cell + 1) });
      keep(name, nameOf(players, seat), () => [chip(colour), html("span", {}, players[seat].name)]);
      const unit = !place && !isOut && html("span", { class: "sr-only" }, " ", tr("tiles home"));
      const seconds = place ? finishes.get(seat) : undefined;
      fill(score, standing, unit);
      count.textContent =
        seconds === undefined ? trn("{count} slide", "{count} slides", slides) : written(seconds);
      set(button, {
        style: { "--colour": colour.fill },
        "data-out": isOut,
        "aria-pressed": seat === watched,
        "aria-disabled": tiles === null,
        tabindex: tiles === null ? -1 : 0,
      });
      if (events.some(({ event }) => event.seat === seat) && !reducedMotion()) {
        button.animate({ scale: [1, 1.07, 1] }, 350);
      }
    }
  }

  return { element, draw };
}

/** @param {number} size @param {() => void} onclick */
function card(size, onclick) {
  const cells = range(size * size).map(() => html("i"));
  const [name, score, count] = ["name", "score", "count"].map((part) =>
    html("span", { class: `fifteen-${part}` }),
  );
  const map = html("span", { class: "fifteen-map" }, cells);
  const button = html("button", { class: "fifteen-racer", onclick }, name, map, score, count);
  return { button, cells, name, score, count };
}
