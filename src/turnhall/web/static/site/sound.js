/** A few short sounds, made on the spot. */

import { recall, remember } from "./storage.js";

/** Each note is a pitch in hertz, then a start and a length in seconds, then a loudness. */
const SOUNDS = {
  move: [[330, 0, 0.07, 0.16]],
  turn: [
    [587, 0, 0.14, 0.14],
    [880, 0.09, 0.24, 0.12],
  ],
  call: [
    [523, 0, 0.16, 0.14],
    [659, 0.1, 0.16, 0.14],
    [784, 0.2, 0.35, 0.14],
  ],
  low: [
    [988, 0, 0.08, 0.14],
    [988, 0.14, 0.08, 0.14],
  ],
  won: [
    [523, 0, 0.14, 0.13],
    [659, 0.11, 0.14, 0.13],
    [784, 0.22, 0.14, 0.13],
    [1047, 0.36, 0.7, 0.12],
    [659, 0.36, 0.7, 0.07],
  ],
  lost: [
    [392, 0, 0.3, 0.13],
    [311, 0.22, 0.3, 0.13],
    [262, 0.44, 0.7, 0.13],
  ],
  end: [
    [523, 0, 0.25, 0.14],
    [392, 0.15, 0.5, 0.14],
  ],
};

/** @type {AudioContext | null} */
let audio = null;

export const isMuted = () => recall("muted", false);

/** @param {boolean} muted */
export const setMuted = (muted) => remember("muted", muted);

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (isMuted() || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  if (audio.state === "suspended") audio.resume();
  for (const [frequency, delay, length, loudness] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(loudness, start + 0.006);
    volume.gain.exponentialRampToValueAtTime(0.001, start + length);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + length);
  }
}

// Safari allows sound only from a context that was started during a tap.
addEventListener(
  "click",
  () => {
    if (isMuted()) return;
    audio ??= new AudioContext();
    audio.resume();
  },
  { once: true },
);
