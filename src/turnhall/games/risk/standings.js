/** Who holds what: the strips above and below the map. */

import { chip } from "turnhall/colours.js";
import { tr, trn } from "turnhall/language.js";
import { html, svg } from "turnhall/svg.js";
import { armies, sideOf } from "./sides.js";
import { continents } from "./world.js";

/** @import {State} from "./types.js" */

const ICONS = {
  land: "M2 1h1.3v1H11L9 4.8l2 2.7H3.3V11H2z",
  army: "M6 .8a2.4 2.4 0 1 1 0 4.8A2.4 2.4 0 0 1 6 .8zM1.5 11c0-6.2 9-6.2 9 0z",
  income: "M5 1.5h2V5h3.5v2H7v3.5H5V7H1.5V5H5z",
  card: "M3.5 1h5a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1h-5a1 1 0 0 1-1-1V2a1 1 0 0 1 1-1z",
};

/** @param {State} state */
export function drawPlayers({ view, players, outcome }) {
  return players.map((_, seat) => {
    const { name, colour } = sideOf(players, seat);
    const held = view.armies.filter((_, territory) => view.owners[territory] === seat);
    const force = held.reduce((sum, count) => sum + count, 0);
    const [income, cards] = [view.incomes[seat], view.cards[seat]];
    const figures = [
      figure("land", held.length, trn("{count} territory", "{count} territories", held.length)),
      figure("army", force, armies(force)),
      figure("income", income, trn("{count} new army a turn", "{count} new armies a turn", income)),
      figure("card", cards, trn("{count} card", "{count} cards", cards)),
    ];
    return html(
      "li",
      { "aria-current": !outcome && seat === view.turn.seat, style: { "--owner": colour.fill } },
      html("span", { class: "risk-player" }, chip(colour), html("bdi", {}, name)),
      html(
        "span",
        { class: "risk-figures" },
        view.out.includes(seat) ? tr("Knocked out") : figures,
      ),
    );
  });
}

/** @param {keyof typeof ICONS} kind @param {number} value @param {string} title */
function figure(kind, value, title) {
  const icon = svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d: ICONS[kind] }));
  return html(
    "span",
    { class: `risk-${kind}-figure`, role: "img", title, "aria-label": title },
    icon,
    value,
  );
}

/** @param {State} state @param {(territories: number[]) => void} spotlight */
export function drawContinents({ view, players }, spotlight) {
  return continents.map(({ name, bonus, colour, members }) => {
    const [owner, ...others] = new Set(members.map((territory) => view.owners[territory]));
    const side = owner === null || others.length ? null : sideOf(players, owner);
    const title = side
      ? trn(
          "{continent} gives {name} {count} army a turn",
          "{continent} gives {name} {count} armies a turn",
          bonus,
          { continent: name, name: side.name },
        )
      : trn(
          "Hold all of {continent} for {count} more army a turn",
          "Hold all of {continent} for {count} more armies a turn",
          bonus,
          { continent: name },
        );
    const [on, off] = [() => spotlight(members), () => spotlight([])];
    return html(
      "button",
      {
        type: "button",
        title,
        style: { "--continent": colour },
        onpointerenter: on,
        // A finger leaves as it lifts, and the light should stay until it taps elsewhere.
        onpointerleave: ({ pointerType }) => pointerType === "mouse" && off(),
        onfocus: on,
        onblur: off,
      },
      name,
      html("b", {}, ` +${bonus}`),
      side && chip(side.colour),
      side && html("span", { class: "sr-only" }, " ", tr("held by {name}", { name: side.name })),
    );
  });
}
