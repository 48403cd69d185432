// Who we are, our own columns, and aliases.
import { api, h, toast } from "./common.js";

const TYPES = { text: "文字", amount: "金额", number: "数字", rate: "比例", date: "日期", yes_no: "是否" };

// `起租日=日期` is a column of dates.
function splitType(line) {
  const [, name, chinese] = line.match(/^(.+?)\s*[=＝]\s*(.*)$/) ?? [];
  if (!name) return [line];
  const type = Object.keys(TYPES).find((key) => TYPES[key] === chinese);
  if (!type) throw new Error(`“${line}”：等号后面只能是 ${Object.values(TYPES).join("、")}`);
  return [name, type];
}

export async function settingsView() {
  const settings = await api("settings");
  const box = (name, lines) => h("textarea", { name, rows: 4, value: lines.join("\n") });
  const lines = (area) => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const withType = (name) => (settings.column_types[name] ? `${name}=${TYPES[settings.column_types[name]]}` : name);
  const [names, columns] = [box("our_names", settings.our_names), box("columns", settings.columns.map(withType))];
  const aliases = box("aliases", Object.entries(settings.aliases).map((pair) => pair.join("=")));
  const save = async () => {
    const pairs = lines(aliases).map((line) => line.split(/\s*[=＝]\s*/));
    if (pairs.some((pair) => pair.length !== 2 || !pair.every(Boolean))) return toast("别名要写作 别名=全称");
    const typed = lines(columns).map(splitType);
    await api("settings", "PUT", {
      our_names: lines(names),
      columns: [...new Set(typed.map(([name]) => name))],
      column_types: Object.fromEntries(typed.filter(([, type]) => type)),
      aliases: Object.fromEntries(pairs),
    });
    toast("已保存");
  };
  const part = (title, help, ...controls) => [h("h2", title), h("p.quiet", help), controls];
  const download = (kind, label) => h("a.button", { href: `api/export/${kind}` }, label);
  return h(
    "section.page.narrow",
    h(
      "div.card.form",
      part("我方名称", "每行一个全称。填了之后，台账会分出对方、应付和应收。", names),
      part("自定义列", "每行一个列名，在每份合同的“履行”里填写。要限定内容，写作 起租日=日期（或金额、数字、比例、是否）。去掉一列不会删除填过的内容。", columns),
      part("新闻里的别名", "每行一个，写作 别名=全称。用于简称与全称相差很大的公司。", aliases),
      h("button.primary", { onclick: save }, "保存"),
    ),
    h("div.card.form", part("导出", "训练数据只含有人确认或改正过的项目。", h("div.bar", download("xlsx", "Excel"), download("csv", "CSV"), download("jsonl", "JSON Lines"), download("training", "训练数据")))),
    h("div.card.form", part("备份", "整本台账连同原文件存成一个文件。别人正在使用时也可以备份。", h("a.button", { href: "api/backup" }, "下载备份"))),
  );
}
