/** One viewer's board. It has a page to itself, as it would in play, with its own keys and styles. */

import { stage } from "../stage.js";

// Not a module's export, since the workbench calls it from outside this page.
Reflect.set(window, "stage", (/** @type {Parameters<typeof stage>[1]} */ table) => {
  addEventListener("error", ({ error }) => table.onFault?.("a listener", error));
  return stage(/** @type {HTMLElement} */ (document.getElementById("board")), table);
});
