/** The sky behind a board, and the flap over a secret. */

import { tr } from "../language.js";
import { html, set } from "../svg.js";
import { box } from "./layout.js";
import { wallpaper } from "./pictures.js";

/** @import {Piece, Scene} from "./types.js" */

let flaps = 0;

/** @param {Piece} piece @param {Scene} scene */
export function backdrop(piece, scene) {
  if (piece.value)
    return set(box({ ...piece, kind: "column" }, scene), { "data-sky": piece.value });
  const [picture, ...parts] = /** @type {Piece[]} */ (piece.parts);
  const column = box({ kind: "column", parts }, scene);
  column.append(wallpaper(picture, scene));
  return column;
}

/** @param {Piece} piece @param {Scene} scene */
export function flap(piece, scene) {
  const id = `drawn-flap-${flaps++}`;
  const opener = { type: "button", class: "drawn-button", popovertarget: id };
  // It covers the page, so that the tap that shuts it cannot also make a move.
  const cover = html(
    "div",
    { id, popover: "auto", role: "dialog", "aria-label": piece.label },
    box({ ...piece, kind: "column" }, scene),
    html("button", { ...opener, autofocus: true }, tr("Hide")),
  );
  cover.onclick = (event) => {
    event.preventDefault();
    document.getElementById(id)?.hidePopover();
  };
  return html("div", { class: "drawn-flap" }, html("button", opener, piece.label), cover);
}
