// The columns of the list of contracts, and the choice of which are shown.
import { currentAddress } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { attentionTags, contractLink, reviewAddress } from "../parts/contract.js";
import { button, checkbox, menu } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { tag } from "../parts/layout.js";

/** @typedef {Api<"Overview">} Contract */
/** @typedef {{name: string, cell: (contract: Contract) => Child, style?: string, order?: string}} ListColumn */

/** @type {Record<string, ListColumn>} */
const COLUMNS = {
  id: { name: "号", cell: (contract) => contract.id, style: "id", order: "id" },
  title: { name: "合同", cell: (one) => [contractLink(one), h("small", one.number)], style: "title", order: "title" },
  counterparty: { name: "对方", cell: (contract) => contract.counterparty, style: "party" },
  party_a: { name: "甲方", cell: (contract) => contract.party_a, style: "party", order: "party_a" },
  party_b: { name: "乙方", cell: (contract) => contract.party_b, style: "party", order: "party_b" },
  kind: { name: "类型", cell: (contract) => say(contract.kind), style: "nowrap" },
  total: { name: "金额", cell: amountCell, style: "number", order: "counted" },
  paid: { name: "已收付", cell: (one) => Number(one.paid) !== 0 && money(one.paid, one.currency), style: "number" },
  signed: { name: "签订日期", cell: (contract) => contract.signed, style: "nowrap", order: "signed" },
  ends: { name: "到期日", cell: (contract) => contract.ends, style: "nowrap", order: "ends" },
  state: { name: "状态", cell: stateCell, style: "tags", order: "doubtful" },
};
const HIDDEN_AT_FIRST = ["party_a", "party_b", "kind", "paid"];

/**
 * What counts, or else what the document states.
 * @param {Contract} contract
 */
function amountCell({ total, counted, amount_doubtful, currency, direction, note }) {
  if (!counted && amount_doubtful) return [total && h("mark", money(total, currency)), h("small", "未计入，待核对")];
  if (!counted) return total && [h("span.quiet", money(total, currency)), h("small", "不计入")];
  const about = [counted.basis !== "fixed" && say(counted.basis), say(direction)].filter(Boolean).join(" · ");
  return [h(counted.doubtful ? "mark" : "span", { title: note }, money(counted.amount, currency)), h("small", about)];
}

/** @param {Contract} contract */
function stateCell(contract) {
  const { standing, parent, document_type } = contract;
  const belongs = parent && h("a", { href: reviewAddress({ id: parent }), title: "它所属的合同" }, `→ ${parent}`);
  const isTermination = standing === "supplement" && document_type === "termination";
  const name = standing === "active" ? belongs && say(document_type) : say(isTermination ? document_type : standing);
  return [name && tag([name, " ", belongs]), attentionTags(contract)];
}

/** This browser remembers it. */
export class ColumnChoice {
  /** @type {Record<string, boolean>} */
  #isShown = JSON.parse(localStorage.getItem("columns") ?? "{}");
  /** @type {Record<string, Record<string, string>>} by a contract's id, and then by a column's name */
  #ownValues = {};
  /** @type {[string, ListColumn][]} */
  #columns = Object.entries(COLUMNS);
  #change;

  /**
   * @param {string[]} ownColumns
   * @param {(changes: import("../lib/api.js").Query) => unknown} change
   */
  constructor(ownColumns, change) {
    this.#change = change;
    for (const name of ownColumns) {
      const cell = (/** @type {Contract} */ { id }) => this.#ownValues[id]?.[name];
      this.#columns.splice(-1, 0, [`column:${name}`, { name, cell, style: "own" }]);
    }
    const boxes = this.#columns.map(([key, { name }]) =>
      checkbox(name, this.#shows(key), (isChecked) => {
        this.#isShown[key] = isChecked;
        localStorage.setItem("columns", JSON.stringify(this.#isShown));
        change({ page: currentAddress().query.page });
      }),
    );
    this.menu = menu([icon("table"), "显示的列"], [boxes, h("a", { href: "#settings" }, "管理自定义列…")]);
  }

  /**
   * @param {Contract[]} contracts
   * @returns {Promise<import("../parts/table.js").Column<Contract>[]>}
   */
  async shownFor(contracts) {
    const shown = this.#columns.filter(([key]) => this.#shows(key));
    if (shown.some(([key]) => !(key in COLUMNS))) {
      Object.assign(this.#ownValues, await get("own-values", { id: contracts.map(({ id }) => String(id)) }));
    }
    return shown.map(([, column]) => ({ ...column, header: this.#header(column) }));
  }

  /** @param {string} key */
  #shows(key) {
    return this.#isShown[key] ?? (key in COLUMNS && !HIDDEN_AT_FIRST.includes(key));
  }

  /** @param {ListColumn} column */
  #header({ name, order }) {
    if (!order) return name;
    const { query } = currentAddress();
    const isCurrent = (query.order ?? "id") === order;
    const sort = () => this.#change({ order, ascending: isCurrent && !query.ascending ? "1" : null });
    return button([name, isCurrent && icon(query.ascending ? "up" : "down")], sort, "sort");
  }
}
