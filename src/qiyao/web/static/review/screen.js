// One contract, side by side with what was read from it.

import { DocumentPane } from "../document/pane.js";
import { changeQuery, currentAddress, go, showAgain } from "../lib/address.js";
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { reviewAddress } from "../parts/contract.js";
import { button, tabs } from "../parts/controls.js";
import { loadedRegion } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { familyPanel } from "./family-panel.js";
import { reviewHeader } from "./header.js";
import { historyList } from "./history.js";
import { listenForKeys, showKeys } from "./keys.js";
import { paymentsPanel } from "./payments-panel.js";
import { RowList } from "./row-list.js";
import { valueRows } from "./rows.js";
import { selectionOffer } from "./selection-offer.js";
import { Session } from "./session.js";
import { askToSwap } from "./swap-dialog.js";
import { valuesPanel } from "./values-panel.js";

const TABS = { values: "核对", payments: "收付款", family: "关联文件", history: "修改记录" };

/** @param {Visit} visit */
export async function reviewScreen({ id, signal }) {
  /** @type {[Api<"ReviewSheet">, Api<"Layout">]} */
  const [sheet, layout] = await Promise.all([get(`contracts/${id}/review`), get(`contracts/${id}/layout`)]);
  return new Review(sheet, layout, signal).element;
}

class Review {
  #tab = "values";
  #otherPanel = loadedRegion(() => this.#drawTab());
  #isLeaving = false;
  #hadDoubts = false;

