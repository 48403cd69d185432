// The button that appears under selected words, to use them as the chosen value.
import { fill, h } from "../lib/dom.js";
import { keyCap } from "./keys.js";

/**
 * The selection is looked up when it is used, so one that was clicked away is never saved.
 * @param {import("../document/pane.js").DocumentPane} pane
 * @param {import("./row-list.js").RowList} list
 * @param {AbortSignal} signal
 */
export function selectionOffer(pane, list, signal) {
  const use = () => {
    const selection = pane.text.selection();
    if (selection) list.useSelection(selection);
  };
  const keepSelection = (/** @type {Event} */ event) => event.preventDefault();
  const element = h("button.primary.offer", { hidden: true, on: { click: use, mousedown: keepSelection } });
  const show = () => {
    const selection = list.element.checkVisibility() && pane.text.selection();
    element.hidden = !selection;
    if (!selection) return;
    element.disabled = list.row?.kind !== "field";
    fill(element, element.disabled ? "先在右边选中要改的一项" : [`用作“${list.row?.name}”`, keyCap("Enter")]);
    element.style.left = `${selection.rectangle.left}px`;
    element.style.top = `${Math.min(selection.rectangle.bottom + 8, innerHeight - 48)}px`;
  };
  document.addEventListener("selectionchange", show, { signal });
  pane.scroller.addEventListener("scroll", show);
  list.addEventListener("move", () => pane.clearSelection());
  return { element, use };
}
