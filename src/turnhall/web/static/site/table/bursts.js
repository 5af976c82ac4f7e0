/** Lets a slow device skip the states that it has no time to draw. */

/** A drawing that takes less than this keeps up with any table. */
const QUICK_MS = 4;

/**
 * Gives a function that calls `draw` at once, and then rests for as long as that took. However
 * many calls come during a rest, `draw` is called once at its end.
 * @param {() => void} draw
 */
export function newestOnly(draw) {
  let [isResting, isOwed] = [false, false];

  function ask() {
    isOwed = isResting;
    if (isResting) return;
    const begun = performance.now();
    draw();
    const took = performance.now() - begun;
    // A hidden tab's timers are slow, and it must still call its player back.
    if (took < QUICK_MS || document.hidden) return;
    isResting = true;
    setTimeout(() => {
      isResting = false;
      if (isOwed) ask();
    }, took);
  }

  return ask;
}
