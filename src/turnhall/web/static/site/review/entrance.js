/** The way in to Study: start a new one, open a record, or open one that was saved. */

/** @import {Game} from "../../client/types.js" */
/** @import {NodeData} from "./types.js" */
import { siteText, tr, trn } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { chips, option } from "../home/controls.js";
import { attempt, client, given } from "../page.js";
import { optionFields } from "../schema.js";
import { base64, boardPath, newSeed, pack } from "./links.js";
import { showSaved } from "./saved-list.js";

/** @param {Game} game */
function offer(game) {
  /** @type {Record<string, unknown>} */
  const options = {};
  const counts = game.seat_counts.map(
    (count) => /** @type {[number, string]} */ ([count, `${count}`]),
  );
  let seats = game.seat_counts.find((count) => count > 1) ?? 1;
  const seating = chips("seats", tr("Players"), counts, seats, (count) => {
    seats = count;
  });
  const rows = optionFields(game.options).map((field) =>
    option(field, field.usual, (value) => {
      options[field.name] = value;
    }),
  );
  fill(byId("options"), counts.length > 1 && seating, rows);
  byId("free").onsubmit = async (event) => {
    event.preventDefault();
    const study = { options, seats, seed: newSeed(), nodes: [{ kind: "note" }] };
    location.assign(`${boardPath(game.name)}#${await pack(JSON.stringify(study))}`);
  };
}

/** @param {string} message */
const complain = (message) => fill(byId("report"), html("p", { class: "bad" }, message));

/**
 * Open a record. The server is sent its bytes, since SGF declares its own encoding.
 * @param {Blob} file
 * @param {number} [number] Which of its games.
 * @param {number} [count] How many it has, once that is known.
 */
async function read(file, number = 1, count = 1) {
  if (file.size > given.max_upload) {
    return complain(
      tr("A record can have up to {most} KB here.", { most: given.max_upload / 1024 }),
    );
  }
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return complain(tr("That file cannot be read."));
  /** @param {string} message */
  const refused = (message) => {
    complain(message);
    if (count > 1) byId("report").append(nextGame(file, number, count));
  };
  await attempt(async () => {
    const { study, notes, games } = await client.ask("read_study", { data: base64(bytes), number });
    const [path, hash] = [boardPath(study.game), await pack(JSON.stringify(study))];
    const { main, longest, end } = lengths(study.nodes);
    const said = [
      games > 1 && tr("This is game {number} of {games}.", { number, games }),
      ...notes.map(siteText),
      longest > main &&
        trn(
          "The game has {count} move, but a side line has {longest}.",
          "The game has {count} moves, but a side line has {longest}.",
          main,
          { longest },
        ),
    ].filter(Boolean);
    if (said.length === 0) return location.assign(`${path}#${hash}`);
    const aside = { class: "button", href: `${path}?node=${end}#${hash}` };
    const choices = html(
      "span",
      { class: "joined" },
      html("a", { class: "button primary", href: `${path}#${hash}` }, tr("Open the game")),
      longest > main && html("a", aside, tr("Open at the longer line")),
      games > 1 && nextGame(file, number, games),
    );
    fill(byId("report"), html("p", {}, said.join(" "), choices));
    byId("report").scrollIntoView({ block: "nearest" });
  }, refused);
}

/** @param {Blob} file @param {number} number @param {number} count */
function nextGame(file, number, count) {
  const onclick = () => read(file, (number % count) + 1, count);
  return html("button", { type: "button", onclick }, tr("Next game"));
}

/** The moves in the main line and in the longest, and that one's last node. @param {NodeData[]} nodes */
function lengths(nodes) {
  /** @type {number[]} */
  const moves = [];
  for (const [at, { kind, parent = at - 1, sgf }] of nodes.entries()) {
    moves.push(
      (moves[parent] ?? 0) + Number(!kind || (kind === "setup" && Boolean(sgf?.B ?? sgf?.W))),
    );
  }
  const fork = nodes.findIndex(({ parent }) => parent !== undefined);
  const longest = Math.max(...moves);
  return { main: moves.at(fork < 0 ? -1 : fork - 1) ?? 0, longest, end: moves.indexOf(longest) };
}

for (const [at, radio] of document.querySelectorAll("#games input").entries()) {
  radio.addEventListener("change", () => offer(given.games[at]));
}
offer(given.games[0]);
showSaved(given.saved);

const picker = byId("file", HTMLInputElement);
picker.onchange = () => picker.files?.[0] && read(picker.files[0]);
// So that choosing the same file again, once it is mended, counts as a change.
picker.onclick = () => {
  picker.value = "";
};
byId("import").onsubmit = (event) => {
  event.preventDefault();
  // The byte-order mark says that this is UTF-8, whatever the file that it was copied from declared.
  read(new Blob(["\ufeff", byId("pasted", HTMLTextAreaElement).value]));
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  read(file);
});