  /**
   * @param {Api<"ReviewSheet">} sheet
   * @param {Api<"Layout">} layout
   * @param {AbortSignal} signal
   */
  constructor(sheet, layout, signal) {
    this.signal = signal;
    this.text = layout.text;
    this.session = new Session(sheet);
    this.pane = new DocumentPane(sheet, layout, "选中或框住正确的文字，可以直接改正");
    this.list = new RowList(this.session);
    this.offer = selectionOffer(this.pane, this.list, signal);
    this.values = valuesPanel(this.list, () => showKeys(this.#shortcuts()));
    this.tabs = tabs(TABS, "values", (tab) => this.#showTab(tab), "tabs");
    const header = reviewHeader(this.session, layout, () => this.#openNext());
    const side = h("div.side", this.tabs, this.values.element, this.#otherPanel.element);
    this.#otherPanel.element.classList.add("panel");
    this.element = h("section.review", header, this.pane.element, side, this.offer.element);
    this.element.addEventListener("shown", () => this.#start());
  }

  #start() {
    const { session, list, signal } = this;
    session.addEventListener("change", () => this.#showSheet(), { signal });
    list.addEventListener("move", () => this.pane.pointAt(list.row?.places ?? []), { signal });
    addEventListener("focus", () => list.isEditing || session.refresh().catch(() => {}), { signal });
    addEventListener("beforeunload", (event) => list.unsaved.length && event.preventDefault(), { signal });
    signal.addEventListener("abort", () => this.#warnOfUnsaved());
    listenForKeys(this.#shortcuts(), signal);
    list.chooseFirst();
    this.#showSheet();
    this.#showTab(currentAddress().query.tab);
  }

  async #warnOfUnsaved() {
    await this.session.settled();
    const { sheet } = this.session;
    if (!this.list.unsaved.length || currentAddress().id === sheet.id) return;
    toast(
      `“${sheet.title}”里还有没保存的内容`,
      "bad",
      button("回去看", () => go(reviewAddress(sheet))),
    );
  }

  #showSheet() {
    const { sheet } = this.session;
    if (sheet.text !== this.text) return showAgain(); // it was read again
    const hasDoubts = valueRows(sheet).some((row) => row.doubtful);
    if (this.#hadDoubts && !hasDoubts) toast("待核对的都看完了。按 N 打开下一份");
    this.#hadDoubts = hasDoubts;
    this.pane.markValues(valueRows(sheet));
    this.pane.pointAt(this.list.row?.places ?? []);
  }

  /** @param {string} tab */
  #showTab(tab) {
    this.#tab = Object.hasOwn(TABS, tab) ? tab : "values";
    const showsValues = this.#tab === "values";
    changeQuery({ tab: showsValues ? null : this.#tab }, { replace: true });
    this.tabs.mark(this.#tab);
    this.values.element.hidden = !showsValues;
    fill(this.#otherPanel.element).hidden = showsValues;
    if (showsValues) this.list.choose(this.list.key, this.list.isEditing);
    else this.#otherPanel.reload();
  }

  async #drawTab() {
    const { session } = this;
    const showChange = () => Promise.all([session.refresh(), this.#otherPanel.reload()]);
    await session.settled();
    if (this.#tab === "payments") return paymentsPanel(session, showChange);
    if (this.#tab === "family") return familyPanel(session, showChange);
    return historyList(session.sheet.history);
  }

  /** From the moment that it is asked for, no key reaches this contract. */
  async #openNext() {
    this.#isLeaving = this.element.inert = true;
    try {
      await this.session.settled();
      const next = this.list.unsaved.length ? null : await nextDoubtful(this.session.sheet.id);
      if (this.signal.aborted) return;
      if (next) return go(reviewAddress(next));
    } finally {
      this.#isLeaving = this.element.inert = this.signal.aborted;
    }
    const [unsaved] = this.list.unsaved;
    this.#showTab("values");
    this.list.choose(unsaved ?? this.list.key);
    toast(unsaved ? "这里还有没保存的内容，请先保存或放弃" : "没有别的待核对合同了", unsaved ? "bad" : "good");
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  #shortcuts() {
    const { list, pane } = this;
    const enter = () => (pane.selection() ? this.offer.use() : list.confirm());
    const onValues = [
      { keys: ["ArrowDown"], does: "下一项", action: () => list.step(1), repeats: true },
      { keys: ["ArrowUp"], does: "上一项", action: () => list.step(-1), repeats: true },
      { keys: ["Enter"], does: "确认，或采用选中的文字", action: enter },
      { keys: ["E", "F2"], does: "修改", action: () => list.edit() },
      { keys: ["Delete"], does: "清空、删除一行，或忽略检查结果", action: () => list.clear() },
      { keys: ["U"], does: "撤销，回到读出的值", action: () => list.undo() },
      { keys: ["ArrowRight"], does: "展开一行明细", action: () => list.openRecord() },
      { keys: ["ArrowLeft", "Escape"], does: "收起一行明细", action: () => list.leave() },
      { keys: ["/", "、"], does: "按名称找一项", action: this.values.find },
      { keys: ["S"], does: "对调甲方和乙方", action: () => askToSwap(this.session) },
    ];
    const tabKeys = Object.keys(TABS).map((_, index) => String(index + 1));
    const anywhere = [
      { keys: ["N"], does: "下一份待核对的合同", action: () => this.#openNext() },
      { keys: ["T"], does: "切换页面和文字", action: () => pane.showText(!pane.showsText) },
      { keys: ["PageDown"], does: "下一页", action: () => pane.turnPages(1), repeats: true },
      { keys: ["PageUp"], does: "上一页", action: () => pane.turnPages(-1), repeats: true },
      { keys: ["+", "="], does: "放大", action: () => pane.zoom(1) },
      { keys: ["-"], does: "缩小", action: () => pane.zoom(-1) },
      { keys: ["R"], does: "旋转这一页", action: () => pane.rotate() },
      {
        keys: tabKeys,
        does: `到 ${tabKeys.length}：切换右边的标签`,
        action: (/** @type {string} */ key) => this.#showTab(Object.keys(TABS)[tabKeys.indexOf(key)]),
      },
      { keys: ["?", "？"], does: "显示快捷键", action: () => showKeys(this.#shortcuts()) },
    ];
    return [
      ...onValues.map((one) => ({ ...one, applies: () => !this.#isLeaving && this.#tab === "values" })),
      ...anywhere.map((one) => ({ ...one, applies: () => !this.#isLeaving })),
    ];
  }
}

/** @param {number} id */
async function nextDoubtful(id) {
  /** @type {Api<"SearchResult">} */
  const { contracts } = await get("contracts", { view: "doubtful", descending: false, limit: 500 });
  return contracts.find((contract) => contract.id > id) ?? contracts.find((contract) => contract.id !== id);
}
