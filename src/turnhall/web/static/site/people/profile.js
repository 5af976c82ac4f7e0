/** A profile's buttons, and its chart. */

/** @import {Person} from "../../client/types.js" */
import { tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { askToReport } from "../moderation/report.js";
import { given, toast } from "../page.js";
import { explore } from "./chart.js";
import { changeTie, shareChallenge } from "./person.js";

/** @type {Person} */
let person = given.person;
const { user } = person;

/** @param {Person} now */
function show(now) {
  const hadFocus = byId("ties").contains(document.activeElement);
  const isNews = now.blocked !== person.blocked;
  person = now;
  set(byId("follow"), { "aria-pressed": now.followed });
  for (const id of ["challenge", "follow", "block"]) byId(id).hidden = now.blocked;
  for (const id of ["unblock", "blocked-note"]) byId(id).hidden = !now.blocked;
  if (isNews && hadFocus) byId(now.blocked ? "unblock" : "block").focus();
  if (isNews && !now.blocked)
    toast(tr("{name} is no longer blocked.", { name: user.name }), "good");
}

if (document.getElementById("ties")) {
  byId("follow").onclick = () => changeTie(person.followed ? "unfollow" : "follow", user, show);
  byId("block").onclick = () => changeTie("block", user, show);
  byId("report").onclick = () => askToReport([user]);
  byId("unblock").onclick = () => changeTie("unblock", user, show);
} else {
  byId("challenge-link").onclick = () => shareChallenge(user);
}
if (given.chart) explore(given.chart);
