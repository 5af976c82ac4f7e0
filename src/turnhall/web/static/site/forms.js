/** The forms that register, log in and look after an account. Each names its request. */

import { language, tr } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { showDates } from "./dates.js";
import { byId, icon } from "./dom.js";
import { attempt, base, client, copy, given } from "./page.js";

const goOn = () => location.assign(given.next ?? `${base}/`);

/** @type {Record<string, (reply: any, form: HTMLFormElement, sent: any) => unknown>} */
const AFTERWARDS = {
  register: goOn,
  login: goOn,
  logout: goOn,
  delete_account: goOn,
  reset_password: goOn,
  finish_oidc: goOn,
  start_oidc: ({ url }) => location.assign(url),
  unlink_oidc: () => refresh("provider"),
  set_email: () => refresh("email"),
  remove_email: () => refresh("email"),
  revoke_token: () => refresh("sessions"),
  set_reminders(_, form, { reminders }) {
    form.reminders.defaultChecked = reminders;
    report(form, "good", reminders ? tr("Reminders are on.") : tr("Reminders are off."));
  },
  forgot_password(_, form) {
    const words = tr(
      "If an account has that address, a mail is on its way. It may be in your spam folder.",
    );
    report(form, "good", words);
  },
  confirm_email(_, form) {
    report(form, "good", tr("Your address is confirmed."));
    form.querySelector("button")?.remove();
    byId("onward").hidden = false;
    byId("onward").focus();
  },
  change_password(_, form) {
    // With a first password, the page's other forms begin to ask for it.
    if (!form.password) return location.reload();
    report(form, "good", tr("Changed. Your other sessions have ended."));
    return refresh("email", "sessions");
  },
  new_token({ token }, form) {
    const button = html("button", { type: "button", class: "small" }, tr("Copy"));
    button.onclick = () => copy(token, { done: tr("Token copied.") });
    const words = tr("Keep this token, as it is shown only once:");
    report(form, "good", words, html("code", {}, token), button);
    return refresh("sessions");
  },
};

/**
 * @param {HTMLFormElement} form
 * @param {"good" | "bad"} kind
 * @param {...(Node | string)} words
 */
function report(form, kind, ...words) {
  fill(form.querySelector(".report") ?? form, html("p", { class: kind }, words));
}

/**
 * Take cards from a fresh copy of the page. A reload would lose a token that is on show.
 * @param {...string} ids
 */
async function refresh(...ids) {
  const text = await fetch(location.href, { cache: "no-store" })
    .then((reply) => reply.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const id of ids) {
    const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (!(old && fresh)) continue;
    const hadFocus = old.contains(document.activeElement);
    old.replaceWith(fresh);
    showDates(fresh);
    offerToReveal(fresh);
    if (hadFocus) fresh.focus();
  }
}

/**
 * Give each password a button that shows it, since typing blind on a phone goes wrong.
 * @param {ParentNode} root
 */
function offerToReveal(root) {
  for (const input of root.querySelectorAll("input")) {
    if (input.type !== "password") continue;
    const about = { type: "button", class: "quiet reveal", "aria-pressed": "false" };
    const button = html("button", { ...about, "aria-label": tr("Show") }, icon("eye"));
    /** @param {boolean} isShown */
    const show = (isShown) => {
      input.type = isShown ? "text" : "password";
      button.ariaPressed = String(isShown);
    };
    button.onclick = () => show(input.type === "password");
    // Or the browser would remember it as plain text.
    input.form?.addEventListener("submit", () => show(false));
    input.after(button);
  }
}

/** @param {HTMLFormElement} form @param {string} request */
function fieldsOf(form, request) {
  const typed = Object.fromEntries(new FormData(form));
  const keep = "keep_matches" in typed ? { keep_matches: typed.keep_matches === "true" } : {};
  if (request === "set_reminders") return { reminders: "reminders" in typed, language };
  if (request === "start_oidc") {
    const next = (given.next ?? location.pathname).slice(base.length);
    return { password: form.dataset.request === request ? typed.password : "", next, ...keep };
  }
  return { ...typed, ...keep, ...("email" in typed ? { language } : {}) };
}

/** @param {HTMLFormElement} form @param {string} request */
async function send(form, request) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const ask = async () => {
    const fields = fieldsOf(form, request);
    const reply = await client.ask(request, fields);
    if (request !== "set_reminders") form.reset();
    await AFTERWARDS[request]?.(reply, form, fields);
  };
  await attempt(ask, (message) => report(form, "bad", message));
  // The box shows what the server has, if it refused or the box was pressed again meanwhile.
  if (request === "set_reminders") form.reset();
  form.ariaBusy = null;
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.request) return;
  event.preventDefault();
  send(form, form.dataset.request);
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "reminders") {
    target.form?.requestSubmit();
  }
});

document.addEventListener("click", ({ target }) => {
  const form = /** @type {Element} */ (target).closest("[data-provider]")?.closest("form");
  if (form) send(form, "start_oidc");
});

document.getElementById("ask-to-leave")?.addEventListener("click", () => {
  const question = byId("leaving");
  question.hidden = !question.hidden;
  byId("ask-to-leave").ariaExpanded = String(!question.hidden);
});

offerToReveal(document);
