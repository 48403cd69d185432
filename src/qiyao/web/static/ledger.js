// The list of contracts, and uploads.
import { api, contractLink, droppedFiles, filePicker, fill, h, money, select, sums, table, tag, upload, wording } from "./common.js";

const VIEWS = { all: "全部", doubtful: "待核对", flagged: "有问题", payable: "应付", receivable: "应收", uncounted: "不计金额的" };
const KINDS = ["sale", "service", "lease", "construction", "processing", "transport", "licence", "confidentiality", "supplement", "other"];
const COLUMNS = { id: "台账号", title: "合同", party_a: "甲方", party_b: "乙方", total: "金额", signed: "签订日期", ends: "到期日", doubtful: "状态" };
const query = { words: "", view: "all", kind: "", order: "id", descending: true, offset: 0, limit: 50 };
const progress = h("div.progress", { hidden: true });
let reload;

export async function ledgerView() {
  const [results, footer] = [h("div.card"), h("div.bar")];
  let latest = 0;
  reload = async (changes = {}) => {
    Object.assign(query, { offset: 0 }, changes);
    const mine = ++latest;
    const found = await api(`contracts?${new URLSearchParams(query)}`);
    if (mine !== latest) return;
    const isFiltered = query.words || query.kind || query.view !== "all";
    const empty = isFiltered ? "没有符合条件的合同" : "台账还是空的。把合同文件、文件夹或压缩包拖到这里，或点“添加合同”。";
    fill(results, table(Object.keys(COLUMNS).map(header), found.contracts.map(row), empty));
    fill(footer, h("span.grow", `共 ${found.count} 份　`, found.sums.length > 0 && `有效合同：${sums(found.sums)}`), pager(found.count));
  };
  await reload({ offset: query.offset });
  const search = h("input.grow", { type: "search", value: query.words, placeholder: "搜索名称、编号、账号或条款里的文字" });
  search.oninput = () => reload({ words: search.value });
  const kinds = { "": "各种类型", ...Object.fromEntries(KINDS.map((kind) => [kind, wording[kind]])) };
  const bar = h(
    "div.bar",
    filePicker("添加合同", add),
    search,
    select(VIEWS, query.view, (view) => reload({ view })),
    select(kinds, query.kind, (kind) => reload({ kind })),
    h("a.button", { href: "api/export/xlsx" }, "导出 Excel"),
  );
  return h("section.page", { ondrop: async (event) => add(await droppedFiles(event)) }, bar, progress, results, footer);
}

function header(order) {
  const isCurrent = query.order === order;
  const onclick = () => reload({ order, descending: !(isCurrent && query.descending) });
  return h(`th.${order}`, h("button.plain", { onclick }, COLUMNS[order], isCurrent && (query.descending ? " ↓" : " ↑")));
}

function row(contract) {
  const isCounted = contract.standing === "active";
  return h(
    `tr.clickable.${isCounted ? "" : "faded"}`,
    { onclick: () => (location.hash = `review/${contract.id}`) },
    h("td", contract.id),
    h("td", contractLink(contract), h("small", contract.number)),
    h("td", contract.party_a),
    h("td", contract.party_b),
    h("td.total", money(contract.total, contract.currency), h("small", wording[contract.direction])),
    h("td.date", contract.signed),
    h("td.date", contract.ends),
    h(
      "td",
      !isCounted && tag(wording[contract.standing] + (contract.parent ? ` → ${contract.parent}` : "")),
      contract.findings > 0 && tag(`${contract.findings} 个问题`, "bad"),
      contract.doubtful > 0 && tag(`${contract.doubtful} 项待核对`, "doubtful"),
    ),
  );
}

function pager(count) {
  const turn = (label, offset) => h("button", { disabled: offset < 0 || offset >= count, onclick: () => reload({ offset }) }, label);
  const page = `${query.offset / query.limit + 1} / ${Math.ceil(count / query.limit)}`;
  return count > query.limit && [turn("上一页", query.offset - query.limit), page, turn("下一页", query.offset + query.limit)];
}

async function add(files) {
  const [bar, status, problems] = [h("progress", { max: files.length, value: 0 }), h("span"), h("ul")];
  const [waiting, counts] = [[...files], {}];
  fill(progress, bar, status, problems).hidden = !files.length;
  const work = async () => {
    for (let file; (file = waiting.shift()); bar.value++) {
      status.textContent = `正在读取 ${file.name}（${bar.value + 1} / ${files.length}）`;
      const failure = (error) => ({ contracts: [{ source: file.name, outcome: "failed", problems: [error.message] }] });
      for (const added of (await upload("contracts", file).catch(failure)).contracts) {
        counts[added.outcome] = (counts[added.outcome] ?? 0) + 1;
        problems.append(...added.problems.map((problem) => h("li", `${added.source}：${problem}`)));
      }
      await reload({ offset: query.offset }).catch(() => {});
    }
  };
  await Promise.all([work(), work()]);
  status.textContent = `完成：${Object.entries(counts).map(([outcome, count]) => `${wording[outcome]} ${count}`).join("，")}`;
}
