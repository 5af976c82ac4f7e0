/** The chance of taking a territory, worked out exactly. */

import { language } from "turnhall/language.js";
import { range } from "turnhall/svg.js";

// Larger battles are scaled down to this many armies, to keep the slider smooth.
const LARGEST = 400;
const PERCENT = new Intl.NumberFormat(language, { style: "percent" });

/** @param {number} count @returns {number[][]} Every way that some dice can fall, highest first. */
function rolls(count) {
  if (count === 0) return [[]];
  return rolls(count - 1).flatMap((rest) => range(6).map((die) => [die, ...rest].sort().reverse()));
}

/** By the attacker's dice and the defender's: the chance of killing 0, 1 or 2. */
const KILLS = range(4).map((attack) =>
  range(3).map((defence) => {
    const [chances, defences] = [[0, 0, 0], rolls(defence)];
    for (const ours of rolls(attack)) {
      for (const theirs of defences) {
        chances[theirs.filter((die, pair) => ours[pair] > die).length] += 6 ** -(attack + defence);
      }
    }
    return chances;
  }),
);

/**
 * For an attack that goes on while more than `floor` armies remain, against the most dice.
 * @param {number} attackers Including the one that stays behind.
 * @param {number} defenders
 * @returns {number}
 */
export function chanceToWin(attackers, defenders, floor = 1) {
  const shrink = LARGEST / Math.max(attackers, defenders);
  if (shrink < 1) {
    const [a, d, f] = [attackers, defenders, floor].map((n) => Math.floor(n * shrink) || 1);
    return chanceToWin(a, d, f);
  }
  const wins = range(attackers + 1).map(() => new Float64Array(defenders + 1).fill(1, 0, 1));
  for (let a = floor + 1; a <= attackers; a++) {
    for (let d = 1; d <= defenders; d++) {
      const [attack, defence] = [Math.min(3, a - 1), Math.min(2, d)];
      const pairs = Math.min(attack, defence);
      for (let killed = 0; killed <= pairs; killed++) {
        wins[a][d] += KILLS[attack][defence][killed] * wins[a - pairs + killed][d - killed];
      }
    }
  }
  return wins[attackers][defenders];
}

/** Never 0% or 100%: dice promise nothing. @param {number} chance */
export function percent(chance) {
  return PERCENT.format(Math.min(0.99, Math.max(0.01, chance)));
}
