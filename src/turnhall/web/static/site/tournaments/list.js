/** The page that lists tournaments. */

import { byId } from "../dom.js";
import { given } from "../page.js";
import { tournamentRow } from "./row.js";

for (const [name, tournaments] of Object.entries(given.lists)) {
  if (tournaments.length > 0) byId(name).append(...tournaments.map(tournamentRow));
}
