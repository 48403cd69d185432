// The counterparties, each with the spellings of its name.
import { addressOf, currentAddress } from "../lib/address.js";
import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { shownSums } from "../parts/contract.js";
import { button, searchBox } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { emptyState, loadedRegion, screen, tag } from "../parts/layout.js";
import { Picker } from "../parts/picker.js";
import { listCard, loadPage, queryChanger, table } from "../parts/table.js";
import { toast } from "../parts/toast.js";

/** @typedef {Api<"Counterparty">} Party */
/** @typedef {() => Promise<void>} Reload */

export async function partiesScreen() {
  const results = loadedRegion(async () => {
    const { words } = currentAddress().query;
    /** @type {Api<"Counterparties">} */
    const { count, counterparties } = await loadPage((range) => get("counterparties", { words, ...range }));
    const { reload } = results;
    if (count) return listCard(partyTable(counterparties, reload), { count, unit: "家", reload });
    const nothing = words ? "没有这样的对方" : "还没有合同对方";
    return h("div.card", emptyState("company", nothing, !words && "添加合同之后，签约的公司会列在这里。"));
  });
  await results.reload();
  const change = queryChanger(results);
  const search = searchBox("搜索名称", currentAddress().query.words ?? "", (words) =>
    change({ words }, { replace: true }),
  );
  const about = "同一家公司的不同写法可以合并，合并后它的合同、余额和风险提示算在一起。";
  return screen({ title: "合同对方", about }, h("div.bar", search), results.element);
}

/**
 * @param {Party[]} parties
 * @param {Reload} reload
 */
function partyTable(parties, reload) {
  /** @param {Party} party */
  const names = (party) => [
    h("a", { href: addressOf("ledger", { counterparty: party.name }) }, party.name),
    party.aliases.length > 0 && h("small", `新闻里的别名：${party.aliases.join("、")}`),
    party.spellings.map((spelling) => spelling.merged_by && otherSpelling(spelling, party, reload)),
  ];
  /** @param {Party} party */
  const actions = (party) => [
    h("a.button.small", { href: addressOf("report", { counterparty: party.name }) }, "余额"),
    button("并入另一家…", () => askToMerge(party, reload), "small"),
  ];
  return table(
    [
      { header: "名称", cell: names, style: "party" },
      {
        header: "统一社会信用代码",
        cell: (party) => party.credit_codes.map((code) => h("div", code)),
        style: "nowrap",
      },
      { header: "文件", cell: (party) => party.documents, style: "number" },
      { header: "计入的金额", cell: (party) => shownSums(party.sums).map((sum) => h("div", sum)), style: "number" },
      { header: "", cell: actions, style: "actions" },
    ],
    parties,
  );
}

/**
 * @param {Api<"Spelling">} spelling
 * @param {Party} party
 * @param {Reload} reload
 */
function otherSpelling({ name, merged_by }, party, reload) {
  const isInferred = merged_by === "code";
  return h(
    "div.bar.tight.wrap.spelling",
    h("span.quiet", `也写作 ${name}`),
    isInferred && tag("按信用代码合并", "doubtful"),
    isInferred && button("确认", () => post("counterparties/merge", { name, into: party.name }).then(reload), "link"),
    button("不是一家", () => post("counterparties/separate", { name }).then(reload), "link"),
  );
}

/**
 * @param {Party} party
 * @param {Reload} reload
 */
async function askToMerge(party, reload) {
  const picker = new Picker("输入另一家的名称", async (words) => {
    /** @type {Api<"Counterparties">} */
    const { counterparties } = await get("counterparties", { words, limit: 20 });
    const others = counterparties.filter((other) => other.name !== party.name);
    return others.map(({ name, documents }) => ({ value: name, name, about: `${documents} 份文件` }));
  });
  const submit = async () => {
    if (!picker.chosen) throw new Error("请先选中一家");
    await post("counterparties/merge", { name: party.name, into: picker.chosen.value });
    toast(`已并入“${picker.chosen.value}”`);
    await reload();
  };
  const body = [h("p.quiet", `“${party.name}”与哪一家是同一家？以选中的名称为准，以后还可以分开。`), picker.element];
  await openDialog({ title: "并入另一家", body, action: "合并", submit });
}
