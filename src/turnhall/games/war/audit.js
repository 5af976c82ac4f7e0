/** Works out from the seed which card each turn must show. */

/** @import {Audit} from "turnhall/types.js" */

const DECK = [..."CDHS"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => rank + suit));

/** @type {Audit} */
export function* audit(steps) {
  const deck = [...DECK];
  steps[0].ref.shuffle(deck);
  const piles = [0, 1].map((seat) => deck.filter((_, place) => place % 2 === seat));
  /** @type {string[][]} */
  let middle = [[], []];
  for (const { ply, events, ref } of steps) {
    for (const { type, seat, card, face_down: faceDown } of events) {
      if (type === "turned") {
        middle[seat].push(...piles[seat].splice(0, faceDown + 1));
        yield { ply, shown: card, due: middle[seat].at(-1) };
      } else if (type === "took") {
        const won = middle.flat();
        ref.shuffle(won);
        piles[seat].push(...won);
        middle = [[], []];
      }
    }
  }
}
