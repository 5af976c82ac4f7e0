/** Pans and zooms a board: by drag, wheel, pinch, keys or call. */

import { listenForGestures } from "./gestures.js";
import { tr } from "./language.js";
import { html, reducedMotion } from "./svg.js";

/** @typedef {[number, number]} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number, scale: number}} Aim The centre, and the pixels to a unit. */
/** @typedef {ReturnType<typeof camera>} Camera */

/** In pixels: what is brought into sight is this far from the edge, and a key pans this far. */
const [MARGIN, STRIDE] = [36, 80];
const [GLIDE_MS, BUSY_MS] = [320, 4000];
const ZOOM = 1.6;

/** @type {Record<string, Point>} */
export const HEADINGS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Let the player pan and zoom what is in `element`. An `<svg>` has its `viewBox` set. For anything
 * else, place the contents in `moved`.
 * @param {HTMLElement | SVGSVGElement} element
 * @param {object} settings A scale is the pixels to one of the board's units.
 * @param {Box} settings.bounds All that there is to see.
 * @param {number} [settings.closest] The largest scale. By default, four times that of the whole.
 * @param {number} [settings.start] The least scale to start at. By default it starts on the whole.
 * @param {boolean} [settings.loose] True if the board has no edges to stop at.
 * @param {(sight: Box & {scale: number}) => void} [settings.moved] Told what is now in sight.
 */
