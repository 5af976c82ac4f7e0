import WebSocket from "ws";
import { EMPTY, ROWS } from "./connect4.js";

const cellsOf = (view) =>
  view.columns.flatMap((discs) => [...discs, ...Array(ROWS - discs.length).fill(EMPTY)]);

const CLOCK = { initial: 600, increment: 2 };
let players = 0;

/** Each player has an address of their own, as the limits would see them behind a proxy. */
function newAddress() {
  players++;
  return `10.${players >> 16}.${(players >> 8) & 255}.${players & 255}`;
}

/** A browser gives each move an id, and is answered `ok`. */
export async function sit(address, show, { asBrowser = false }) {
  async function post(path, body, headers = {}) {
    const request = { method: "POST", body: JSON.stringify(body), headers };
    const reply = await fetch(`http://${address}/api/${path}`, request);
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  const bySeat = [];
  let table;
  let finished;
  let requests = 0;
  for (const _ of [0, 1]) {
    const headers = { "x-forwarded-for": newAddress() };
    headers.authorization = `Bearer ${(await post("guests", {}, headers)).token}`;
    const create = { game: "connect4", clock: CLOCK, countdown: 0, ready: true };
    if (table) await post(`tables/${table}/join`, { ready: true }, headers);
    else table = (await post("tables", create, headers)).id;
    const socket = new WebSocket(`ws://${address}/ws`, { headers });
    const player = { socket, send: (message) => socket.send(JSON.stringify(message)), turn: 0 };
    socket.on("open", () => player.send({ type: "watch", table }));
    socket.on("message", (text) => {
      const message = JSON.parse(text);
      if (message.type === "error") throw new Error(message.message);
      if (message.type !== "state" || !message.view) return;
      // Seats rotate, so a late word on the last match would be taken for the other player's.
      if (message.match === finished) return;
      player.match = message.match;
      player.turn = message.turn;
      bySeat[message.seat] = player;
      show(message.seat, message.ply, () => cellsOf(message.view), message.status === "over");
    });
  }
  return {
    play(seat, move) {
      const id = asBrowser ? ++requests : undefined;
      bySeat[seat].send({ type: "move", table, turn: bySeat[seat].turn, move, id });
    },
    rematch() {
      finished = bySeat[0].match;
      for (const player of bySeat) player.send({ type: "ready", table });
    },
    leave: () => bySeat.map((player) => player.socket.close()),
  };
}
