// The list of contracts.
import { currentAddress } from "../lib/address.js";
import { get, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { reviewAddress, shownSums } from "../parts/contract.js";
import { button, downloadLink, searchBox, tabs } from "../parts/controls.js";
import { apiFilters, Filters, isFiltered } from "../parts/filters.js";
import { emptyState, loadedRegion, screen } from "../parts/layout.js";
import { listCard, loadPage, queryChanger, table } from "../parts/table.js";
import { addFilesButton, addFolderButton } from "../uploads/dropping.js";
import { askToMerge } from "../uploads/photo-dialogs.js";
import { uploads } from "../uploads/uploads.js";
import { ColumnChoice } from "./ledger-columns.js";

const VIEWS = {
  all: "全部",
  doubtful: "待核对",
  flagged: "有问题",
  inferred: "关联待确认",
  payable: "应付",
  receivable: "应收",
  uncounted: "不计金额",
};

/** With its filters and its page, for the way back from a contract. */
export function lastListAddress() {
  return sessionStorage.getItem("list") ?? "#ledger";
}

/** @param {Visit} visit */
export async function ledgerScreen({ signal }) {
  /** @type {Api<"FilterChoices">} */
  const choices = await get("filters");
  const list = new ContractList(choices.columns);
  await list.results.reload();
  uploads.addEventListener("read", list.results.reload, { signal });
  const [{ change }, { query }] = [list, currentAddress()];
  const filters = new Filters(choices, change);
  const toolbar = h(
    "div.bar",
    searchBox("搜索名称、编号、账号或条款里的文字", query.words ?? "", (words) => change({ words }, { replace: true })),
    tabs(VIEWS, query.view ?? "all", (view) => change({ view: view === "all" ? null : view })),
    h("span.grow"),
    filters.button,
    list.columns.menu,
  );
  const actions = [list.exportLink, addFilesButton()];
  return screen({ title: "台账", actions }, toolbar, filters.chips, list.results.element, list.selectionBar);
}

class ContractList {
  /** @type {Map<number, Api<"Overview">>} the rows that are ticked */
  selected = new Map();
  selectionBar = h("div.bar.selection", { hidden: true });
  exportLink = downloadLink("导出 Excel", url("export/xlsx"));
  results = loadedRegion(() => this.#draw());
  change = queryChanger(this.results);

  /** @param {string[]} ownColumns */
  constructor(ownColumns) {
    this.columns = new ColumnChoice(ownColumns, this.change);
  }

  async #draw() {
    const [filters, { order, ascending }] = [apiFilters(), currentAddress().query];
    /** @type {Api<"SearchResult">} */
    const found = await loadPage((range) => get("contracts", { ...filters, order, descending: !ascending, ...range }));
    if (currentAddress().screen === "ledger") sessionStorage.setItem("list", location.hash);
    this.exportLink.href = url("export/xlsx", filters);
    if (!found.count) return h("div.card", isFiltered() ? nothingMatches() : emptyLedger());
    const rows = table([this.#tickColumn(), ...(await this.columns.shownFor(found.contracts))], found.contracts, {
      addressOf: reviewAddress,
      isFaded: (contract) => contract.standing === "superseded",
    });
    return listCard(rows, { count: found.count, unit: "份", sums: shownSums(found.sums), reload: this.results.reload });
  }

  /** @returns {import("../parts/table.js").Column<Api<"Overview">>} */
  #tickColumn() {
    /** @param {Api<"Overview">} contract */
    const cell = (contract) => {
      const change = () => {
        if (!this.selected.delete(contract.id)) this.selected.set(contract.id, contract);
        this.#showSelection();
      };
      const properties = { checked: this.selected.has(contract.id), ariaLabel: `选中第 ${contract.id} 号` };
      return h("label", h("input", { type: "checkbox", ...properties, on: { change } }));
    };
    return { header: "", cell, style: "tick" };
  }

  #showSelection() {
    const contracts = [...this.selected.values()].sort((a, b) => a.id - b.id);
    const clear = () => {
      this.selected.clear();
      this.#showSelection();
      return this.results.reload();
    };
    const comparing = `#compare?before=${contracts[0]?.id}&after=${contracts[1]?.id}`;
    fill(
      this.selectionBar,
      h("span.grow", `已选 ${contracts.length} 份`, contracts.length === 1 && "。再选一份，可以比对或合并照片"),
      contracts.length === 2 && h("a.button.small", { href: comparing }, "比对这两份"),
      contracts.length > 1 && button("把照片合并成一份", () => askToMerge(contracts), "small"),
      button("取消选择", clear, "small"),
    ).hidden = !contracts.length;
  }
}

function nothingMatches() {
  return emptyState("search", "没有符合条件的合同", null, h("a.button", { href: "#ledger" }, "清除全部条件"));
}

export function emptyLedger() {
  const advice = "把合同文件、文件夹或压缩包拖到这个页面上，契要会读出双方、金额和日期。";
  return emptyState("contracts", "台账还是空的", advice, [addFilesButton("选择文件"), addFolderButton()]);
}
