/** Dates in the reader's own zone and language. */

/** @param {ParentNode} root */
export function showDates(root) {
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const today = date.toDateString() === new Date().toDateString() && "exact" in time.dataset;
    time.title = date.toLocaleString();
    time.textContent = date.toLocaleString(
      [],
      today ? { timeStyle: "short" } : { dateStyle: "medium" },
    );
  }
}
