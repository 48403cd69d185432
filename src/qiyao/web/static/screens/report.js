// Balances by counterparty with their ageing, and the cash plan by month.
import { addressOf, currentAddress } from "../lib/address.js";
import { get, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money, today } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { downloadLink, tabs } from "../parts/controls.js";
import { apiFilters, Filters } from "../parts/filters.js";
import { emptyState, loadedRegion, screen, tile } from "../parts/layout.js";
import { listCard, loadPage, queryChanger, table } from "../parts/table.js";

/** @typedef {Api<"Balance">} Balance */

const SHEETS = { "": "余额与账龄", plan: "资金计划" };
const AGES = ["逾期 1–30 天", "31–90 天", "91–180 天", "181–365 天", "一年以上"];
/** @type {Record<string, string>} */
const PERIODS = { overdue: "已逾期", undated: "日期未定" };

export async function reportScreen() {
  const download = downloadLink("导出 Excel", "");
  const results = loadedRegion(async () => {
    const { as_of, sheet } = currentAddress().query;
    const query = { ...apiFilters(), as_of };
    download.href = url("report.xlsx", query);
    /** @type {Api<"Report">} */
    const report = await loadPage((range) => get("report", { ...query, ...range }));
    if (!report.count)
      return h("div.card", emptyState("chart", "没有往来余额", "有金额的有效合同，会按对方汇总在这里。"));
    const rows = sheet === "plan" ? planCard(report.plan) : balanceCard(report, results.reload);
    return h("div.stack", h("div.tiles", report.totals.map(totalTile)), rows);
  });
  const change = queryChanger(results);
  const [choices] = await Promise.all([get("filters"), results.reload()]);
  const [filters, { query }] = [new Filters(choices, change), currentAddress()];
  const day = h("input", { type: "date", value: query.as_of ?? today(), min: "1900-01-01", max: "8999-12-31" });
  day.addEventListener("change", () => day.validity.valid && change({ as_of: day.value }, { replace: true }));
  const toolbar = h(
    "div.bar",
    tabs(SHEETS, query.sheet ?? "", (sheet) => change({ sheet })),
    h("label.check", "截至", day),
    h("span.grow"),
    filters.button,
  );
  return screen({ title: "往来报表", actions: download }, toolbar, filters.chips, results.element);
}

/**
 * Nothing stands for zero, so that the eye finds the amounts.
 * @param {string} amount
 */
function figure(amount, isLate = false) {
  return Number(amount) ? h("span", { is: { late: isLate } }, money(amount)) : h("span.zero", "–");
}

/** @param {Balance} balance */
function wayOf({ direction, currency }, noun = "") {
  return (say(direction) || "未分收付") + noun + (currency === "CNY" ? "" : `（${currency}）`);
}

/** @param {Balance} total */
function totalTile(total) {
  const overdue = h("span", { is: { late: Number(total.overdue) > 0 } }, `已逾期 ${money(total.overdue)}`);
  const doubtful = Number(total.doubtful) !== 0 && h("div", `待核对 ${money(total.doubtful)}`);
  return tile({ name: wayOf(total, "余额"), figure: money(total.balance), about: [overdue, doubtful] });
}

/**
 * @param {Api<"Report">} report
 * @param {() => Promise<void>} reload
 */
function balanceCard({ balances, totals, count }, reload) {
  /** @param {Balance} balance */
  const party = (balance) => {
    const { counterparty, direction, currency } = balance;
    const dues = addressOf("due", { counterparty, direction, currency, only: "payment", days: 3650 });
    return counterparty ? h("a", { href: dues }, counterparty) : "（分不清对方）";
  };
  /** @type {(header: string, cell: (balance: Balance) => Child) => import("../parts/table.js").Column<Balance>} */
  const column = (header, cell) => ({ header, cell, style: "number" });
  const ages = AGES.map((name, index) => column(name, (balance) => figure(balance.ageing[index], true)));
  const oldest = Math.max(
    ...totals.map((total) => total.ageing.map((amount) => Number(amount) !== 0).lastIndexOf(true)),
    0,
  );
  const columns = [
    { header: "对方", cell: party, style: "party" },
    { header: "收付", cell: (/** @type {Balance} */ balance) => wayOf(balance), style: "nowrap" },
    column("已收付", (balance) => figure(balance.paid)),
    column("余额", (balance) => h("b", money(balance.balance))),
    column("日期未定", (balance) => figure(balance.undated)),
    column("未到期", (balance) => figure(balance.not_due)),
    ...ages.slice(0, oldest + 1),
  ];
  return listCard(table(columns, balances), { count, unit: "行", reload });
}

/** @param {Api<"Month">[]} plan */
function planCard(plan) {
  /** @type {Record<string, number>} by currency */
  const largest = {};
  for (const { currency, receivable, payable } of plan) {
    largest[currency] = Math.max(largest[currency] ?? 1, Number(receivable), Number(payable));
  }
  /** @param {Api<"Month">} month */
  const bars = (month) =>
    /** @type {const} */ (["receivable", "payable"]).map((way) => {
      const bar = h(`div.meter.${way}`, { title: `${say(way)} ${money(month[way])}` });
      bar.style.width = `${(100 * Math.max(Number(month[way]), 0)) / largest[month.currency]}%`;
      return bar;
    });
  const legend = [h("span.legend.receivable", "应收"), h("span.legend.payable", "应付")];
  /** @type {import("../parts/table.js").Column<Api<"Month">>[]} */
  const columns = [
    { header: "月份", cell: ({ month }) => PERIODS[month] ?? month, style: "nowrap" },
    { header: "币种", cell: (month) => month.currency, style: "nowrap" },
    { header: legend, cell: bars, style: "bars" },
    { header: "应收", cell: (month) => figure(month.receivable), style: "number" },
    { header: "应付", cell: (month) => figure(month.payable), style: "number" },
    { header: "净流入", cell: (month) => h("b", money(month.net)), style: "number" },
    { header: "未分收付", cell: (month) => figure(month.unassigned), style: "number" },
  ];
  return h("div.card", plan.length ? table(columns, plan) : emptyState("chart", "没有未付的款项"));
}
