// Plays scripted matches on one server, a stage for each line read:
// node load.js SERVER ADDRESS [OPTIONS AS JSON]

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { emptyBoard, landing } from "./connect4.js";

const AT_ONCE = 50;
const [name, address, options = "{}"] = process.argv.slice(2);
const { sit } = await import(`./${name}-client.js`);

class Match {
  seen = [{ ply: -1 }, { ply: -1 }];
  sent = 0;
  stopAt = 0;

  constructor(script) {
    this.script = script;
  }

  async open() {
    await this.reach(0, async () => {
      this.table = await sit(address, this.show.bind(this), JSON.parse(options));
    });
  }

  rematch() {
    this.sent = 0;
    return this.reach(0, () => this.table.rematch());
  }

  /** Each player moves on seeing the other's move. At the end, both must see the right board. */
  async playTo(ply) {
    if (this.sent < ply) await this.reach(ply, () => this.move());
    const cells = emptyBoard();
    for (let at = 0; at < ply; at++) cells[landing(cells, this.script[at])] = at % 2;
    for (const seen of this.seen) {
      assert.deepEqual(seen.cells(), cells);
      assert.equal(seen.isOver, ply === this.script.length);
    }
  }

  async reach(ply, start) {
    this.stopAt = ply;
    const reached = new Promise((resolve) => {
      this.reached = resolve;
    });
    await start();
    await reached;
  }

  move() {
    this.table.play(this.sent % 2, this.script[this.sent++]);
  }

  show(seat, ply, cells, isOver) {
    this.seen[seat] = { ply, cells, isOver };
    if (this.seen.every((seen) => seen.ply === this.stopAt)) this.reached();
    else if (ply === this.sent && ply < this.stopAt && seat === ply % 2) this.move();
  }
}

let matches = [];
const stages = {
  async open({ scripts }) {
    const opened = scripts.map((script) => new Match(script));
    for (let at = 0; at < opened.length; at += AT_ONCE) {
      await Promise.all(opened.slice(at, at + AT_ONCE).map((match) => match.open()));
    }
    matches.push(...opened);
  },
  play: ({ to }) => Promise.all(matches.map((match) => match.playTo(to))),
  rematch: () => Promise.all(matches.map((match) => match.rematch())),
  async leave() {
    await Promise.all(matches.map((match) => match.table.leave()));
    matches = [];
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const stage = JSON.parse(line);
  await stages[stage.name](stage);
  console.log("done");
}
process.exit(0);
