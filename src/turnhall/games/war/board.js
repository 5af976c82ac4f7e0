import { colourOf, nameOf } from "turnhall/colours.js";
import { flight } from "turnhall/flight.js";
import { tr, trn } from "turnhall/language.js";
import { html, keep, range, reducedMotion, set, svg } from "turnhall/svg.js";
import { autoplay } from "./autoplay.js";
import { back, face, inset, nameOfCard } from "./cards.js";

/** @import {Board, Context, Line, Player, State} from "turnhall/types.js" */
/** @typedef {{leader: number, cards: (string | null)[][], winner: number | null}} Trick */
/** @typedef {{piles: number[], trick: Trick, last_trick: Trick | null, tricks_played: number}} View */
/**
 * @typedef {{type: "turned", seat: number, card: string, face_down: number}
 *   | {type: "took", seat: number, count: number} | {type: "war"}} Event
 */

// The origin is the middle of the felt, and the viewer sits below it.
const FELT = { x: -300, y: -335, width: 600, height: 670 };
const ROW = 152;
const PILE = -190;
const FAN = { middle: 100, width: 210, step: 44 };
const MARGIN = 16;
const DEAL_MS = 110;

export const aspect = 0.8;
export const narrowAspect = 0.77;
// The piles are secret from both players alike.
export const curtain = false;

/** @param {HTMLElement} element @param {Context<{tricks: number}, "turn">} context @returns {Board} */
export function mount(element, { play, options }) {
  const turn = flight(play, draw);
  let canTurn = false;
  // A replay can be seen from a seat, but never offers a move.
  let isPlaying = false;
  const onclick = () => canTurn && turn.send("turn");
  const auto = autoplay(onclick);

  const sides = range(2).map(() => svg("g"));
  const middle = svg("g");
  const caption = svg("g");
  /** @type {Map<string, SVGElement>} */
  const laid = new Map();
  const felt = svg(
    "svg",
    { class: "kit-board", viewBox: Object.values(FELT).join(" "), role: "img", onclick },
    svg("rect", { class: "war-felt", ...FELT, rx: 26 }),
    sides,
    caption,
    middle,
  );
  const count = html("p");
  const button = html("button", { class: "primary", onclick }, tr("Turn a card"));
  const table = html(
    "div",
    { class: "war" },
    felt,
    html("div", { class: "war-bar" }, count, auto.element, button),
  );
  element.append(table);

  /** @param {State<View, "turn", Event>} state @param {"turn" | undefined} sent */
  function draw({ view, moves, seat, players, events, active, status, outcome }, sent) {
    // Whoever holds both seats sees `seat` change with every card, but the table must not spin.
    table.dataset.near ??= `${seat ?? 0}`;
    const rows = range(2).map((owner) => (`${owner}` === table.dataset.near ? ROW : -ROW));
    const trick = onShow(view);
    const moving = events.length > 0 && !reducedMotion();
    canTurn = moves.length > 0 && !sent;
    isPlaying ||= moves.length > 0 || (seat !== null && status === "countdown");

    for (const [owner, side] of sides.entries()) {
      const [held, player] = [view.piles[owner], players[owner]];
      keep(side, JSON.stringify([held, player]), () => pile(players, owner, held, rows[owner]));
      set(side, { "data-next": active.includes(owner), "data-lifted": !!sent && owner === seat });
    }
    lay(view, players, rows, moving);
    const words = headline(trick, players, outcome !== null);
    keep(caption, words, () => words && banner(words, moving));
    for (const part of [...sides, caption]) {
      for (const text of part.querySelectorAll("text")) squeeze(text);
    }

    const number = view.tricks_played + (trick.winner === null ? 1 : 0);
    count.textContent = options.tricks
      ? tr("Trick {number} of {tricks}", { number, tricks: options.tricks })
      : tr("Trick {number}", { number });
    const isOn = isPlaying && outcome === null;
    auto.update(canTurn, seat === view.trick.leader);
    set(auto.element, { hidden: !isOn });
    set(table, { "data-can-turn": canTurn });
    set(button, { "aria-disabled": !canTurn, hidden: !isOn });
    set(felt, {
      "aria-label": [...range(2).map((s) => summary(view, players, s)), words].join(" "),
    });
  }

  /**
   * Put the trick on the felt. A card that is already there stays, so its flight is not cut short.
   * @param {View} view @param {Player[]} players @param {number[]} rows @param {boolean} moving
   */
  function lay(view, players, rows, moving) {
    const { cards, winner } = onShow(view);
    const number = view.tricks_played - (winner === null ? 0 : 1);
    const stale = new Map(laid);
    for (const [owner, row] of cards.entries()) {
      const step = Math.min(FAN.step, FAN.width / row.length);
      let dealt = 0;
      for (const [index, card] of row.entries()) {
        const key = `${number} ${owner} ${index} ${card} ${players[owner].colour}`;
        stale.delete(key);
        let drawn = laid.get(key);
        if (!drawn) {
          drawn = svg(
            "g",
            { class: "war-card" },
            back(colourOf(players, owner)),
            card && face(card),
          );
          laid.set(key, middle.appendChild(drawn));
          if (moving) deal(drawn, rows[owner], dealt++ * DEAL_MS);
        }
        const x = FAN.middle + (index - (row.length - 1) / 2) * step;
        const isTop = index === row.length - 1;
        set(drawn, {
          style: { translate: `${x}px ${rows[owner]}px` },
          "data-result": winner === null || !isTop ? null : winner === owner ? "won" : "lost",
        });
      }
    }
    for (const [key, drawn] of stale) {
      laid.delete(key);
      const taker = view.last_trick?.winner;
      if (moving && taker != null) sweep(drawn, rows[taker]);
      else drawn.remove();
    }
  }

  return { update: turn.update, destroy: auto.stop };
}

