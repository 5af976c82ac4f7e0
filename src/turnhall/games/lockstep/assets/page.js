/** Takes a seat, and shows the game. The table's id is in the address, after the #. */

import { Lockstep } from "./lockstep.js";
import { Pig } from "./pig.js";

const site = new URL("../../../", import.meta.url);
const ACTIONS = ["roll", "hold"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const rematch = Object.assign(document.createElement("input"), { type: "button", hidden: true });
byId("hold").after(" ", rematch);
/** The match after which this player asked for another. */
let askedAfter = "";

/** @param {string} path @param {object} body @param {string} [token] */
async function post(path, body, token) {
  const reply = await fetch(new URL(`api/${path}`, site), {
    method: "POST",
    // With no cookie, each tab is a player of its own.
    credentials: "omit",
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body: JSON.stringify(body),
  });
  const result = await reply.json();
  // Whoever finds the table full can still watch.
  if (reply.ok || result.code === "table_full") return result;
  throw new Error(result.message);
}

async function takeSeat() {
  const token = sessionStorage.getItem("token") ?? (await post("guests", {})).token;
  sessionStorage.setItem("token", token);
  let table = location.hash.slice(1);
  if (!table) {
    const terms = { game: "lockstep", options: { app: "pig" }, countdown: 0, ready: true };
    table = (await post("tables", terms, token)).id;
    history.replaceState(null, "", `#${table}`);
  } else if (sessionStorage.getItem("table") !== table) {
    await post(`tables/${encodeURIComponent(table)}/join`, { ready: true }, token);
  }
  sessionStorage.setItem("table", table);
  return { site, token, table };
}

/** @param {Lockstep<Pig>} step */
function show({ game, state, line, applied, isCurrent, trouble }) {
  byId("trouble").textContent = line.isUp ? trouble : "Offline. Trying again…";
  if (!state) return;
  /** @param {number} seat */
  const name = (seat) => (seat === state.seat ? "You" : `Player ${seat + 1}`);
  const desync = state.view?.desync;
  const rows = (game?.scores ?? []).map((score, seat) =>
    Object.assign(document.createElement("li"), {
      textContent: `${name(seat)}: ${score}`,
      ariaCurrent: `${seat === (game?.winner ?? game?.toMove)}`,
    }),
  );
  byId("scores").replaceChildren(...rows);
  byId("invite").hidden = Boolean(game);
  byId("status").textContent = game ? headline(game, name) : "Waiting for a second player.";
  byId("sync").textContent = game ? `Command ${applied}: ${game.hash}` : "";
  if (desync) byId("trouble").textContent = `Out of step since command ${desync.number}.`;
  rematch.hidden = state.status !== "over" || typeof state.seat !== "number";
  rematch.value = askedAfter === state.match ? "Rematch offered" : "Rematch";
  rematch.disabled = !line.isUp;
  for (const action of ACTIONS) {
    byId(action).toggleAttribute("disabled", !(isCurrent && game?.allows(state.seat, action)));
  }
}

/** @param {Pig} pig @param {(seat: number) => string} name */
function headline({ phase, die, stake, toMove, winner }, name) {
  return {
    rolling: `${die === 1 ? "A one! " : ""}${name(toMove)} to roll.`,
    deciding: `${name(toMove)} rolled ${die}, with ${stake} at stake.`,
    over: `${name(winner ?? 0)} won.`,
  }[phase];
}

try {
  /** @type {Lockstep<Pig>} */
  const step = new Lockstep(
    await takeSeat(),
    (seed) => new Pig(seed),
    () => show(step),
  );
  byId("invite").querySelector("a")?.setAttribute("href", location.href);
  for (const action of ACTIONS) byId(action).onclick = () => step.command({ action });
  rematch.onclick = () => {
    askedAfter = step.state.match;
    step.line.send({ type: "ready", table: step.table, match: askedAfter });
    show(step);
  };
} catch (error) {
  byId("status").textContent = "";
  byId("trouble").textContent = error instanceof Error ? error.message : `${error}`;
}
