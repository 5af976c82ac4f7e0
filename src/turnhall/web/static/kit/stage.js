/** Puts a game's board on a page, and keeps the board's faults from reaching the page. */

import { COLOURS, colourOf } from "./colours.js";
import { translatedBoard } from "./drawn/translating.js";
import * as generic from "./generic.js";
import { tr } from "./language.js";
import { fill, html } from "./svg.js";
import { guardTaps } from "./taps.js";
import { startTimers, timerRows } from "./timers.js";
import { describe } from "./words.js";

/** @import {Board, BoardModule, Context, Line, Live, Play, Setting, State} from "./types.js" */
/** @typedef {{frame: HTMLElement, board: Board}} Mounted */

const DRAWN_SHEETS = [
  "layout",
  "pieces",
  "grids",
  "scenery",
  "ring",
  "number",
  "pictures",
  "plane",
  "bar",
  "scores",
  "tips",
  "motion",
];
/** What a board writes when it reads a field that is not there, or has another shape. */
const NONSENSE = ["undefined", "NaN", "[object Object]"];

/**
 * Which rules gave a view: today's, perhaps older ones, or ones that the board does not know.
 * @typedef {"current" | "stored" | "foreign"} Origin
 */

/**
 * @typedef {object} Stage
 * @property {(state: State, origin?: Origin) => void} update
 * @property {() => void} destroy
 * @property {(event: unknown, setting?: Partial<Setting>) => Line | null} describe
 * @property {(state: State) => string | null} prompt
 * @property {number} aspect
 * @property {number} narrowAspect
 * @property {number} shortAspect
 * @property {string[] | undefined} marks
 * @property {boolean} curtain
 */

/**
 * Mount the game's board.js in `element`, or else its Python board. The generic one stands in
 * if it has neither, and for each view that its own cannot draw.
 * @param {HTMLElement} element
 * @param {object} table
 * @param {string} table.game The game's name.
 * @param {string | URL} table.base The folder that serves its board.js.
 * @param {boolean} table.hasBoard
 * @param {unknown} table.options
 * @param {Play} table.play
 * @param {Live} [table.live]
 * @param {Context["times"]} [table.times]
 * @param {(part: string, fault: unknown) => void} [table.onFault] Hears of the board's faults.
 * @param {boolean} [table.noTimers] True if the page shows timers, so that none go above the board.
 * @returns {Promise<Stage>}
 */
