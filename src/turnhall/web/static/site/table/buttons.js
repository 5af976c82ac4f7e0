/** Buttons that send a command to the table. */

/** @import {Attributes} from "turnhall/svg.js" */
/** @import {Question} from "./slips.js" */
import { html } from "turnhall/svg.js";
import { icon } from "../dom.js";
import { askFirst } from "./slips.js";

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes] With `icon`, the name of one to go before the label.
 */
export function button(label, onclick, { icon: name, ...attributes } = {}) {
  const picture = typeof name === "string" && icon(name);
  return html("button", { "data-key": label, onclick, ...attributes }, picture, label);
}

/**
 * A button that can end a match, and so asks first.
 * @param {string} label
 * @param {Question} question
 * @param {() => unknown} act
 * @param {Attributes} [attributes]
 */
export function graveButton(label, question, act, attributes) {
  const asks = { "data-key": question.yes, "aria-haspopup": "dialog", ...attributes };
  const element = button(label, () => askFirst(element, question, act), asks);
  return element;
}
