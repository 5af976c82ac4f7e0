/** The forms that register, log in and look after an account. Each names its request. */

import { fill, html } from "turnhall/svg.js";
import { showDates } from "./dates.js";
import { byId } from "./dom.js";
import { attempt, base, client, copy, given } from "./page.js";

const goOn = () => location.assign(given.next ?? `${base}/`);

/** @type {Record<string, (reply: any, form: HTMLFormElement) => void>} */
const AFTERWARDS = {
  register: goOn,
  login: goOn,
  logout: goOn,
  delete_account: goOn,
  change_password: (_, form) => report(form, "good", "Changed. Your other sessions have ended."),
  new_token({ token }, form) {
    const button = html("button", { type: "button", class: "small" }, "Copy");
    button.onclick = () => copy(token, "Token");
    report(
      form,
      "good",
      "Keep this token, as it is shown only once: ",
      html("code", {}, token),
      button,
    );
  },
};

/** These change the list of sessions, and stay on the page. */
const CHANGE_SESSIONS = ["revoke_token", "change_password", "new_token"];

/**
 * @param {HTMLFormElement} form
 * @param {"good" | "bad"} kind
 * @param {...(Node | string)} words
 */
function report(form, kind, ...words) {
  fill(form.querySelector(".report") ?? form, html("p", { class: kind }, words));
}

/** Take the list from a fresh copy of the page. A reload would lose a token that is on show. */
async function refreshSessions() {
  const text = await fetch(location.href, { cache: "no-store" })
    .then((reply) => reply.text())
    .catch(() => "");
  const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("sessions");
  if (!fresh) return;
  document.getElementById("sessions")?.replaceWith(fresh);
  showDates(fresh);
}

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  const { keep_matches, ...fields } = Object.fromEntries(new FormData(form));
  return keep_matches ? { ...fields, keep_matches: keep_matches === "true" } : fields;
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { request } = form.dataset;
  if (!request) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const send = async () => {
    const reply = await client.ask(request, fieldsOf(form));
    form.reset();
    AFTERWARDS[request]?.(reply, form);
    if (CHANGE_SESSIONS.includes(request)) await refreshSessions();
  };
  await attempt(send, (message) => report(form, "bad", message));
  form.ariaBusy = null;
});

document.getElementById("ask-to-leave")?.addEventListener("click", () => {
  const question = byId("leaving");
  question.hidden = !question.hidden;
  byId("ask-to-leave").ariaExpanded = String(!question.hidden);
});