export async function stage(element, { game, base, hasBoard, options, play, onFault, ...page }) {
  const { live, times, noTimers } = page;
  const folder = new URL(`${base}`.replace(/\/?$/, "/"), document.baseURI);
  /** @param {string} part @param {unknown} fault */
  function report(part, fault) {
    console.error(`The board of ${game} failed in ${part}:`, fault);
    onFault?.(part, fault);
  }

  /**
   * @template T
   * @param {string} part
   * @param {() => T} own
   * @param {() => T} instead
   */
  function attempt(part, own, instead) {
    try {
      return own();
    } catch (fault) {
      report(part, fault);
      return instead();
    }
  }

  /** @returns {Promise<BoardModule>} */
  async function load() {
    try {
      return await (hasBoard
        ? import(new URL("board.js", folder).href)
        : import("./drawn/board.js"));
    } catch (fault) {
      report("loading", fault);
      return generic;
    }
  }

  const root = element.getRootNode();
  const addSheet = sheetAdder(root instanceof ShadowRoot ? root : document.head);
  const [module, ...sheets] = await Promise.all([
    load(),
    addSheet(new URL("kit.css", import.meta.url)),
    addSheet(new URL("generic.css", import.meta.url)),
    ...(hasBoard
      ? [addSheet(new URL("board.css", folder))]
      : DRAWN_SHEETS.map((name) => addSheet(new URL(`drawn/${name}.css`, import.meta.url)))),
  ]);

  const taps = guardTaps(element);
  /** @type {Context} */
  const context = {
    options: options ?? {},
    folder,
    live,
    times,
    play(move, manner) {
      taps.moved();
      return play(move, manner);
    },
  };
  /** @type {State["players"]} */
  let players = [];
  let destroyed = false;
  const timers = html("div", { class: "kit-timers" });

  /** Once there has been a timer its room is kept, so that the board stays put. */
  function showTimers(/** @type {State} */ state) {
    fill(timers, timerRows(state));
    if (timers.hasChildNodes() && !timers.isConnected) element.prepend(timers);
  }

  /**
   * Mount a board in a frame of its own, so that a broken board can be removed whole.
   * @param {BoardModule} source
   * @returns {Mounted}
   */
  function mount(source) {
    const frame = element.appendChild(html("div", { class: "board-frame" }));
    try {
      const board = source.mount(frame, context);
      if (typeof board?.update === "function") return { frame, board };
      throw new TypeError("mount must return {update, destroy}");
    } catch (fault) {
      frame.remove();
      throw fault;
    }
  }

  /** @param {Mounted | undefined} mounted */
  function unmount(mounted) {
    attempt("destroy", () => mounted?.board.destroy?.(), nothing);
    mounted?.frame.remove();
  }

  /**
   * Draw with the game's own board, and return whether that worked. Repeats are reported once.
   * @param {State} state
   * @param {Origin} origin
   */
  function drawOwn(state, origin) {
    if (!canMount || origin === "foreign") return false;
    try {
      const events = own ? state.events : [];
      own ??= mount(module);
      own.board.update({ ...state, events });
      return origin === "current" || !hasBoard || makesSense(own.frame.textContent, state);
    } catch (fault) {
      if (origin === "current" && !standIn) report("update", fault);
      return false;
    }
  }

  /** @param {"aspect" | "narrowAspect" | "shortAspect"} name @param {number} usual */
  function shape(name, usual) {
    const given = module[name] ?? usual;
    const read = () => {
      const ratio = typeof given === "function" ? given(context.options) : given;
      if (Number.isFinite(ratio) && ratio > 0) return ratio;
      throw new RangeError(`expected a positive number, not ${ratio}`);
    };
    return attempt(name, read, () => usual);
  }

  let own = attempt("mount", () => mount(module), nothing);
  const canMount = own !== undefined;
  let standIn = canMount ? undefined : mount(generic);
  const aspect = shape("aspect", 1);

  return {
    aspect,
    narrowAspect: shape("narrowAspect", aspect),
    shortAspect: shape("shortAspect", aspect),
    marks: module.marks,
    curtain: module.curtain !== false,

    update(given, origin = "current") {
      const hasNoMatch = given.view == null && ["waiting", "choosing"].includes(given.status);
      if (destroyed || hasNoMatch) return;
      const state = whole({ ...given, game, board: translatedBoard(given, game) });
      players = state.players;
      paintSeats(element, players);
      startTimers(state);
      if (!noTimers) showTimers(state);
      if (drawOwn(state, origin)) {
        unmount(standIn);
        standIn = undefined;
      } else {
        unmount(own);
        own = undefined;
        standIn ??= mount(generic);
        standIn.board.update(state);
      }
    },

    describe(event, given) {
      const setting = { options: context.options, players, game, ...given };
      const plain = () => describe(event, setting);
      const worded = () => (module.describe ? asLine(module.describe(event, setting)) : plain());
      const line = attempt("describe", worded, plain);
      // Even a running match has events from before a change of rules.
      return line && !makesSense(line.text, [event, setting]) ? plain() : line;
    },

    prompt(given) {
      const state = whole({ ...given, board: translatedBoard(given, game) });
      const text = attempt("prompt", () => module.prompt?.(state), nothing);
      return text ? `${text}` : null;
    },

    destroy() {
      if (destroyed) return;
      destroyed = true;
      taps.stop();
      timers.remove();
      unmount(own);
      unmount(standIn);
      for (const sheet of sheets) sheet.remove();
    },
  };
}

/**
 * @param {string | null} text What a board has written.
 * @param {unknown} source What it was given, which may itself hold such a word.
 */
function makesSense(text, source) {
  return NONSENSE.every((word) => !text?.includes(word) || JSON.stringify(source).includes(word));
}

function nothing() {
  return undefined;
}

/**
 * Fill in the members that the protocol left out, so that boards need not check for them.
 * @param {State} state
 * @returns {State}
 */
function whole(state) {
  return {
    ...state,
    seat: state.seat ?? null,
    outcome: state.outcome ?? null,
    ply: state.ply ?? 0,
    moves: state.moves ?? [],
    active: state.active ?? [],
    events: state.events ?? [],
    timers: state.timers ?? [],
    seat_names: state.seat_names ?? [],
    empty: state.empty ?? [],
    excused: state.excused ?? [],
    players: (state.players ?? []).map((player, seat) => ({
      ...player,
      name: player?.name ?? tr("Player {number}", { number: seat + 1 }),
      colour: player?.colour ?? seat % COLOURS.length,
    })),
  };
}

/** @param {Line | null | undefined} line */
function asLine(line) {
  if (line == null) return null;
  if (typeof line.text === "string") return line;
  throw new TypeError("describe must return {seat, text} or null");
}

/** @param {HTMLElement} element @param {State["players"]} players */
function paintSeats(element, players) {
  for (const seat of players.keys()) {
    const { fill, ink } = colourOf(players, seat);
    element.style.setProperty(`--seat-${seat}`, fill);
    element.style.setProperty(`--seat-${seat}-ink`, ink);
  }
}

/**
 * Make a function that adds a style sheet, and resolves once it applies or turns out not to exist.
 * @param {ParentNode} parent
 * @returns {(url: URL) => Promise<HTMLLinkElement>}
 */
export function sheetAdder(parent) {
  return (url) =>
    new Promise((resolve) => {
      const link = html("link", { rel: "stylesheet", href: url.href });
      link.onload = link.onerror = () => resolve(link);
      parent.append(link);
    });
}
