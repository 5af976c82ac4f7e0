/** Pans and zooms the map: by wheel, drag, pinch or call. */

import { reducedMotion } from "turnhall/svg.js";
import { height, spacing, width } from "./world.js";

/** @import {Point} from "./world.js" */

// In pixels: how far a press may wander and still be a tap, and the room that a finger needs.
const SLOP = 6;
const FINGER = 32;
const MARGIN = 36;
const GLIDE_MS = 320;

/**
 * @param {SVGSVGElement} drawing
 * @param {(scale: number) => void} zoomed Told the pixels per unit of the map.
 */
export function camera(drawing, zoomed) {
  let at = { x: width / 2, y: height / 2, scale: 0 };
  let size = { width: 0, height: 0 };
  let [frame, wandered, touchedAt] = [0, 0, Number.NEGATIVE_INFINITY];
  /** @type {Point[]} What was asked for before the drawing had a size. */
  let awaited = [];
  /** @type {Map<number, Point>} */
  const pointers = new Map();

  const whole = () => Math.min(size.width / width, size.height / height);
  /** @param {number} scale */
  const limited = (scale) => clamp(scale, whole(), Math.max(2 * whole(), 160 / spacing));

  /** @param {typeof at} to */
  function jump(to) {
    cancelAnimationFrame(frame);
    const scale = limited(to.scale);
    const [w, h] = [size.width / scale, size.height / scale];
    if (scale !== at.scale) zoomed(scale);
    // The map's edge can be pulled in from the frame's, to where a finger can reach it.
    const slack = MARGIN / scale;
    at = { x: within(to.x, w, width, slack), y: within(to.y, h, height, slack), scale };
    drawing.setAttribute("viewBox", `${at.x - w / 2} ${at.y - h / 2} ${w} ${h}`);
    drawing.classList.toggle("zoomed", scale > whole() * 1.01);
  }

  /** @param {typeof at} to */
  function glide(to) {
    const [from, start] = [at, performance.now()];
    const step = () => {
      const left = reducedMotion() ? 0 : Math.max(0, 1 - (performance.now() - start) / GLIDE_MS);
      /** @param {keyof typeof at} key */
      const mix = (key) => to[key] + (from[key] - to[key]) * left ** 3;
      jump({ x: mix("x"), y: mix("y"), scale: mix("scale") });
      if (left) frame = requestAnimationFrame(step);
    };
    step();
  }

  /** Zoom, and bring what is under one point of the screen to another.
   * @param {Point} from @param {Point} to @param {number} factor */
  function drag(from, to, factor) {
    const box = drawing.getBoundingClientRect();
    const [left, top] = [box.x + box.width / 2, box.y + box.height / 2];
    const scale = limited(at.scale * factor);
    touchedAt = performance.now();
    jump({
      x: at.x + (from[0] - left) / at.scale - (to[0] - left) / scale,
      y: at.y + (from[1] - top) / at.scale - (to[1] - top) / scale,
      scale,
    });
  }

  /** The middle of the fingers, and how far apart they are. @returns {[Point, number]} */
  function grip() {
    const [[x1, y1], [x2, y2] = [x1, y1]] = pointers.values();
    return [[(x1 + x2) / 2, (y1 + y2) / 2], Math.hypot(x2 - x1, y2 - y1) || 1];
  }

  drawing.onpointerdown = (event) => {
    if (event.isPrimary) pointers.clear();
    wandered = event.isPrimary ? 0 : SLOP;
    if (event.button === 0) pointers.set(event.pointerId, [event.clientX, event.clientY]);
  };
  drawing.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || !event.buttons) return;
    wandered = Math.max(wandered, Math.hypot(event.clientX - last[0], event.clientY - last[1]));
    if (wandered < SLOP) return;
    drawing.setPointerCapture(event.pointerId);
    const [from, before] = grip();
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const [to, after] = grip();
    drag(from, to, after / before);
  };
  drawing.onpointerup = drawing.onpointercancel = (event) => pointers.delete(event.pointerId);
  // The click that ends a drag is not a choice.
  drawing.addEventListener(
    "click",
    (event) => event.detail && wandered >= SLOP && event.stopPropagation(),
    { capture: true },
  );
  drawing.onwheel = (event) => {
    const factor = Math.exp(-event.deltaY * (event.deltaMode || event.ctrlKey ? 0.01 : 0.002));
    if (limited(at.scale * factor) === at.scale && factor < 1) return; // Let the page scroll.
    event.preventDefault();
    drag([event.clientX, event.clientY], [event.clientX, event.clientY], factor);
  };

  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width || !contentRect.height) return;
    const zoom = at.scale / whole();
    size = contentRect;
    // Where the whole map would be too fine for a finger, start closer in.
    jump({ ...at, scale: at.scale ? zoom * whole() : FINGER / spacing });
    show(awaited.splice(0));
  });
  observer.observe(drawing);

  /** Pan, if need be, to bring these points into sight; failing that, the last of them.
   * @param {Point[]} points */
  function show(points) {
    if (!at.scale) awaited = points;
    if (!at.scale || !points.length) return;
    /** @param {0 | 1} axis @param {number} centre @param {number} pixels */
    const aim = (axis, centre, pixels) => {
      const along = points.map((point) => point[axis]);
      const reach = (pixels / 2 - MARGIN) / at.scale;
      const [low, high] = [Math.min(...along), Math.max(...along)];
      if (high - low > 2 * reach) return along[along.length - 1];
      return low >= centre - reach && high <= centre + reach ? centre : (low + high) / 2;
    };
    const to = { ...at, x: aim(0, at.x, size.width), y: aim(1, at.y, size.height) };
    if (to.x !== at.x || to.y !== at.y) glide(to);
  }

  return {
    show,
    /** Show the action, unless the player is busy looking elsewhere. @param {Point[]} points */
    follow: (points) => performance.now() - touchedAt > 4000 && show(points),
    /** @param {number} factor */
    zoom: (factor) => glide({ ...at, scale: limited(at.scale * factor) }),
    showAll: () => glide({ x: width / 2, y: height / 2, scale: whole() }),
    destroy() {
      observer.disconnect();
      cancelAnimationFrame(frame);
    },
  };
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * The nearest centre that keeps a window on the map.
 * @param {number} centre @param {number} window @param {number} extent @param {number} slack
 */
function within(centre, window, extent, slack) {
  if (window > extent - 1) return extent / 2;
  return clamp(centre, window / 2 - slack, extent - window / 2 + slack);
}
