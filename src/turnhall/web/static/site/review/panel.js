/** What the page says beside the board: chances, the verdict on a move, and the bot's own moves. */

/** @import {Child} from "turnhall/svg.js" */
/** @import {Node} from "./tree.js" */
/** @import {Study} from "./study.js" */
/** @import {Step} from "./types.js" */
import { COLOURS } from "turnhall/colours.js";
import { tr, trNodes, trn } from "turnhall/language.js";
import { fill, html, keep, set } from "turnhall/svg.js";
import { byId, isolated, setText } from "../dom.js";
import { disc } from "../marks.js";
import { unseen } from "../seats.js";
import { result } from "../words.js";
import { studied } from "./heat.js";
import { turningPoint } from "./story.js";
import { MARKS, outlook, percent, prospect } from "./words.js";

const CANDIDATES = 3;

/**
 * @param {Study} study
 * @param {Node} node
 */
export function showPanel(study, node) {
  fill(byId("seats"), seatRows(study, node));
  const { headline, detail } = status(study, node);
  setText(byId("headline"), headline);
  set(byId("headline"), { class: node.appraisal?.verdict?.mark });
  // Kept while they would say the same, so that a button is not replaced under a finger.
  const key = node.appraisal ?? detail.join();
  keep(byId("detail"), study.verdictOn(node) ?? key, () => detail);
  keep(byId("candidates"), key, () => candidates(study, node));
  keep(byId("best-line"), key, () => bestVariation(study, node));
  showStory(study, node);
}

/** @param {Study} study @param {Node} node */
function seatRows({ players, tree }, node) {
  const { diagram, appraisal } = node;
  return players.map(({ name, colour }, seat) => {
    const moves = tree.spine(node).filter(({ entry }) => entry?.seat === seat);
    const counts = Object.entries(MARKS).map(([mark, { sign, counted }]) => {
      const count = moves.filter((move) => move.appraisal?.verdict?.mark === mark).length;
      const words = counted(count);
      const seen = html("span", { "aria-hidden": true }, `${count} `, html("b", {}, sign));
      return count > 0 && html("span", { class: mark, title: words }, seen, unseen(words));
    });
    const look = diagram.seat === seat ? "seat active" : "seat";
    return html(
      "li",
      { class: look, style: { "--colour": COLOURS[colour].fill } },
      disc(colour, seat),
      html("span", { class: "who" }, html("span", {}, isolated(name)), html("small", {}, counts)),
      html(
        "b",
        { class: "chance" },
        appraisal?.provisional ? "≈ " : "",
        appraisal && percent(appraisal.chances[seat], appraisal.proven),
      ),
    );
  });
}

/**
 * @param {Study} study
 * @param {Node} node
 * @returns {{headline: string, detail: Child[]}}
 */
function status(study, node) {
  const { players, judging } = study;
  const { diagram, appraisal, parent, refusal } = node;
  const mover = players[diagram.seat ?? -1];
  const turn = mover ? tr("{name} to move.", { name: mover.name }) : "";
  const verdict = study.verdictOn(node);
  if (appraisal && verdict?.mark && parent) {
    const { mark, loss, better } = verdict;
    const move = stepButton(study, parent, better, 0, study.name(better[0]), "small primary");
    const chance = appraisal.chances[better[0].seat];
    const detail =
      appraisal.proven && !diagram.outcome
        ? trNodes("{outlook}. Better was {move}", { outlook: outlook(appraisal, players), move })
        : trNodes("From {before} to {after}. Better was {move}", {
            before: percent(
              parent.appraisal?.chances[better[0].seat] ?? chance + loss,
              parent.appraisal?.proven,
            ),
            after: percent(chance, appraisal.proven),
            move,
          });
    return { headline: MARKS[mark].headline(study.nameOf(node)), detail };
  }
  if (diagram.outcome) {
    const { headline, detail } = result(diagram.outcome, players);
    return { headline, detail: [detail] };
  }
  if (appraisal?.provisional) {
    return {
      headline: outlook(appraisal, players),
      detail: [tr("Not final: the bot was cut short.")],
    };
  }
  if (appraisal) return { headline: outlook(appraisal, players), detail: [turn] };
  if (refusal) return { headline: tr("Not judged"), detail: [refusal] };
  return { headline: tr("Thinking…"), detail: [judging.holdUp ?? turn] };
}

/** @param {Study} study @param {Node} node */
function candidates(study, node) {
  const known = node.appraisal ? studied(node.appraisal, node.diagram.moves.length) : [];
  return known.slice(0, CANDIDATES).map((candidate) => {
    const label = [html("span", {}, study.name(candidate)), html("b", {}, prospect(candidate))];
    return stepButton(study, node, [candidate], 0, label, "small");
  });
}

/** @param {Study} study @param {Node} node */
function bestVariation(study, node) {
  const variation = node.appraisal?.line ?? [];
  if (variation.length < 2) return [];
  const steps = variation.map((step, at) => {
    const label = [disc(study.players[step.seat].colour, step.seat), study.name(step)];
    return stepButton(study, node, variation, at, label, "quiet");
  });
  return [html("span", { class: "muted" }, tr("Best line")), ...steps];
}

/**
 * A button that plays a variation from a node, and stops at one of its steps.
 * @param {Study} study
 * @param {Node} from
 * @param {Step[]} variation
 * @param {number} at
 * @param {Child | Child[]} label
 * @param {string} look
 */
function stepButton(study, from, variation, at, label, look) {
  return html("button", { class: look, onclick: () => study.follow(from, variation, at) }, label);
}

/**
 * Show the way back from a variation, or else where a match turned.
 * @param {Study} study
 * @param {Node} node
 */
function showStory(study, node) {
  const { tree, judging, players } = study;
  if (!tree.played) return;
  /** @param {string} text @param {string} [label] @param {() => void} [onclick] */
  const tell = (text, label, onclick) =>
    keep(byId("story"), text, () => [
      html("p", {}, text),
      label && html("button", { class: "small", onclick }, label),
    ]);

  const left = judging.backlog().length;
  if (tree.isAside(node)) {
    return tell(tr("You are trying a line."), tr("Back to the game"), study.back);
  }
  if (left > 0) {
    const { length } = tree.played;
    const done = trn(
      "{done} of {count} position judged.",
      "{done} of {count} positions judged.",
      length,
      { done: length - left },
    );
    return tell(judging.holdUp ?? done);
  }
  const refused = tree.played.find(({ refusal }) => refusal);
  if (tree.played.some(({ appraisal }) => !appraisal)) {
    return tell(refused?.refusal ?? tr("Thinking…"));
  }
  if (tree.played.some(({ appraisal }) => appraisal?.provisional)) {
    return tell(
      tr("The bot was cut short, so this review is not final."),
      tr("Try again"),
      judging.retry,
    );
  }
  const turn = turningPoint(tree.played, study.sheet.outcome?.places ?? []);
  if (!turn) return tell(tr("No clear turning point was found."));
  const { name } = players[turn.entry?.seat ?? 0];
  const values = { number: turn.number, move: study.nameOf(turn), name };
  const text = tr("The turning point was move {number}, {move}, by {name}.", values);
  return tell(text, tr("See why"), () => study.go(turn));
}
