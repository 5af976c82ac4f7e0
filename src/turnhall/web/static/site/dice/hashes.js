/**
 * The two hashes behind a match's chance. No browser has BLAKE2b, and a page that is served over
 * plain HTTP, as on a home network, has no SHA-256 either.
 */

import { range } from "turnhall/svg.js";

const PRIMES = range(312).filter((n) => n > 1 && range(n).every((d) => d < 2 || n % d));
/** The order in which each of BLAKE2b's rounds takes a block's words (RFC 7693). */
const SIGMA = [
  "0123456789abcdef",
  "ea489fd61c02b753",
  "b8c052fdae367194",
  "7931dcbe265a40f8",
  "905724afe1bc683d",
  "2c6a0b834d75fe19",
  "c51fed4a0763928b",
  "db7ec13950f4862a",
  "6fe9b308c2d714a5",
  "a2847615fb9e3cd0",
].map((row) => [...row].map((digit) => Number.parseInt(digit, 16)));

/** The first 64 bits after the point of a prime's root. Both hashes take their constants so. */
function fraction(/** @type {number} */ prime, /** @type {bigint} */ degree) {
  const scaled = BigInt(prime) << (64n * degree);
  let root = 0n;
  for (let bit = 1n << 70n; bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return BigInt.asUintN(64, root);
}

const SQUARE_ROOTS = PRIMES.slice(0, 8).map((prime) => fraction(prime, 2n));
const CUBE_ROOTS = PRIMES.map((prime) => Number(fraction(prime, 3n) >> 32n));

/** @param {string} hex */
export const fromHex = (hex) =>
  Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** The SHA-256 of a seed, in hex (FIPS 180-4). @param {Uint8Array} seed Under 56 bytes. */
export function sha256(seed) {
  /** @param {number} word @param {number} by */
  const turn = (word, by) => (word >>> by) | (word << (32 - by));
  const block = new Uint8Array(64);
  block.set([...seed, 0x80]);
  const view = new DataView(block.buffer);
  view.setUint32(60, seed.length * 8);
  const words = range(16).map((at) => view.getInt32(4 * at));
  for (let at = 16; at < 64; at++) {
    const [x, y] = [words[at - 15], words[at - 2]];
    const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
    words.push((words[at - 16] + words[at - 7] + mixed) | 0);
  }
  const start = SQUARE_ROOTS.map((root) => Number(root >> 32n));
  const end = words.reduce(([a, b, c, d, e, f, g, h], word, at) => {
    const chosen = (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g));
    const first = h + chosen + CUBE_ROOTS[at] + word;
    const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }, start);
  return end.map((word, at) => ((word + start[at]) >>> 0).toString(16).padStart(8, "0")).join("");
}

/**
 * Make the function that gives the 64-byte BLAKE2b of a message of 1 to 128 bytes, under a key.
 * @param {Uint8Array} key
 * @returns {(message: Uint8Array) => number[]}
 */
export function keyedBlake2b(key) {
  const settings = 0x01010040n | (BigInt(key.length) << 8n);
  const keyed = compress(SQUARE_ROOTS.with(0, SQUARE_ROOTS[0] ^ settings), key, 128, false);
  return (message) =>
    compress(keyed, message, 128 + message.length, true).flatMap((word) =>
      range(8).map((byte) => Number(BigInt.asUintN(8, word >> BigInt(8 * byte)))),
    );
}

/**
 * @param {bigint[]} state
 * @param {Uint8Array} bytes One block.
 * @param {number} length Of all the blocks so far.
 * @param {boolean} isLast
 */
function compress(state, bytes, length, isLast) {
  const block = new Uint8Array(128);
  block.set(bytes);
  const words = range(16).map((at) => new DataView(block.buffer).getBigUint64(8 * at, true));
  // Its members wrap round at 64 bits.
  const v = BigUint64Array.from([...state, ...SQUARE_ROOTS]);
  v[12] ^= BigInt(length);
  if (isLast) v[14] = ~v[14];
  /** @param {bigint} word @param {bigint} by */
  const turn = (word, by) => (word >> by) | (word << (64n - by));
  for (const round of range(12)) {
    for (const mix of range(8)) {
      // The four columns, and then the four diagonals.
      const [a, b, c, d] = range(4).map((row) => 4 * row + ((mix + (mix < 4 ? 0 : row)) % 4));
      for (const half of [0, 1]) {
        v[a] += v[b] + words[SIGMA[round % 10][2 * mix + half]];
        v[d] = turn(v[d] ^ v[a], half ? 16n : 32n);
        v[c] += v[d];
        v[b] = turn(v[b] ^ v[c], half ? 63n : 24n);
      }
    }
  }
  return state.map((word, at) => word ^ v[at] ^ v[at + 8]);
}
