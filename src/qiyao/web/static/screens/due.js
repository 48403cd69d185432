// What is overdue, and what is coming.
import { currentAddress } from "../lib/address.js";
import { get, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { say } from "../lib/wording.js";
import { dueTable } from "../money/due-table.js";
import { askToSettle, undoBatchButton } from "../money/settle-dialog.js";
import { button, downloadLink, select, tabs } from "../parts/controls.js";
import { apiFilters, Filters } from "../parts/filters.js";
import { emptyState, loadedRegion, screen } from "../parts/layout.js";
import { listCard, loadPage, queryChanger } from "../parts/table.js";

const PERIODS = { "": "全部", overdue: "已逾期", coming: "将要到期", undated: "日期未定" };
const SPANS = { 7: "今后 7 天", 30: "今后 30 天", 90: "今后 90 天", 365: "今后一年", 3650: "今后十年" };
const KINDS = ["expiry", "renewal_notice", "delivery", "warranty_end"];
const DEFAULT_DAYS = "90";

export async function dueScreen() {
  const calendar = downloadLink("导出到日历", "");
  const results = loadedRegion(async () => {
    const { days = DEFAULT_DAYS, only, period } = currentAddress().query;
    const query = { ...apiFilters(), days, only };
    calendar.href = url("due.ics", query);
    /** @type {Api<"Dues">} */
    const { count, due } = await loadPage((range) => get("due", { ...query, period, ...range }));
    if (count) return listCard(dueTable(due, results.reload), { count, unit: "项", reload: results.reload });
    const advice = "合同里读到的付款、交付和到期日会列在这里。没付的款项不论逾期多久都会留着。";
    return h("div.card", emptyState("calendar", "没有这样的事项", advice));
  });
  const change = queryChanger(results);
  const [choices] = await Promise.all([get("filters"), results.reload()]);
  const [filters, { query }] = [new Filters(choices, change), currentAddress()];
  const kinds = { "": "各种事项", payment: "收付款", ...Object.fromEntries(KINDS.map((kind) => [kind, say(kind)])) };
  const toolbar = h(
    "div.bar",
    tabs(PERIODS, query.period ?? "", (period) => change({ period })),
    select("时间", SPANS, query.days ?? DEFAULT_DAYS, (days) => change({ days })),
    select("事项", kinds, query.only ?? "", (only) => change({ only })),
    h("span.grow"),
    filters.button,
  );
  const notice = h("div.bar.notice.good", { hidden: true });
  const settle = async () => {
    const settled = await askToSettle(results.reload);
    if (!settled?.batch) return;
    const undo = undoBatchButton(settled.batch, () => {
      notice.hidden = true;
      return results.reload();
    });
    fill(notice, h("span.grow", `已结清 ${settled.contracts} 份合同的 ${settled.instalments} 期款项。`), undo).hidden =
      false;
  };
  const actions = [button("结清旧款…", settle), calendar];
  return screen({ title: "到期提醒", actions }, toolbar, filters.chips, notice, results.element);
}
