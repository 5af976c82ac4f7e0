/** Works out from the seed the deal, the starting armies, every throw and every card. */

/** @import {Audit, Referee} from "turnhall/types.js" */
import { range } from "turnhall/svg.js";

const SYMBOLS = ["infantry", "cavalry", "artillery"];
const CLASSIC_TERRITORIES = 42;
/** @type {Record<number, number>} */
const CLASSIC_ARMIES = { 2: 40, 3: 35, 4: 30, 5: 25, 6: 20 };

/** @param {{symbol: string, territory?: number | null}} card */
const nameOf = ({ symbol, territory }) => `${symbol} ${territory ?? null}`;

/** @type {Audit} */
export function* audit(steps, match) {
  // Setting up shuffles the cards first.
  const deck = newDeck(steps[0].view.owners.length);
  steps[0].ref.shuffle(deck);
  yield* auditOpening(steps, match);

  /** @type {string[][]} */
  const hands = range(match.seats).map(() => []);
  /** @type {string[]} */
  const discards = [];
  for (const { ply, view, events, ref } of steps) {
    for (const event of events) {
      const hand = hands[event.seat];
      if (event.type === "fought") {
        for (const shown of event.throws) yield { ply, shown, due: rolledLike(shown, ref) };
      } else if (event.type === "traded") {
        for (const shown of event.cards.map(nameOf)) {
          discards.push(shown);
          yield { ply, shown, due: hand.splice(hand.indexOf(shown), 1)[0] };
        }
      } else if (event.type === "eliminated") {
        hand.push(...hands[event.loser].splice(0));
      } else if (event.type === "drew") {
        if (deck.length === 0) {
          deck.push(...discards.splice(0));
          ref.shuffle(deck);
        }
        hand.push(...deck.splice(-1));
        if (event.seat === match.seat) yield { ply, shown: view.hand.map(nameOf), due: [...hand] };
      }
    }
  }
}

/** @type {Audit} */
function* auditOpening(steps, { options, seats }) {
  const [{ view, ref }] = steps;
  const [size, sides] = [view.owners.length, Math.max(seats, 3)];
  const pack = range(size);
  ref.shuffle(pack);
  const owners = range(size).map((territory) => {
    const owner = sides - 1 - (pack.indexOf(territory) % sides);
    return options.territories !== "claim" || owner === seats ? owner : null;
  });
  yield { ply: 0, shown: view.owners, due: owners };

  const shared = steps.find((step) => !step.view.owners.includes(null));
  if (!shared || options.armies === "by hand") return;
  const armies = range(size).map(() => 1);
  const each = Math.ceil((CLASSIC_ARMIES[seats] * size) / CLASSIC_TERRITORIES);
  for (const owner of range(sides)) {
    const lands = range(size).filter((territory) => shared.view.owners[territory] === owner);
    for (let placed = lands.length; placed < each; placed++) armies[shared.ref.choice(lands)]++;
  }
  yield { ply: shared.ply, shown: shared.view.armies, due: armies };
}

/** As many dice for each side as were shown, highest first. @param {number[][]} shown @param {Referee} ref */
function rolledLike(shown, ref) {
  return shown.map(({ length }) => ref.roll(length).sort((a, b) => b - a));
}

/** @param {number} territories */
function newDeck(territories) {
  const size = Math.max(territories, CLASSIC_TERRITORIES);
  const cards = range(size).map((at) => ({ symbol: SYMBOLS[at % 3], territory: at % territories }));
  const wild = range(Math.floor((2 * size) / CLASSIC_TERRITORIES)).map(() => ({ symbol: "wild" }));
  return [...cards, ...wild].map(nameOf);
}
