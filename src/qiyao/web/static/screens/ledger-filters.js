import { currentAddress } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { say } from "../lib/wording.js";
import { select } from "../parts/controls.js";

const KINDS = ["sale", "service", "lease", "construction", "processing", "transport", "licence", "loan", "other"];

/** The address's filters, as the API takes them. */
export function apiFilters() {
  const { page: _page, order: _order, ascending: _ascending, ...filters } = currentAddress().query;
  return filters;
}

/**
 * @param {Api<"Settings">} _settings
 * @param {(changes: import("../lib/api.js").Query) => unknown} change
 */
export function filterBar(_settings, change) {
  const kinds = { "": "各种类型", ...Object.fromEntries(KINDS.map((kind) => [kind, say(kind)])) };
  const toggle = select("类型", kinds, currentAddress().query.kind ?? "", (kind) => change({ kind }));
  return { toggle, element: h("div", { hidden: true }) };
}
