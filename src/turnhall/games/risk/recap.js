/** What the other players have done since the viewer's last turn. */

import { chip } from "turnhall/colours.js";
import { language, tr, trn } from "turnhall/language.js";
import { fill, html, keep, set } from "turnhall/svg.js";
import { button } from "./controls.js";
import { sideOf } from "./sides.js";
import { called, continents } from "./world.js";

/** @import {Live} from "turnhall/types.js" */
/** @import {State} from "./types.js" */
/** @typedef {State["events"]} Events */

const MOST_EVENTS = 1000;
const list = new Intl.ListFormat(language);

/**
 * A button with the headline, and the sheet that it opens.
 * @param {Live | undefined} live
 * @param {() => void} redraw
 */
export function recap(live, redraw) {
  /** @type {Events} */
  let known = [];
  /** @type {State | undefined} */
  let shown;

  const opener = button(null, () => open(Boolean(sheet.hidden)), {
    class: "risk-since",
    hidden: true,
  });
  const story = html("div");
  const heading = html("b");
  const close = button(tr("Close"), () => open(false), { class: "small" });
  const sheet = html(
    "section",
    { class: "risk-recap", tabindex: 0 },
    html("header", {}, heading, close),
    story,
  );
  sheet.onkeydown = ({ key }) => void (key === "Escape" && open(false));
  open(false);

  /** @param {boolean} isOpen */
  function open(isOpen) {
    if (!isOpen && sheet.contains(document.activeElement)) opener.focus();
    sheet.hidden = !isOpen;
    set(opener, { "aria-expanded": isOpen });
    if (isOpen) sheet.focus({ preventScroll: true });
  }

  async function catchUp() {
    const past = await live?.recentEvents();
    if (!past) return;
    const newest = past.at(-1)?.version ?? -1;
    known = [...past, ...known.filter(({ version = 0 }) => version > newest)];
    redraw();
  }

  /** Keep a state's events, and ask for any that it may have skipped. @param {State} state */
  function hear(state) {
    const { seat, ply, events, view } = state;
    const isGap = !events.length && ply > (shown?.ply ?? 0) + 1;
    const isOurTurn = view.turn.seat === seat && shown?.view.turn.seat !== seat;
    known = [...known, ...events].slice(-MOST_EVENTS);
    if (seat !== null && (seat !== shown?.seat || isGap || isOurTurn)) catchUp();
    shown = state;
  }

  return {
    opener,
    sheet,

    /** From whom a territory was last taken, if that is known. @param {number} territory */
    loserOf: (territory) =>
      /** @type {number | undefined} */ (
        known.findLast(({ event }) => event.conquered && event.target === territory)?.event.defender
      ),

    hear,

    /**
     * @param {State} state
     * @returns {Map<number, number>} Each territory that has changed hands, and who had it before.
     */
    show({ seat, view, players, frozen, outcome }) {
      const isAttacking = view.turn.seat === seat && !STARTS.includes(view.phase.type);
      const isWanted = seat !== null && !(frozen || outcome || isAttacking);
      const { events, isWhole, hasPlayed } = since(isWanted ? known : [], seat);
      const before = new Map();
      for (const { conquered, target, defender } of events.toReversed()) {
        if (conquered) before.set(target, defender);
      }
      opener.hidden = !events.length;
      if (seat === null || !events.length) {
        open(false);
        return before;
      }
      const lost = [...before.values()].filter((owner) => owner === seat).length;
      const title = hasPlayed ? tr("Since your last turn") : tr("Since the match began");
      fill(heading, title);
      set(sheet, { "aria-label": title });
      set(opener, { "data-lost": lost > 0 });
      fill(opener, html("small", {}, title), html("span", {}, headline(lost)));
      keep(story, JSON.stringify([seat, events.length, events.at(-1), players]), () => [
        !isWhole && html("p", {}, tr("Earlier moves are in the replay, once the match is over.")),
        ...[...new Set(events.map((event) => event.seat))].map((mover) => {
          const own = events.filter((event) => event.seat === mover);
          return chapter(mover, own, { seat, view, players });
        }),
      ]);
      return before;
    },
  };
}

const STARTS = ["trading", "rewarding", "reinforcing", "deploying"];

/** @param {number} lost */
function headline(lost) {
  if (!lost) return tr("You lost no territory");
  return trn("You lost {count} territory", "You lost {count} territories", lost);
}

/**
 * The others' events after this seat's last finished turn, whether none is missing, and whether
 * there has been such a turn.
 * @param {Events} known @param {number | null} seat
 */
function since(known, seat) {
  const all = known.map(({ event }) => event);
  const first = all.findIndex(({ type, round, seat }) => type === "began" && round === 1 && !seat);
  const turns = all.slice(Math.max(first, 0)).filter(({ type }) => type !== "claimed");
  if (!turns.some(({ type }) => type === "began")) return { events: [], isWhole: true };
  const end = turns.findLastIndex((event) => event.seat !== seat) + 1;
  const start = turns.slice(0, end).findLastIndex((event) => event.seat === seat) + 1;
  return {
    events: turns.slice(start, end),
    isWhole: start > 0 || first >= 0,
    hasPlayed: start > 0 || first < 0,
  };
}

/**
 * One player's turn in a few lines, with those that hurt the viewer marked.
 * @param {number} mover @param {any[]} events
 * @param {Pick<State, "seat" | "view" | "players">} state
 */
function chapter(mover, events, { seat, view, players }) {
  const of = (/** @type {string} */ type) => events.filter((event) => event.type === type);
  /** @param {string} text */
  const line = (text, isHurt = false) => html("li", { "data-hurt": isHurt }, text);
  const won = of("fought").filter(({ conquered }) => conquered);
  const isWon = (/** @type {number} */ land) => won.some(({ target }) => target === land);
  const held = of("fought").filter(({ defender, target }) => defender === seat && !isWon(target));
  const losers = [...new Set(won.map(({ defender }) => defender))];
  const placed = of("placed");
  const armies = placed.reduce((sum, event) => sum + event.armies, 0);
  const lines = [
    ...of("traded").map((event) =>
      line(trn("Traded cards for {count} army.", "Traded cards for {count} armies.", event.armies)),
    ),
    armies > 0 &&
      line(
        trn("Placed {count} army on {lands}.", "Placed {count} armies on {lands}.", armies, {
          lands: named(placed.map(({ territory }) => territory)),
        }),
      ),
    ...losers.map((loser) => {
      const lands = named(won.filter((it) => it.defender === loser).map((it) => it.target));
      if (loser === seat) return line(tr("Took {lands} from you.", { lands }), true);
      return line(tr("Took {lands} from {name}.", { lands, name: sideOf(players, loser).name }));
    }),
    held.length > 0 &&
      line(tr("Attacked you in {lands}, and you held.", { lands: named(held.map(targetOf)) })),
    ...continents
      .filter(({ members }) => members.some(isWon))
      .filter(({ members }) => members.every((land) => view.owners[land] === mover))
      .map(({ name }) => line(tr("Now holds all of {continent}.", { continent: name }))),
    ...of("eliminated").map(({ loser }) =>
      line(tr("Knocked out {name}.", { name: sideOf(players, loser).name })),
    ),
  ];
  const { name, colour } = sideOf(players, mover);
  return html("div", {}, html("p", {}, chip(colour), html("bdi", {}, name)), html("ul", {}, lines));
}

/** @param {{target: number}} battle */
const targetOf = ({ target }) => target;

/** @param {number[]} lands */
const named = (lands) => list.format([...new Set(lands)].map(called));
