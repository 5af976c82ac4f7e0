/** The comment on the position on show, and the buttons that change the tree. */

/** @import {Study} from "./study.js" */
import { tr, trc, trn } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";
import { attempt, toast } from "../page.js";

/** JSON can hold one, but the server would refuse the whole study. */
const HALF_CHARACTER = /\p{Surrogate}/gu;

const field = () => byId("comment", HTMLTextAreaElement);

/** @param {Study} study */
export function showEditing({ tree, node, address }) {
  const { saved, isChanged } = address;
  if (field().value !== node.comment) field().value = node.comment;
  set(field(), { disabled: false });
  set(byId("promote"), { disabled: !tree.promotable(node) });
  set(byId("delete"), { disabled: !tree.canDelete(node) });
  set(byId("undo"), { disabled: !tree.canUndo });
  set(byId("study-settings"), { hidden: !saved?.yours });
  set(byId("report-study"), { hidden: !saved || saved.yours });
  const isSaved = saved?.yours && !isChanged;
  set(byId("save"), {
    disabled: isSaved,
    class: saved?.yours && isChanged ? "small primary" : "small",
  });
  setText(byId("save"), isSaved ? trc("study", "Saved") : tr("Save"));
  if (saved) setText(byId("study-title"), saved.name);
}

/** @param {Study} study */
export function editingActions(study) {
  const { tree } = study;
  field().oninput = () =>
    edit(() => {
      try {
        tree.comment(study.node, field().value.replace(HALF_CHARACTER, "\ufffd"));
      } finally {
        study.edited();
      }
    });
  return {
    promote() {
      tree.promote(study.node);
      study.go(study.node);
    },
    delete() {
      const { node } = study;
      if (!tree.canDelete(node)) return;
      tree.delete(node);
      study.go(node.parent);
      const count = node.all().length;
      const text = trn(
        "{count} move deleted. Undo brings it back.",
        "{count} moves deleted. Undo brings them back.",
        count,
      );
      toast(text, "good");
    },
    undo: () => edit(() => study.go(tree.undo())),
  };
}

/** Make an edit, and say so if the study has no room for it. @param {() => void} change */
const edit = (change) => attempt(async () => change());
