// Who changed what.
import { h } from "../lib/dom.js";
import { minuteOf } from "../lib/format.js";
import { emptyState } from "../parts/layout.js";

/** @param {Api<"ShownChange">[]} changes */
export function historyList(changes) {
  if (!changes.length) return emptyState("clock", "还没有人改过", "每次确认和修改都会记在这里。");
  return h("ol.history", changes.map(entry));
}

/** @param {Api<"ShownChange">} change */
function entry({ at, who, action, name, before, after }) {
  const values = before === after ? after : [h("del", before || "（空）"), " → ", h("ins", after || "（空）")];
  return h("li", h("small", `${minuteOf(at)} · ${who}`), h("b", action, name), h("div", values));
}
