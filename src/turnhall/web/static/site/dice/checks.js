/** Checks a finished match's chance. It takes facts from the server, and no verdict. */

/** @import {Audit} from "turnhall/types.js" */
/** @import {Entry, Frame} from "../frames.js" */
import { tr, trn } from "turnhall/language.js";
import { boardFolder } from "../board.js";
import { standing } from "../frames.js";
import { client, given, insist } from "../page.js";
import { commitmentTo } from "./commitments.js";
import { fromHex, sha256 } from "./hashes.js";
import { refereesOf } from "./referee.js";

/** @typedef {{verdict: "passed" | "failed" | "unchecked", text: string, ply?: number}} Check */

const { game, record, seat, audit } = given;

/** @param {string} text @returns {Check} */
const passed = (text) => ({ verdict: "passed", text });
/** @param {string} text @param {number} [ply] @returns {Check} */
const failed = (text, ply) => ({ verdict: "failed", text, ply });
/** @param {string} text @returns {Check} */
const unchecked = (text) => ({ verdict: "unchecked", text });

/**
 * @param {Frame[]} frames Those that the page shows.
 * @returns {Promise<Check[]>}
 */
export async function runChecks(frames) {
  if (!record.seed) {
    const closed = tr("This game keeps its seeds secret, so its chance cannot be checked.");
    return [checkCommitment(record.seed_hash), unchecked(closed)];
  }
  const seed = fromHex(record.seed);
  const hash = sha256(seed);
  return [
    hash === record.seed_hash
      ? passed(tr("The seed has the hash that is on record."))
      : failed(tr("The seed does not have the hash that is on record.")),
    checkCommitment(hash),
    ...(await checkDraws(seed, frames)),
  ];
}

/** @param {string} hash */
function checkCommitment(hash) {
  const noted = commitmentTo(record.id);
  if (!noted) {
    return unchecked(
      tr(
        "This browser has no note of the hash from during the match, so it cannot tell when the seed was chosen.",
      ),
    );
  }
  if (noted.hash !== hash) return failed(tr("This browser saw another hash during the match."));
  if (noted.ply === 0) return passed(tr("This browser saw that hash before the first move."));
  const text = tr("This browser saw that hash from step {step} on, but not before.", {
    step: noted.ply,
  });
  return unchecked(text);
}

/**
 * Compare what the replay shows with what the seed gives. The game's audit.js says where to look.
 * @param {Uint8Array} seed
 * @param {Frame[]} frames
 */
async function checkDraws(seed, frames) {
  if (!audit || frames.length === 0) {
    return [
      unchecked(
        tr(
          "The rolls and shuffles were not compared with the seed, because this page cannot tell where this game shows them.",
        ),
      ),
    ];
  }
  /** @type {{log: Entry[]}} */
  const { log } = await insist(() => client.ask("record", { match: record.id }));
  const entries = [0, ...standing(log).map(({ number }) => number)];
  if (entries.length !== frames.length) {
    return [failed(tr("The replay and the record do not have the same steps."))];
  }
  const isCurrent = frames.every(({ revision }) => revision === audit.revision);
  const changed = unchecked(
    tr(
      "The rolls and shuffles were not compared with the seed, because the rules have changed since this match.",
    ),
  );
  const refereeOf = refereesOf(seed);
  let count = 0;
  try {
    /** @type {{audit: Audit, isPartial?: boolean}} */
    const own = await import(`${boardFolder(game)}audit.js`);
    const steps = frames.map(({ ply, view, events }) => ({
      ply,
      view,
      events: events.map(({ event }) => event),
      ref: refereeOf(entries[ply]),
    }));
    const { options, seats } = record;
    for (const { ply, shown, due } of own.audit(steps, { options, seats, seat })) {
      count++;
      if (JSON.stringify(shown) === JSON.stringify(due)) continue;
      const text = tr("What is shown at step {step} is not what the seed gives.", { step: ply });
      return [isCurrent ? failed(text, ply) : changed];
    }
    const same = trn(
      "{count} roll or deal shown here was worked out from the seed, and matches.",
      "{count} rolls and deals shown here were worked out from the seed, and all match.",
      count,
    );
    const none = tr("This replay shows no roll or deal to compare with the seed.");
    const rest = tr("This game also uses chance in ways that this page does not check.");
    return [
      count > 0 ? passed(same) : unchecked(none),
      ...(own.isPartial ? [unchecked(rest)] : []),
    ];
  } catch (fault) {
    if (!isCurrent) return [changed];
    console.error(`The audit of ${game.name} failed:`, fault);
    return [
      unchecked(
        tr(
          "The rolls and shuffles could not be compared with the seed, because the check broke down.",
        ),
      ),
    ];
  }
}
