// The first screen: what needs attention.

import { showAgain } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card, screen } from "../parts/layout.js";
import { uploads } from "../uploads/uploads.js";
import { dueTable } from "./due.js";
import { emptyLedger } from "./ledger.js";

/** @param {Visit} visit */
export async function homeScreen({ signal }) {
  /** @type {[Api<"SearchResult">, Api<"Dues">]} */
  const [all, { due }] = await Promise.all([get("contracts", { limit: 0 }), get("due", { days: 30 })]);
  uploads.addEventListener("read", showAgain, { signal });
  return screen(
    { title: "待办" },
    all.count ? card({ title: "30 天内到期" }, dueTable(due)) : h("div.card", emptyLedger()),
  );
}
