/** The hashes of seeds, as this browser first saw them while their matches ran. */

import { recall, remember } from "../storage.js";

/** @typedef {{match: string, hash: string, ply: number}} Commitment */

const MOST_KEPT = 500;

/** @returns {Commitment[]} */
const kept = () => recall("seeds", []);

/** @param {string} match */
export const commitmentTo = (match) => kept().find((each) => each.match === match);

/** Keep a hash, unless one is kept for its match already. @param {Commitment} commitment */
export function noteCommitment(commitment) {
  if (commitmentTo(commitment.match)) return;
  remember("seeds", [commitment, ...kept()].slice(0, MOST_KEPT));
}
