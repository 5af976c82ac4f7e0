/** The chance of `rules/referee.py`, bit for bit, so that a browser can work it out for itself. */

/** @import {Referee} from "turnhall/types.js" */
import { range } from "turnhall/svg.js";
import { keyedBlake2b } from "./hashes.js";

/**
 * Make the function that gives the referee of one entry of the log.
 * @param {Uint8Array} seed
 * @returns {(entry: number) => Referee}
 */
export function refereesOf(seed) {
  const hash = keyedBlake2b(seed);
  return (entry) => {
    /** @type {number[]} */
    const unused = [];
    let blocks = 0;

    /** @param {number} size */
    function take(size) {
      while (unused.length < size) {
        const where = new DataView(new ArrayBuffer(16));
        where.setBigUint64(0, BigInt(entry));
        where.setBigUint64(8, BigInt(blocks++));
        unused.push(...hash(new Uint8Array(where.buffer)));
      }
      return unused.splice(0, size).reduce((number, byte) => (number << 8n) | BigInt(byte), 0n);
    }

    /** @param {number} n */
    function below(n) {
      if (!(n >= 1)) throw new RangeError(`below(n) needs n to be at least 1, not ${n}`);
      const bits = n > 1 ? (n - 1).toString(2).length : 0;
      const size = Math.ceil(bits / 8);
      for (;;) {
        const number = Number(take(size) >> BigInt(8 * size - bits));
        if (number < n) return number;
      }
    }

    return {
      below,
      roll: (count, sides = 6) => range(count).map(() => below(sides) + 1),
      choice: (items) => items[below(items.length)],
      shuffle(items) {
        for (let last = items.length - 1; last > 0; last--) {
          const other = below(last + 1);
          [items[last], items[other]] = [items[other], items[last]];
        }
      },
    };
  };
}