export function camera(element, { bounds, closest, start = 0, loose = false, moved }) {
  /** @type {Aim} */
  let at = { x: 0, y: 0, scale: 0 };
  /** Where it is, or is gliding to. */
  let goal = at;
  /** Until the player looks elsewhere, it keeps the whole board in sight. */
  let isFitted = true;
  /** @type {{goal: Aim, isFitted: boolean} | undefined} The view before `closeIn`. */
  let left;
  /** @type {(() => void)[]} What was asked for before the element had a size. */
  const awaited = [];
  let size = { width: 0, height: 0 };
  let [frame, touchedAt] = [0, Number.NEGATIVE_INFINITY];

  const fitScale = () => Math.min(size.width / bounds.width, size.height / bounds.height);
  const whole = () => ({
    x: bounds.x + bounds.width / 2,
    y: bounds.y + bounds.height / 2,
    scale: fitScale(),
  });

  /** A scale that is already past a limit, since the bounds have changed, may stay there. */
  function limited(/** @type {number} */ scale) {
    const most = Math.max(2 * fitScale(), closest ?? 4 * fitScale(), goal.scale);
    return clamp(scale, Math.min(fitScale(), goal.scale), most);
  }

  /** The nearest view that has the board in it. @param {Aim} aim @returns {Aim} */
  function onBoard({ x, y, scale }) {
    /** @param {number} centre @param {number} low @param {number} extent @param {number} pixels */
    const within = (centre, low, extent, pixels) => {
      if (loose) return clamp(centre, low, low + extent);
      if (pixels > extent * scale - 1) return low + extent / 2;
      // The board's edge can be pulled in from the element's, to where a finger can reach it.
      const inset = (pixels / 2 - MARGIN) / scale;
      return clamp(centre, low + inset, low + extent - inset);
    };
    return {
      x: within(x, bounds.x, bounds.width, size.width),
      y: within(y, bounds.y, bounds.height, size.height),
      scale,
    };
  }

  /** @param {Aim} aim */
  function place(aim) {
    at = aim;
    const [width, height] = [size.width / at.scale, size.height / at.scale];
    const [x, y] = [at.x - width / 2, at.y - height / 2];
    if (element instanceof SVGElement)
      element.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    moved?.({ x, y, width, height, scale: at.scale });
  }

  /** Go to a view, or with none to the whole board. @param {Aim | null} aim */
  function go(aim, milliseconds = GLIDE_MS) {
    cancelAnimationFrame(frame);
    isFitted = !aim || (!loose && aim.scale < fitScale() * 1.01);
    goal = aim && !isFitted ? onBoard(aim) : whole();
    element.classList.toggle("zoomed", !isFitted);
    // With the whole board in sight, a swipe may as well scroll the page.
    element.style.touchAction = isFitted ? "pan-y" : "none";
    if (!milliseconds || reducedMotion()) return place(goal);
    const [from, begun] = [at, performance.now()];
    const step = () => {
      const rest = Math.max(0, 1 - (performance.now() - begun) / milliseconds);
      /** @param {keyof Aim} key */
      const mix = (key) => goal[key] + (from[key] - goal[key]) * rest ** 3;
      place({ x: mix("x"), y: mix("y"), scale: mix("scale") });
      if (rest) frame = requestAnimationFrame(step);
    };
    step();
  }

  /** Go where the player asks. @param {Aim | null} aim @param {number} [milliseconds] */
  function steer(aim, milliseconds) {
    if (!at.scale) return;
    [touchedAt, left] = [performance.now(), undefined];
    go(aim, milliseconds);
  }

  /** The point of the board that is at a point of the window. @param {Point} point */
  function pointAt([x, y]) {
    const box = element.getBoundingClientRect();
    const [dx, dy] = [x - box.x - box.width / 2, y - box.y - box.height / 2];
    return /** @type {Point} */ ([at.x + dx / at.scale, at.y + dy / at.scale]);
  }

  /**
   * Zoom, and bring what is under one point of the window to another.
   * @param {Point} from @param {Point} to @param {number} factor
   * @returns {number} How many pixels of a move up or down were left over at the board's edge.
   */
  function drag(from, to, factor) {
    const scale = limited(at.scale * factor);
    const [[x, y], [toX, toY]] = [pointAt(from), pointAt(to)];
    const ratio = at.scale / scale;
    const aim = { x: x - (toX - at.x) * ratio, y: y - (toY - at.y) * ratio, scale };
    steer(aim, 0);
    return (aim.y - at.y) * scale;
  }

  /** @param {number} factor */
  function zoom(factor) {
    const scale = limited(goal.scale * factor);
    steer(factor < 1 && scale <= fitScale() ? null : { ...goal, scale });
  }

  /** Pan, if need be, to bring these points into sight; failing that, the last of them.
   * @param {Point[]} points */
  function show(points) {
    if (!points.length) return;
    if (!at.scale) return void awaited.push(() => show(points));
    /** @param {0 | 1} axis @param {number} centre @param {number} pixels */
    const aim = (axis, centre, pixels) => {
      const along = points.map((point) => point[axis]);
      const reach = (pixels / 2 - MARGIN) / goal.scale;
      const [low, high] = [Math.min(...along), Math.max(...along)];
      if (high - low > 2 * reach) return along[along.length - 1];
      return low >= centre - reach && high <= centre + reach ? centre : (low + high) / 2;
    };
    const to = { ...goal, x: aim(0, goal.x, size.width), y: aim(1, goal.y, size.height) };
    if (!isFitted && (to.x !== goal.x || to.y !== goal.y)) go(to);
  }

  /** Look at a point from at least this close, until `backOut`. @param {Point} point */
  function closeIn(point, /** @type {number} */ scale) {
    if (!at.scale) return void awaited.push(() => closeIn(point, scale));
    if (goal.scale >= scale) return show([point]);
    left ??= { goal, isFitted };
    go({ x: point[0], y: point[1], scale });
  }

  const listening = new AbortController();
  listenForGestures(element, listening.signal, {
    drag,
    pinchedOut: () => !isFitted && at.scale <= fitScale() && go(null),
    wheel(point, factor) {
      if (factor === 1 || (factor < 1 && isFitted)) return false;
      if (factor < 1 && at.scale * factor <= fitScale()) steer(null);
      else drag(point, point, factor);
      return true;
    },
    key(key, isShifted) {
      const [dx, dy] = (HEADINGS[key] ?? [0, 0]).map((way) => (way * STRIDE) / goal.scale);
      if (isShifted && key in HEADINGS) steer({ ...goal, x: goal.x + dx, y: goal.y + dy });
      else if (["+", "=", "-"].includes(key)) zoom(key === "-" ? 1 / ZOOM : ZOOM);
      else if (key === "0") steer(null);
      else return false;
      return true;
    },
  });

  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width || !contentRect.height) return;
    const isGliding = at.x !== goal.x || at.y !== goal.y || at.scale !== goal.scale;
    size = contentRect;
    if (!at.scale) go(start > fitScale() ? { ...whole(), scale: start } : null, 0);
    else go(isFitted ? null : goal, isGliding ? GLIDE_MS : 0);
    awaited.splice(0).at(-1)?.();
  });
  observer.observe(element);

  return {
    show,
    zoom,
    pointAt,
    closeIn,
    /** Show the action, unless the player is busy looking elsewhere. @param {Point[]} points */
    follow: (points) => performance.now() - touchedAt > BUSY_MS && show(points),
    showAll: () => steer(null),
    /** Return to the view before `closeIn`, unless the player has chosen another since. */
    backOut() {
      if (left) go(left.isFitted ? null : left.goal);
      left = undefined;
    },
    /** Whether a point is in sight, or will be when the camera stops. @param {Point} point */
    sees: ([x, y]) =>
      Math.abs(x - goal.x) * goal.scale <= size.width / 2 &&
      Math.abs(y - goal.y) * goal.scale <= size.height / 2,
    /** For a board that grows or shrinks. @param {Box} box */
    setBounds(box) {
      if (JSON.stringify(box) === JSON.stringify(bounds)) return;
      bounds = box;
      if (at.scale) go(isFitted ? null : goal);
    },
    destroy() {
      listening.abort();
      observer.disconnect();
      cancelAnimationFrame(frame);
    },
  };
}

/** Buttons that zoom in, zoom out and show everything. @param {Camera} lens */
export function zoomButtons(lens, whole = tr("Show the whole board")) {
  /** @param {string} sign @param {string} title @param {() => void} onclick */
  const button = (sign, title, onclick) =>
    html("button", { type: "button", title, "aria-label": title, onclick }, sign);
  return html(
    "div",
    { class: "kit-zooms", "data-repeats": true },
    button("+", tr("Zoom in"), () => lens.zoom(ZOOM)),
    button("−", tr("Zoom out"), () => lens.zoom(1 / ZOOM)),
    button("▭", whole, lens.showAll),
  );
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
