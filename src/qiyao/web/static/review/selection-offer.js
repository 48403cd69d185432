// The button that appears under selected words, to use them as the chosen value.
import { messageOf } from "../lib/api.js";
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
    const selection = pane.selection();
    if (selection) list.useSelection(selection.words);
  };
  const keepSelection = (/** @type {Event} */ event) => event.preventDefault();
  const element = h("button.primary.offer", { hidden: true, on: { click: use, mousedown: keepSelection } });
  let latest = 0;
  const show = async () => {
    const [mine, selection] = [++latest, list.element.checkVisibility() && pane.selection()];
    if (!selection) element.hidden = true;
    const label = selection && (await selection.words.then(labelFor, messageOf));
    if (!selection || mine !== latest) return;
    fill(element, label).hidden = false;
    element.disabled = typeof label === "string";
    element.style.left = `${Math.max(selection.rectangle.left, 0)}px`;
    element.style.top = `${Math.min(selection.rectangle.bottom + 8, innerHeight - 48)}px`;
  };
  /** @param {{text: string}} words */
  const labelFor = ({ text }) => {
    if (list.row?.kind !== "field") return "先在右边选中要改的一项";
    return [h("span.one-line", `“${text}”`), `用作${list.row.name}`, keyCap("Enter")];
  };
  document.addEventListener("selectionchange", show, { signal });
  pane.framing.addEventListener("change", show);
  pane.scroller.addEventListener("scroll", show);
  list.addEventListener("move", () => pane.clearSelection());
  return { element, use };
}
