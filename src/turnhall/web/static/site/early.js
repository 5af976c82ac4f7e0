/** Runs before a page's other files have come, and covers for those that are late or lost. */

{
  const RETRY_MS = 2000;
  /** A file that arrives and is still no use must not reload the page for ever. */
  const MOST_RELOADS = 3;
  const RELOADS = "turnhall.reloads";
  const { dataset } = document.documentElement;
  let isWhole = true;
  let isMending = false;

  /**
   * Reload once the server answers. A page remembers a failed module, so it cannot try again.
   * @param {string} url
   */
  const reloadWhenThere = async (url) => {
    const reply = await fetch(url).catch(() => null);
    if (!reply || reply.status >= 500) {
      dataset.lost = "";
      setTimeout(() => reloadWhenThere(url), RETRY_MS);
      return;
    }
    delete dataset.lost;
    const reloads = Number(sessionStorage.getItem(RELOADS));
    isMending = reply.ok && reloads < MOST_RELOADS;
    if (!isMending) return;
    sessionStorage.setItem(RELOADS, `${reloads + 1}`);
    location.reload();
  };

  /** @param {Event} event */
  const mend = ({ target }) => {
    if (!(target instanceof HTMLLinkElement || target instanceof HTMLScriptElement)) return;
    isWhole = false;
    if (!isMending) reloadWhenThere("src" in target ? target.src : target.href);
    isMending = true;
  };

  /**
   * Hold back a form that is sent before the page's script, which handles it, has loaded. A
   * `data-plain` one needs no script.
   * @param {SubmitEvent} event
   */
  const hold = (event) => {
    const form = event.target;
    if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
    if ("plain" in form.dataset) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    addEventListener("DOMContentLoaded", () => {
      form.ariaBusy = null;
      if (isWhole) form.requestSubmit();
    });
  };

  dataset.loading = "";
  addEventListener("DOMContentLoaded", () => delete dataset.loading);
  addEventListener("error", mend, { capture: true });
  addEventListener("submit", hold);
  addEventListener("pagehide", () => {
    try {
      if (isWhole) sessionStorage.removeItem(RELOADS);
    } catch {
      // Storage is switched off, and nothing was counted.
    }
  });
}
