/** Shows, under Fair dice on a replay, what this browser has checked. */

/** @import {Frame} from "../frames.js" */
import { tr } from "turnhall/language.js";
import { fill, html, set } from "turnhall/svg.js";
import { byId, icon } from "../dom.js";
import { runChecks } from "./checks.js";

const LOOKS = {
  passed: { icon: "tick", label: tr("Checked") },
  failed: { icon: "cross", label: tr("Failed") },
  unchecked: { icon: "minus", label: tr("Not checked") },
};

/**
 * @param {Frame[]} frames
 * @param {(ply: number) => void} seek
 */
export async function reportOnDice(frames, seek) {
  const checks = await runChecks(frames);
  const rows = checks.map(({ verdict, text, ply }) => {
    const look = LOOKS[verdict];
    const mark = html("span", { role: "img", "aria-label": look.label }, icon(look.icon));
    const link = { class: "small", onclick: () => seek(ply ?? 0) };
    const button = ply !== undefined && html("button", link, tr("Show"));
    return html("li", { "data-check": verdict }, mark, html("span", {}, text), button);
  });
  fill(byId("checks"), rows);

  const verdicts = new Set(checks.map(({ verdict }) => verdict));
  const worst = verdicts.has("failed")
    ? "failed"
    : verdicts.has("unchecked")
      ? "unchecked"
      : "passed";
  const isPartial = worst === "unchecked" && verdicts.has("passed");
  const label = isPartial ? tr("Partly checked") : LOOKS[worst].label;
  fill(set(byId("dice-verdict"), { "data-check": worst }), label);
  if (worst !== "failed" && location.hash !== "#dice") return;
  set(byId("dice"), { open: true }).scrollIntoView({ block: "nearest" });
}
