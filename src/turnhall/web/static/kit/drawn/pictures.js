/** The author's pictures, and the spots on them. */

import { mark } from "../colours.js";
import { tr } from "../language.js";
import { html, svg } from "../svg.js";
import { choosable, looks, spoken, tint } from "./looks.js";

/** @import {Piece, Scene} from "./types.js" */

/** @param {Piece} piece @param {Scene} scene */
export function picture(piece, scene) {
  const { size = 1, spot_size: spotSize, is_map: isMap } = piece.value;
  const frame = frameOf(piece, scene);
  const [own, control] = [looks(piece, scene), choosable(piece, scene)];
  const style = {
    ...own.style,
    "--art-size": size,
    "--art-shape": frame.shape,
    "--art-wide": frame.width,
    "--art-tall": frame.height,
    "--art-spot": spotSize,
  };
  // What stands on it speaks for itself, and may be a button, which another button cannot hold.
  const holdsPieces = piece.parts?.some((part) => typeof part !== "string");
  const said = spoken(holdsPieces ? { ...piece, parts: [] } : piece, scene);
  const { "aria-disabled": disabled, "aria-pressed": pressed, ...handling } = control ?? {};
  const button = {
    role: "button",
    tabindex: 0,
    "aria-disabled": disabled,
    "aria-pressed": pressed,
  };
  const name = { ...(control ? button : said && { role: "img" }), "aria-label": said || null };
  const parts = isMap
    ? spotsOf(piece).map((spot, index) => drawSpot(spot, index, frame, scene))
    : scene.inside(piece).map((part) => (typeof part === "string" ? html("p", {}, part) : part));
  const attributes = { ...own, style, "data-map": isMap, ...handling };
  return html(
    "span",
    { ...attributes, ...(!holdsPieces && name) },
    art(piece, scene, holdsPieces ? name : {}),
    parts.length > 0 && html("span", { class: "drawn-on" }, parts),
  );
}

/** A picture behind the whole board. @param {Piece} piece @param {Scene} scene */
export function wallpaper(piece, scene) {
  const style = { "--art-shape": frameOf(piece, scene).shape };
  return html("div", { class: "drawn-wallpaper", style }, art({ ...piece, label: "" }, scene, {}));
}

/** Whether a piece has spots on which something can be chosen. @param {Piece | string} piece */
export function hasLiveSpots(piece) {
  /** @param {Piece | string} part @param {boolean} isOnSpot @returns {boolean} */
  const isLive = (part, isOnSpot) =>
    typeof part !== "string" &&
    Boolean(
      (isOnSpot && (part.moves || part.steps)) ||
        part.parts?.some((inner) => isLive(inner, isOnSpot || part.kind === "spot")),
    );
  return isLive(piece, false);
}

/** @param {Piece} piece */
export function spotsOf({ parts = [] }) {
  return /** @type {Piece[]} */ (parts);
}

/**
 * How a picture lies once it is turned. Lengths are in its own widths.
 * @param {Piece} piece
 * @param {Scene} scene
 */
export function frameOf({ value }, { files }) {
  const [, , columns, rows] = value.cell ?? [0, 0, 1, 1];
  const whole = files.find(value.file).shape;
  const shape = whole ? round((whole * rows) / columns) : 1;
  const angle = ((value.rotation ?? 0) * Math.PI) / 180;
  const [cos, sin] = [round(Math.cos(angle)), round(Math.sin(angle))];
  const [width, height] = Math.abs(sin) > Math.abs(cos) ? [1 / shape, 1] : [1, 1 / shape];
  /** Where a spot is, from the picture's centre. @returns {[number, number]} */
  const offset = (/** @type {Piece} */ { value: [x, y] }) => {
    const [dx, dy] = [x - 0.5, (y - 0.5) / shape];
    return [round(dx * cos - dy * sin), round(dx * sin + dy * cos)];
  };
  return { shape, width, height, cos, sin, offset };
}

/** @param {Piece} piece @param {Scene} scene @param {import("../svg.js").Attributes} name */
function art(piece, scene, name) {
  const { file, cell = [0, 0, 1, 1] } = piece.value;
  const [column, row, columns, rows] = cell;
  const { address, shape } = scene.files.find(file);
  const { cos, sin } = frameOf(piece, scene);
  const colour = tint(piece, scene);
  const [x, y] = [column / (columns - 1 || 1), row / (rows - 1 || 1)];
  const layer = `url("${address}") ${x * 100}% ${y * 100}% / ${columns * 100}% ${rows * 100}%`;
  // Between two matrices a browser turns the short way round.
  const style = { "--art": shape && layer, transform: `matrix(${[cos, sin, -sin, cos, 0, 0]})` };
  const shows = JSON.stringify([file, cell, colour?.name]);
  const missing = address ? null : (piece.label ?? file);
  return html(
    "span",
    { class: "drawn-art", style, "data-shows": shows, "data-missing": missing, ...name },
    // So that colour is not the only sign of whose it is.
    colour?.mark && shape ? svg("svg", { viewBox: "-6 -6 12 12" }, mark(colour)) : null,
  );
}

/**
 * @param {Piece} spot
 * @param {number} index
 * @param {ReturnType<typeof frameOf>} frame
 * @param {Scene} scene
 */
function drawSpot(spot, index, frame, scene) {
  const [x, y] = frame.offset(spot);
  const crowd = Math.ceil(Math.sqrt(spot.parts?.length ?? 1));
  const parts = (spot.parts ?? []).map((part) => {
    if (typeof part === "string") return html("p", {}, part);
    if (part.kind !== "cell") return scene.inside({ kind: "spot", parts: [part] });
    const control = choosable(part, scene);
    const role = control ? { role: "button", tabindex: 0, ...control } : { role: "img" };
    const name = {
      "aria-label": spoken(part, scene) || tr("Spot {number}", { number: index + 1 }),
    };
    const inside = html("span", { inert: true }, scene.inside(part));
    return html("span", { ...looks(part, scene), class: "drawn-target", ...role, ...name }, inside);
  });
  const style = { "--spot-x": x, "--spot-y": y, "--crowd": crowd };
  return html("span", { class: "drawn-spot", "data-shows": `${spot.value}`, style }, parts.flat());
}

/** @param {number} number */
function round(number) {
  return Math.round(number * 1e4) / 1e4;
}
