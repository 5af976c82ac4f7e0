/** Packs a whole study into a link, so that the server need store nothing. */

/** @import {Diagram, Entry, StudyData} from "./types.js" */
import { base, client, given } from "../page.js";

/** What follows it is compressed. A link from 0.1.0 has one line, as plain JSON. */
const PACKED = "~";

/** @param {string} game */
export const boardPath = (game) => `${base}/study/${encodeURIComponent(game)}`;

/** @param {string} id */
export const savedPath = (id) => `${base}/studies/${id}`;

/** Make a seed for a new study, so that a game of chance is dealt afresh. */
export const newSeed = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

/** @param {ArrayBuffer} bytes */
export const base64 = (bytes) =>
  btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text A study as JSON. */
export async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const packed = base64(await new Response(stream).arrayBuffer());
  return PACKED + packed.replaceAll("=", "").replaceAll("+", "-").replaceAll("/", "_");
}

/**
 * Read a study from a link, or null if the link is damaged. The server checks what is in it.
 * @param {string} hash
 * @returns {Promise<StudyData | null>}
 */
export async function unpack(hash) {
  const found = await read(hash).catch(() => null);
  if (!Number.isInteger(found?.seats)) return null;
  if (Array.isArray(found.nodes)) return found;
  return Array.isArray(found.log) ? fromLine(found) : null;
}

/** @param {string} hash */
async function read(hash) {
  const text = decodeURIComponent(hash).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(text.replace(PACKED, "")), (char) => char.charCodeAt(0));
  if (!text.startsWith(PACKED)) return JSON.parse(new TextDecoder().decode(bytes));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, next) {
      size += chunk.length;
      if (size > 2 * given.limits.bytes) throw new RangeError("The study is too large.");
      next.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(limit)).json();
}

/** @param {any} sheet @returns {Promise<StudyData>} */
async function fromLine({ log: short, ...header }) {
  /** @type {Entry[]} */
  const log = short.map((/** @type {any} */ item) =>
    Array.isArray(item) ? { kind: "move", seat: item[0], move: item[1] } : item,
  );
  /** @type {Diagram[]} */
  const path = await client.ask("positions", { ...header, game: given.game.name, log });
  const nodes = path.slice(1).map(({ length }, at) => {
    const undone = log.slice(path[at].length, length - 1);
    return { ...log[length - 1], undone: undone.length > 0 ? undone : undefined };
  });
  return { ...header, nodes: [{ kind: "note" }, ...nodes] };
}
