/** Keeps a study and the place in it in the page's address, so that a reload brings them back. */

/** @import {Node, Tree} from "./tree.js" */
/** @import {Saved, StudyData} from "./types.js" */
import { given } from "../page.js";
import { boardPath, pack, savedPath, unpack } from "./links.js";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_MS = 350;
const UNWRITTEN = "turnhall.study";
/** No study packs into less. The skip link has a hash too. */
const SHORTEST = 12;

export const hasStudy = () => location.hash.length > SHORTEST;

/** @param {string} name */
const asked = (name) => Number.parseInt(new URLSearchParams(location.search).get(name) ?? "", 10);

/**
 * The study that the address holds: undefined if it has none, and null if that is damaged.
 * @returns {Promise<StudyData | null | undefined>}
 */
export async function addressedStudy() {
  const left = takeUnwritten();
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // A reload takes the address as it was when the reload began, which may be a moment too soon.
  const isReload = arrival?.type === "reload" && left?.path === location.pathname;
  if (isReload || left?.href === location.href) {
    history.replaceState(null, "", left.search + (left.text ? location.hash : ""));
    return left.text ? JSON.parse(left.text) : undefined;
  }
  return hasStudy() ? unpack(location.hash.slice(1)) : undefined;
}

/** @param {Tree} tree */
export function addressedNode({ root, played }) {
  const main = played ?? root.variation();
  return root.all()[asked("node")] ?? main[asked("ply")] ?? main[main.length - 1];
}

export class Address {
  /** @type {Saved | null} The saved study that is open, at the version that this page began from. */
  saved = given.saved ? { ...given.saved, version: asked("version") || given.saved.version } : null;
  #tree;
  #shown;
  #timer = 0;
  #packed = { text: "", hash: "" };

  /**
   * @param {Tree} tree
   * @param {() => Node} shown
   * @param {string | null} stored What the page would open with no hash, if that is known.
   */
  constructor(tree, shown, stored) {
    this.#tree = tree;
    this.#shown = shown;
    this.stored = stored;
    // Packing cannot finish while the page goes, so the last edits wait in the tab's storage.
    const keep = () => this.#keepUnwritten();
    addEventListener("pagehide", keep);
    addEventListener("hashchange", () => {
      if (!hasStudy()) return this.update();
      clearTimeout(this.#timer);
      removeEventListener("pagehide", keep);
      location.reload();
    });
  }

  get isChanged() {
    return this.#tree.text() !== this.stored;
  }

  /** Have the address follow the page, soon. */
  update() {
    this.#timer ||= setTimeout(() => this.write(), ADDRESS_MS);
  }

  async write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { saved } = this;
    const path = saved ? savedPath(saved.id) : location.pathname;
    const href = path + this.#search() + (this.isChanged ? await this.#hash() : "");
    // A save meanwhile has written a newer one.
    if (saved === this.saved) history.replaceState(null, "", href);
  }

  /** A link that shows anyone what is here now. It opens no private study. */
  async link() {
    const { saved, isChanged } = this;
    const isStored = saved ? saved.shared && !isChanged : Boolean(given.record);
    const own = saved ? savedPath(saved.id) : location.pathname;
    const path = isStored ? own : boardPath(this.#tree.terms.game);
    const place = this.#place();
    return location.origin + path + place + (isStored && !isChanged ? "" : await this.#hash());
  }

  #place() {
    const [node, { root, played }] = [this.#shown(), this.#tree];
    const isMain = (played ?? root.variation())[node.ply] === node;
    return isMain ? `?ply=${node.ply}` : `?node=${root.all().indexOf(node)}`;
  }

  #search() {
    return this.#place() + (this.saved && this.isChanged ? `&version=${this.saved.version}` : "");
  }

  async #hash() {
    const text = this.#tree.text();
    const hash = text === this.#packed.text ? this.#packed.hash : `#${await pack(text)}`;
    this.#packed = { text, hash };
    return hash;
  }

  #keepUnwritten() {
    const text = this.isChanged ? this.#tree.text() : null;
    const left = { href: location.href, path: location.pathname, search: this.#search(), text };
    try {
      sessionStorage.setItem(UNWRITTEN, JSON.stringify(left));
    } catch {
      // Storage is forbidden. The address has all but the last moment's edits.
    }
  }
}

function takeUnwritten() {
  try {
    const left = JSON.parse(sessionStorage.getItem(UNWRITTEN) ?? "null");
    sessionStorage.removeItem(UNWRITTEN);
    return left;
  } catch {
    return null;
  }
}
