/** What is wrong with a page in the pseudo-language: text in plain letters, or that does not fit. */
(allowed) => {
  const LABELS = [
    "aria-label",
    "aria-description",
    "aria-valuetext",
    "title",
    "alt",
    "placeholder",
  ];
  const UNREAD = "script, style, noscript, code, #language, #address, #pasted";
  const MAY_SLIDE = "#games, .pills, #best-line, :has(> table)";
  const SLACK = 2;
  const faults = new Set();

  const parentOf = (node) => node.parentElement ?? node.getRootNode().host;
  const named = (element) =>
    `${element.closest("[id]")?.id ?? ""} ${element.localName}.${element.classList[0] ?? ""}`;

  function read(text, element) {
    // Words in capitals are codes and names of formats.
    if (/[A-Za-z][a-z]/.test(text.replace(new RegExp(allowed, "g"), ""))) {
      faults.add(`untranslated in ${named(element)}: ${text.trim().slice(0, 80)}`);
    }
  }

  /** The box that this text is cut off by or spills out of, if any. */
  function tooSmall(node) {
    const range = new Range();
    range.selectNode(node);
    const text = range.getBoundingClientRect();
    const isWider = (box) => text.left < box.left - SLACK || text.right > box.right + SLACK;
    // A line's letters may stand a little proud of a tight box.
    const proud = (range.getClientRects()[0]?.height ?? 0) / 3;
    const isTaller = (box) => text.top < box.top - proud || text.bottom > box.bottom + proud;
    let [across, down, isInFlow] = [true, true, true];
    for (let element = parentOf(node); element; element = parentOf(element)) {
      const style = getComputedStyle(element);
      const box = element.getBoundingClientRect();
      if (style.display === "contents") continue;
      // It is for screen readers, is shown as a dot, or is on a map that pans.
      if (box.width <= 1 || element.matches(".note.online, .risk-map, .drawn-plane")) return null;
      across &&= !element.matches(MAY_SLIDE);
      down &&= !/auto|scroll/.test(style.overflowY);
      const isFrame = isInFlow && element instanceof HTMLElement && style.display !== "inline";
      if (across && style.textOverflow === "ellipsis" && element.scrollWidth > element.clientWidth)
        return element;
      isInFlow &&= style.position !== "absolute";
      if (across && (isFrame || style.overflowX !== "visible") && isWider(box)) return element;
      if (down && (isFrame || style.overflowY !== "visible") && isTaller(box)) return element;
      if (style.position === "fixed" || element.matches(":popover-open, :modal")) break;
    }
    return across && isWider({ left: 0, right: innerWidth }) ? document.body : null;
  }

  function visit(node) {
    if (node instanceof Text && node.data.trim()) {
      const element = parentOf(node);
      read(node.data, element);
      const isSeen = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
      const box = isSeen && /[À-ʯḀ-ỿ]/.test(node.data) && tooSmall(node);
      if (box) faults.add(`too big for ${named(box)}: ${node.data.trim().slice(0, 80)}`);
    } else if (node instanceof Element && !node.matches(UNREAD)) {
      for (const label of LABELS) read(node.getAttribute(label) ?? "", node);
      for (const child of [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])])
        visit(child);
    }
  }

  read(document.title, document.head);
  visit(document.body);
  if (document.documentElement.scrollWidth > innerWidth) faults.add("it scrolls sideways");
  return [...faults];
};
