import { colourOf, nameOf } from "turnhall/colours.js";
import { tr, trn } from "turnhall/language.js";
import { steer } from "turnhall/steer.js";
import { html, range, set } from "turnhall/svg.js";
import { afterwards } from "./afterwards.js";
import { PLACES, racers } from "./racers.js";
import { GAP, inLine, isSolved, sliding, stepTo } from "./sliding.js";
import { stopwatch } from "./stopwatch.js";

/** @import {Board, Context, Line, State} from "turnhall/types.js" */
/** @import {Direction} from "turnhall/steer.js" */
/** @import {Puzzle} from "./sliding.js" */
/** @typedef {{size: number, slide_limit: number}} Options */
/** @typedef {{tiles: number[] | null, home: number[], slides: number}} Progress */
/** @typedef {{puzzles: Progress[], finished: number[], out: number[]}} View */
/**
 * @typedef {{type: "rows", seat: number, rows: number} | {type: "out", seat: number}
 *   | {type: "solved", seat: number, place: number, slides: number}} Event
 */

const WARN_AT_SLIDES_LEFT = 100;

export const aspect = 1.3;
export const narrowAspect = 0.68;

/** @param {HTMLElement} element @param {Context<Options, number>} context @returns {Board} */
export function mount(element, { play, options, times }) {
  const { size, slide_limit } = options;
  /** @type {State<View, number, Event>} */
  let state;
  /** @type {Puzzle} */
  let shown;
  /** @type {number[]} */
  let movable = [];
  /** @type {number | undefined} */
  let chosen;
  /** @type {ReturnType<typeof afterwards> | undefined} */
  let late;

  const clock = stopwatch(times, size, () => draw([]));
  const slides = sliding(play, size, () => draw([]));
  const cards = racers(size, (seat) => {
    if (state.view.puzzles[seat].tiles) chosen = seat;
    draw([]);
  });
  const tiles = range(size * size - 1).map((home) =>
    html(
      "button",
      { class: "fifteen-tile", style: { "--order": home }, onclick: () => slide(home + 1) },
      home + 1,
    ),
  );
  const warning = html("p", { class: "fifteen-warning" });
  const tray = html("div", { class: "fifteen-tray", role: "group" }, tiles);
  clock.element.append(warning);
  cards.element.append(clock.element);
  const voice = html("p", { class: "sr-only", "aria-live": "polite" });
  const root = { class: "fifteen", "data-lists-players": true, style: { "--size": size } };
  element.append(html("div", root, tray, cards.element, voice));
  const stopSteering = steer(tray, () => movable.length > 0, push);

  /** @param {number} tile */
  function slide(tile) {
    if (!movable.includes(tile)) return;
    if (late) {
      late.slide(tile, clock.now());
      draw([]);
    } else {
      slides.send(tile, shown);
    }
    voice.textContent = tr("{tile} to {cell}", {
      tile,
      cell: where(shown.tiles.indexOf(tile), size),
    });
  }

  /** Slide the swiped tile if it can go that way, or else the one that can. @param {Direction} direction @param {Element} [from] */
  function push(direction, from) {
    const step = { up: size, left: 1, down: -size, right: -1 }[direction];
    const able = movable.filter((tile) => stepTo(shown.tiles, size, tile) === step);
    const swiped = able.find((tile) => tiles[tile - 1] === from);
    if (able.length > 0) slide(swiped ?? shown.tiles[shown.tiles.indexOf(GAP) + step]);
  }

  /** @param {State<View, number, Event>["events"]} events */
  function draw(events) {
    const { view, seat, players, moves } = state;
    const watched = chosen !== undefined && view.puzzles[chosen].tiles ? chosen : (seat ?? 0);
    const known = /** @type {Puzzle} */ (view.puzzles[watched]);
    const own = watched === seat && !state.frozen ? late?.puzzle : undefined;
    shown = own ?? (watched === seat ? slides.ahead(known) : known);
    const home = shown.tiles.filter((tile, cell) => tile === cell + 1);
    const isDone = isSolved(shown.tiles);
    const left = slide_limit - shown.slides;
    const canSlide = !isDone && (own !== undefined || (moves.length > 0 && left > 0));
    movable = canSlide ? inLine(shown.tiles, size) : [];

    for (const [cell, tile] of shown.tiles.entries()) {
      if (tile === GAP) continue;
      set(tiles[tile - 1], {
        style: { "--column": cell % size, "--row": Math.floor(cell / size) },
        "data-home": home.includes(tile),
        "aria-label": `${tile}, ${where(cell, size)}`,
        "aria-disabled": !movable.includes(tile),
        tabindex: movable.includes(tile) ? 0 : -1,
      });
    }
    const gap = where(shown.tiles.indexOf(GAP), size);
    set(tray, {
      style: { "--colour": colourOf(players, watched).fill },
      "data-solved": isDone,
      "data-live": canSlide,
      "aria-label": tr("The puzzle of {name}. The gap is at {cell}.", {
        name: nameOf(players, watched),
        cell: gap,
      }),
    });
    const isLow = canSlide && left <= WARN_AT_SLIDES_LEFT;
    const lateWords = isDone ? tr("Solved, after the race") : tr("You can still finish");
    const lowWords = isLow ? tr("Slides left: {left}", { left }) : "";
    set(warning, { "data-late": own !== undefined }).textContent = own ? lateWords : lowWords;
    clock.draw(state, watched, own?.seconds);
    const puzzles = view.puzzles.with(watched, { ...shown, home });
    cards.draw({ ...state, view: { ...view, puzzles }, events }, watched, clock.finishes);
  }

  return {
    update(next) {
      const { view, seat, outcome, frozen, match } = next;
      if (outcome && !frozen && seat !== null && !view.finished.includes(seat)) {
        const known = /** @type {Puzzle} */ (view.puzzles[seat]);
        late ??= afterwards(`${match} ${seat}`, slides.ahead(known), size);
      }
      if (next.moves.length === 0 || next.seat !== state?.seat) slides.forget();
      state = next;
      draw(state.events);
    },
    destroy() {
      stopSteering();
      clock.stop();
    },
  };
}

/** @param {Event} event @returns {Line} */
export function describe(event) {
  const { seat } = event;
  if (event.type === "out") return { seat, text: tr("drops out") };
  if (event.type === "solved") {
    const text = trn(
      "finishes {place} in {count} slide",
      "finishes {place} in {count} slides",
      event.slides,
      { place: PLACES[event.place - 1] },
    );
    return { seat, text };
  }
  return {
    seat,
    text:
      event.rows === 1
        ? tr("has the top row")
        : trn("has {count} row", "has {count} rows", event.rows),
  };
}

/** @param {State<View>} state */
export function prompt({ view, moves, seat, status }) {
  if (status !== "playing") return null;
  if (moves.length > 0) return tr("Put the tiles in order");
  const place = seat !== null && PLACES[view.finished.indexOf(seat)];
  return place ? tr("You finished {place}", { place }) : tr("The race is on");
}

/** @param {number} cell @param {number} size */
function where(cell, size) {
  return tr("row {row}, column {column}", {
    row: Math.floor(cell / size) + 1,
    column: (cell % size) + 1,
  });
}
