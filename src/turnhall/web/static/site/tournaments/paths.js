/** @import {Pairing} from "./types.js" */
import { base, tablePath } from "../page.js";

/** @param {string} tournament */
export const tournamentPath = (tournament) => `${base}/tournaments/${tournament}`;

/** Its replay, or its table while it is being played. @param {Pairing} pairing */
export const pairingPath = ({ match, table }) => (match ? `${base}/m/${match}` : tablePath(table));
