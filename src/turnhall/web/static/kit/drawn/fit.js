/** Makes the pieces as large as the room allows. Every size in the style sheets is in `--unit`. */

/** In pixels. A drawing that does not fit at the least scrolls. */
const LEAST = 9;
const MOST_REM = 2.5;
const PRECISION = 0.25;

/**
 * Make a function that fits the drawing to its frame. Until the frame changes size, pieces only get
 * smaller, so that nothing jumps about as controls come and go.
 * @param {HTMLElement} frame
 * @param {HTMLElement} table The drawing, which alone takes up room in the frame.
 */
export function fitter(frame, table) {
  let [unit, height] = [most(), 0];
  /** The frame's size at the last fit. */
  let room = "";
  const roomNow = () => `${frame.offsetWidth} ${frame.offsetHeight}`;

  /** @param {number} size */
  function fitsAt(size) {
    frame.style.setProperty("--unit", `${size}px`);
    return table.offsetHeight <= frame.clientHeight && table.scrollWidth <= table.clientWidth;
  }

  function fit() {
    if (!frame.clientHeight) return;
    const { scrollTop } = frame;
    table.style.minHeight = "";
    if (!fitsAt(unit)) {
      let low = LEAST;
      while (unit - low > PRECISION) {
        const middle = (low + unit) / 2;
        if (fitsAt(middle)) low = middle;
        else unit = middle;
      }
      unit = low;
      fitsAt(unit);
    }
    height = Math.min(Math.max(height, table.offsetHeight), frame.clientHeight);
    table.style.minHeight = `${height}px`;
    frame.scrollTop = scrollTop;
    room = roomNow();
  }

  /** Fit it afresh, so that pieces may grow again. */
  function refit() {
    // Each size that is tried restyles every piece, so one trial first tells whether they can grow.
    const { scrollTop } = frame;
    table.style.minHeight = "";
    if (room !== roomNow() || unit >= most() || fitsAt(unit + PRECISION)) unit = most();
    height = 0;
    fit();
    frame.scrollTop = scrollTop;
  }

  const resizes = new ResizeObserver(refit);
  resizes.observe(frame, { box: "border-box" });
  return { fit, refit, stop: () => resizes.disconnect() };
}

function most() {
  return MOST_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}
