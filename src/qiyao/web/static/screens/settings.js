// Who we are, our own columns, the rules for reviewing, exports and the backup. Each change is saved by itself,
// so none can undo a colleague's.
import { get, post, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, downloadLink, labelled, select } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icon.js";
import { card, screen } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { unknownNameNotices } from "./our-names.js";
import { reviewRulesCard } from "./review-rules.js";

/** @typedef {(action: Api<"SettingsEdit">["action"], name: string, value?: string) => Promise<void>} Edit */

const PAID = "已付";
const COLUMN_TYPES = { text: "文字", amount: "金额", number: "数字", rate: "比例", date: "日期", yes_no: "是否" };
const COLUMN_SOURCES = { read: "从合同里读", typed: "人工填写" };

export async function settingsScreen() {
  const [names, columns, aliases] = [h("ul.entries"), h("ul.entries"), h("ul.entries")];
  /** @param {Api<"Settings">} settings */
  const show = (settings) => {
    fill(
      names,
      settings.our_names.map((name) => ourName(name, edit)),
    );
    fill(
      columns,
      settings.columns.map((name) =>
        column(name, settings.column_types[name] ?? "text", settings.read_columns.includes(name), edit),
      ),
    );
    fill(
      aliases,
      Object.entries(settings.aliases).map(([name, full]) => alias(name, full, edit)),
    );
  };
  /** @type {Promise<unknown>} requests go one at a time, so that no late answer shows older settings */
  let queue = Promise.resolve();
  /** @type {Edit} */
  const edit = async (action, name, value = "") => {
    const saved = queue.then(() => post("settings/edits", { action, name, value })).then(show);
    queue = saved.catch(() => get("settings").then(show)).catch(() => {});
    await saved;
    toast("已保存");
  };
  /** @type {Api<"Settings">} */
  const first = await get("settings");
  show(first);
  const columnType = select("新列的类型", COLUMN_TYPES, "text");
  return screen(
    { title: "设置", about: "每一项改了就保存，对所有同事生效。" },
    h(
      "div.two-columns",
      h(
        "div.stack",
        card(
          { title: "我方名称", about: "填了之后，台账才分得出对方、应付和应收。有几家公司就加几个。" },
          names,
          h("div.name-notices", await unknownNameNotices()),
          addingForm([textInput("我方的全称")], (name) => edit("add_our_name", name)),
        ),
        card(
          {
            title: "自定义列",
            about: "新的一列会按名字从每份合同里读出，合同多时要等一会儿。去掉一列不会删除填过的内容。",
          },
          columns,
          addingForm([textInput("新列的名字"), columnType], (name, type) => edit("add_column", name, type)),
        ),
        card(
          { title: "新闻里的别名", about: "用于简称与全称相差很大的公司。" },
          aliases,
          addingForm([textInput("别名"), textInput("对方的全称")], (name, full) => edit("add_alias", name, full)),
        ),
      ),
      h("div.stack", reviewRulesCard(first.review_rules), backupCard(), exportCard()),
    ),
  );
}

/** @param {string} label */
function textInput(label) {
  return h("input.grow", { placeholder: label, ariaLabel: label, required: true, maxLength: 200 });
}

/**
 * @param {(HTMLInputElement | HTMLSelectElement)[]} controls
 * @param {(...values: string[]) => Promise<void>} add
 */
function addingForm(controls, add) {
  const form = h("form.bar.adding", controls, h("button", "添加"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = controls.map((control) => control.value);
    await add(...values);
    if (controls[0].value === values[0]) form.reset();
  });
  return form;
}

/** @type {(name: string, edit: Edit) => Child} */
function ourName(name, edit) {
  return h(
    "li",
    h("span.grow", name),
    button("去掉", () => edit("remove_our_name", name), "small"),
  );
}

/** @type {(name: string, full: string, edit: Edit) => Child} */
function alias(name, full, edit) {
  return h(
    "li",
    h("span.grow", `${name} → ${full}`),
    button("去掉", () => edit("remove_alias", name), "small"),
  );
}

/** @type {(name: string, type: string, isRead: boolean, edit: Edit) => Child} */
function column(name, type, isRead, edit) {
  if (name === PAID) return h("li", h("span.grow", name), h("span.quiet", "付款记录的合计"));
  const rename = () => {
    const input = h("input", { value: name, required: true, maxLength: 200 });
    const body = labelled("新名字", input, "填过的内容和修改记录都会跟着这一列。");
    const asked = openDialog({
      title: `给“${name}”改名`,
      body,
      submit: () => edit("rename_column", name, input.value),
    });
    input.select();
    return asked;
  };
  return h(
    "li",
    h("span.grow", name),
    select(`${name}的类型`, COLUMN_TYPES, type, (chosen) => edit("retype_column", name, chosen)),
    type !== "yes_no" &&
      select(`${name}的来源`, COLUMN_SOURCES, isRead ? "read" : "typed", (chosen) =>
        edit(chosen === "read" ? "read_column" : "stop_reading_column", name),
      ),
    button("改名", rename, "small"),
    button("去掉", () => edit("remove_column", name), "small"),
  );
}

function backupCard() {
  // A plain link, since the file may be too large for the page to hold.
  const link = h("a.button", { href: url("backup"), download: "" }, icon("download"), "下载备份");
  const restoring = ["要恢复，就用 ", h("code", "qiyao serve --ledger 备份文件"), " 打开它。"];
  return card(
    { title: "备份", about: "整本台账连同原文件存成一个文件。别人正在使用时也可以备份。" },
    h("div.card-body", link, h("p.quiet", restoring)),
  );
}

function exportCard() {
  const kinds = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines", training: "训练数据" };
  const links = Object.entries(kinds).map(([kind, name]) => downloadLink(name, url(`export/${kind}`)));
  return card(
    { title: "导出整本台账", about: "训练数据只含有人确认或改正过的项目。" },
    h("div.card-body", h("div.bar.wrap", links)),
  );
}