/** @param {Event} event @returns {Line} */
export function describe(event) {
  if (event.type === "war") return { text: tr("War!") };
  const { seat } = event;
  if (event.type === "took") {
    return { seat, text: trn("takes {count} card", "takes {count} cards", event.count) };
  }
  const [card, down] = [nameOfCard(event.card), event.face_down];
  if (!down) return { seat, text: card };
  return {
    seat,
    text: trn("{count} face down, then {card}", "{count} face down, then {card}", down, { card }),
  };
}

/** @param {State<View>} state */
export function prompt({ view, moves }) {
  if (moves.length === 0) return null;
  return view.trick.cards.every((row) => row.length > 0)
    ? tr("War! Turn a card")
    : tr("Turn a card");
}

/** A finished trick stays on the felt until the next is led. @param {View} view */
function onShow({ trick, last_trick }) {
  return trick.cards.flat().length > 0 ? trick : (last_trick ?? trick);
}

/** @param {Trick} trick @param {Player[]} players @param {boolean} isOver */
function headline({ cards, winner }, players, isOver) {
  if (winner !== null) {
    const name = short(players[winner].name);
    return trn("{name} takes {count}", "{name} takes {count}", cards.flat().length, { name });
  }
  return !isOver && cards.every((row) => row.length > 0) ? tr("War!") : "";
}

/** @param {View} view @param {Player[]} players @param {number} seat */
function summary(view, players, seat) {
  const top = onShow(view).cards[seat].at(-1);
  const values = { name: nameOf(players, seat), held: view.piles[seat] };
  return top
    ? tr("{name} holds {held}, and shows the {card}.", { ...values, card: nameOfCard(top) })
    : tr("{name} holds {held}.", values);
}

/** @param {string} name */
function short(name) {
  const letters = [...name];
  return letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : name;
}

/** @param {Player[]} players @param {number} seat @param {number} held @param {number} y */
function pile(players, seat, held, y) {
  const layers = range(Math.ceil(held / 6)).map((layer) =>
    svg(
      "g",
      { transform: `translate(${2 - layer / 2} ${4 - layer})` },
      back(colourOf(players, seat)),
    ),
  );
  const line = Math.sign(y) * 300;
  return [
    svg("rect", { class: "war-place", ...inset(0), transform: `translate(${FAN.middle} ${y})` }),
    svg(
      "g",
      { class: "war-pile", transform: `translate(${PILE} ${y})` },
      svg("rect", { class: "war-place", ...inset(-10) }),
      layers,
    ),
    svg(
      "text",
      { class: "war-held", x: PILE, y: line },
      trn("{count} card", "{count} cards", held),
    ),
    svg("text", { class: "war-name", x: FAN.middle, y: line }, short(players[seat].name)),
  ];
}

/** @param {string} words @param {boolean} fresh */
function banner(words, fresh) {
  // News has a name in it, so it takes the whole width of the felt.
  const [kind, x] = words === tr("War!") ? ["war-cry", FAN.middle] : ["war-news", 0];
  return svg("text", { class: fresh ? `${kind} fresh` : kind, x }, words);
}

/** Squeeze a name in wide letters onto the felt. @param {SVGTextElement} text */
function squeeze(text) {
  const room = 2 * (FELT.width / 2 - MARGIN - Math.abs(Number(text.getAttribute("x"))));
  if (text.getComputedTextLength() <= room) return;
  set(text, { textLength: room, lengthAdjust: "spacingAndGlyphs" });
}

/** Fly a card from its pile, turning it over on the way. @param {SVGElement} card @param {number} y @param {number} delay */
function deal(card, y, delay) {
  /** @type {KeyframeAnimationOptions} */
  const timing = { duration: 300, delay, easing: "ease-out", fill: "backwards" };
  card.animate([{ translate: `${PILE}px ${y}px`, offset: 0 }], timing);
  const front = card.querySelector(".war-face");
  if (!front) return;
  card.animate({ scale: ["1 1", "0 1.08", "1 1"] }, timing);
  front.animate({ opacity: [0, 0, 1, 1], offset: [0, 0.5, 0.5, 1] }, timing);
}

/** Send a won card to the winner's pile. @param {SVGElement} card @param {number} y */
function sweep(card, y) {
  const away = { translate: `${PILE}px ${y}px`, scale: 0.85, opacity: 0 };
  card.animate([{ opacity: 1, offset: 0.7 }, away], { duration: 280, easing: "ease-in" }).onfinish =
    () => card.remove();
}
