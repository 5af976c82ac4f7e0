/** The way in to analysis: set up a free board, or hand over a record. */

/** @import {Game} from "../../client/types.js" */
import { fill, html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { chips, option } from "../home/controls.js";
import { attempt, client, given } from "../page.js";
import { optionFields } from "../schema.js";
import { plural } from "../words.js";
import { boardPath, newSeed } from "./address.js";

/** @param {Game} game */
function offer(game) {
  /** @type {Record<string, unknown>} */
  const options = {};
  const counts = game.seat_counts.map(
    (count) => /** @type {[number, string]} */ ([count, `${count}`]),
  );
  let seats = game.seat_counts.find((count) => count > 1) ?? 1;
  const seating = chips("seats", "Players", counts, seats, (count) => {
    seats = count;
  });
  const rows = optionFields(game.options).map((field) =>
    option(field, field.usual, (value) => {
      options[field.name] = value;
    }),
  );
  fill(byId("options"), counts.length > 1 && seating, rows);
  byId("free").onsubmit = (event) => {
    event.preventDefault();
    location.assign(boardPath(game.name, { options, seats, seed: newSeed(), log: [] }));
  };
}

/** @param {string} message */
const complain = (message) => fill(byId("report"), html("p", { class: "bad" }, message));

/**
 * Open a record for review. The server is sent its bytes, since SGF declares its own encoding.
 * @param {Blob} file
 * @param {number} [variation]
 */
async function read(file, variation = 1) {
  if (file.size > given.max_upload) {
    return complain(`A record can have up to ${given.max_upload / 1024} KB here.`);
  }
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return complain("That file cannot be read.");
  const data = btoa(Array.from(new Uint8Array(bytes), (b) => String.fromCharCode(b)).join(""));
  await attempt(async () => {
    const { sheet, notes, longer } = await client.ask("read_record", { data, variation });
    const href = boardPath(sheet.game, sheet);
    if (!longer && notes.length === 0) return location.assign(href);
    const length = plural(sheet.log.length, "move");
    const other = longer && `The game has ${length}, but another variation has ${longer.moves}.`;
    const choose = { type: "button", onclick: () => read(file, longer.number) };
    const choices = html(
      "span",
      { class: "joined" },
      html("a", { class: "button primary", href }, "Review the game"),
      longer && html("button", choose, "Review the longer variation"),
    );
    fill(byId("report"), html("p", {}, [...notes, other].filter(Boolean).join(" "), choices));
    byId("report").scrollIntoView({ block: "nearest" });
  }, complain);
}

for (const [at, radio] of document.querySelectorAll("#games input").entries()) {
  radio.addEventListener("change", () => offer(given.games[at]));
}
offer(given.games[0]);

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
