// Import last year's table of contracts, or a table of payments made. A preview comes first, and changes nothing.
import { ApiError, formOf, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { undoBatchButton } from "../money/settle-dialog.js";
import { reviewAddress } from "../parts/contract.js";
import { button, filePicker, labelled, select } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { card, loadedRegion, screen, tag } from "../parts/layout.js";
import { reviewer } from "../parts/reviewer.js";
import { table } from "../parts/table.js";
import { toast } from "../parts/toast.js";
import { takesDrops } from "../uploads/dropping.js";

/** @typedef {Api<"ImportedRow">} Row */

const KINDS = { contracts: "合同台账", payments: "收付款记录" };
/** @type {Record<Row["outcome"], [string, "" | "good" | "bad" | "info"]>} */
const OUTCOMES = {
  added: ["新增", "good"],
  matched: ["对上了合同", "info"],
  known: ["已在台账", ""],
  failed: ["没有导入", "bad"],
};
const KEY_COLUMNS = ["合同编号", "合同名称", "对方", "合同金额", "收付款日期", "收付款金额"];
const PLAIN_ROWS_SHOWN = 200;

export async function importScreen() {
  const content = h("div.stack");
  /** @param {File[]} files */
  const start = ([file]) => {
    fill(content, new TableImport(file).element);
    zone.hidden = true;
    another.hidden = false;
  };
  const accept = { accept: ".xlsx,.csv,.tsv" };
  const zone = h(
    "div.drop-zone",
    icon("table"),
    h("strong", "把 xlsx 或 csv 表格拖到这里"),
    h("p.quiet", "以前手工记的合同台账，或者收付款记录。列名不用改，会先给你看每一列怎样对应、每一行会怎样。"),
    h("div.bar", filePicker("选择表格", start, accept, "primary")),
  );
  const another = h("div", { hidden: true }, filePicker("换一张表", start, accept));
  const about = "同一张表再导入一次不会重复。表里与台账不同的地方只会列出来，不会改动台账里已有的值。";
  return takesDrops(screen({ title: "导入表格", about, actions: another }, zone, content), start);
}

class TableImport {
  /** @type {Record<string, string>} by a column's number or header: what the person said that it holds */
  #told = {};
  #kind = "";
  #sheet = h("input", { placeholder: "工作表（默认第一张）", ariaLabel: "工作表" });
  #result = loadedRegion(() =>
    this.#send(true).then(
      (imported) => this.#draw(imported),
      (error) => this.#askForHeaders(error),
    ),
  );

  /** @param {File} file */
  constructor(file) {
    this.file = file;
    this.#sheet.addEventListener("change", () => this.#startOver());
    const kind = select("表的种类", { "": "自动判断表的种类", ...KINDS }, "", (chosen) => {
      this.#kind = chosen;
      this.#startOver();
    });
    this.options = h("div.bar", h("h2.grow", file.name), this.#sheet, kind);
    this.element = h("div.stack", this.options, this.#result.element);
    this.#startOver();
  }

  #startOver() {
    this.#told = {};
    fill(this.#result.element, h("div.card", h("div.empty", h("span.spinner"), "正在读表…")));
    this.#result.reload();
  }

  /**
   * @param {boolean} preview
   * @returns {Promise<Api<"Imported">>}
   */
  async #send(preview) {
    const column = Object.entries(this.#told).map((pair) => pair.join("="));
    const query = { preview, column, kind: this.#kind, sheet: this.#sheet.value, who: preview ? "" : await reviewer() };
    return post("import", formOf({ file: this.file }), query);
  }

  async #save() {
    if (this.#result.element.ariaBusy) return; // what is on the screen is not yet what would be imported
    const imported = await this.#send(false);
    this.options.inert = imported.is_saved;
    fill(this.#result.element, this.#draw(imported));
  }

  /** @param {Api<"Imported">} imported */
  #draw(imported) {
    const { ambiguities, notes, is_saved, rows } = imported;
    const notices = [
      ambiguities.map((text) => h("p.notice.bad", { role: "alert" }, text)),
      notes.map((text) => h("p.notice.doubtful", text)),
    ];
    const counts = Object.entries(OUTCOMES).map(([outcome, [name, tone]]) => {
      const count = rows.filter((row) => row.outcome === outcome).length;
      return count > 0 && tag(`${name} ${count}`, tone);
    });
    const title = is_saved ? `已导入${KINDS[imported.kind]}` : `预览：这是${KINDS[imported.kind]}，还没有导入`;
    const outcome = card({ title, actions: [counts, this.#mainAction(imported)] }, rowTable(rows));
    return h("div.stack", notices, !is_saved && this.#columnCard(imported), !ambiguities.length && outcome);
  }

  /**
   * A table whose headers say nothing known cannot even be previewed, until a person names two of them.
   * @param {unknown} error
   */
  #askForHeaders(error) {
    if (!(error instanceof ApiError && error.message.startsWith("找不到表头"))) throw error;
    const fields = KEY_COLUMNS.map((name) => ({ name, input: h("input", { placeholder: "表里的列名" }) }));
    /** @param {Event} event */
    const submit = (event) => {
      event.preventDefault();
      this.#told = Object.fromEntries(fields.flatMap(({ name, input }) => (input.value ? [[input.value, name]] : [])));
      this.#result.reload();
    };
    const labels = fields.map(({ name, input }) => labelled(name, input));
    const form = h(
      "form.form-grid.columns",
      { on: { submit } },
      labels,
      h("div.whole", h("button.primary", "再读一次")),
    );
    return card({ title: "没有认出表头", about: "请填上这几项在表里叫什么，至少两项。表里没有的留空。" }, form);
  }

  /** @param {Api<"Imported">} imported */
  #mainAction({ is_saved, batch }) {
    if (!is_saved) return button("导入", () => this.#save(), "primary");
    const undone = () => {
      toast("已撤销这次导入的收付款");
      this.options.inert = false;
      return this.#result.reload();
    };
    return batch && undoBatchButton(batch, undone, "撤销这次导入");
  }

  /** @param {Api<"Imported">} imported */
  #columnCard({ columns, targets }) {
    /** @param {Api<"Column">} column */
    const choice = ({ number, header, target, scale, currency }) => {
      const name = header || `第 ${number} 列`;
      const control = select(`“${name}”是`, targets, target, (chosen) => {
        this.#told[number] = chosen;
        this.#result.reload();
      });
      const unit = [scale > 1 && `× ${scale}`, currency !== "CNY" && currency].filter(Boolean).join(" ");
      return h(
        "label.labelled",
        { is: { ignored: target === "ignored" } },
        h("span", name, " ", unit && tag(unit)),
        control,
      );
    };
    return card({ title: "每一列是什么" }, h("div.form-grid.columns", columns.map(choice)));
  }
}

/**
 * Every row that needs a look is listed, and those come first.
 * @param {Row[]} rows
 */
function rowTable(rows) {
  /** @param {Row} row */
  const needsLook = (row) => row.problems.length > 0 || row.differences.length > 0;
  const plain = rows.filter((row) => !needsLook(row));
  /** @param {Row} row */
  const remarks = ({ problems, differences }) => [
    problems.map((problem) => h("div.late", problem)),
    differences.map(({ name, in_table, in_ledger }) =>
      h("div", `${name}：表里是 `, h("mark", in_table), "，台账里是 ", h("mark", in_ledger)),
    ),
  ];
  /** @type {import("../parts/table.js").Column<Row>[]} */
  const columns = [
    { header: "行", cell: (row) => h("span", { title: row.sheet }, row.row), style: "id" },
    { header: "结果", cell: (row) => tag(...OUTCOMES[row.outcome]), style: "nowrap" },
    {
      header: "合同",
      cell: ({ id, label }) => (id ? h("a", { href: reviewAddress({ id }), target: "_blank" }, label) : label),
    },
    { header: "不同之处和问题", cell: remarks },
  ];
  const more = plain.length - PLAIN_ROWS_SHOWN;
  return [
    table(columns, [...rows.filter(needsLook), ...plain.slice(0, PLAIN_ROWS_SHOWN)]),
    more > 0 && h("p.summary.bar.quiet", `另有 ${more} 行没有问题，不再列出`),
  ];
}
