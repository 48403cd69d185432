// What is due, and what is overdue.
import { changeQuery, currentAddress } from "../lib/address.js";
import { get, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { daysUntil, money, relativeDay } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { contractLink } from "../parts/contract.js";
import { downloadLink, tabs } from "../parts/controls.js";
import { emptyState, loadedRegion, screen, tag } from "../parts/layout.js";
import { table } from "../parts/table.js";

const SPANS = { 30: "30 天内", 90: "90 天内", 365: "一年内" };

export async function dueScreen() {
  const days = () => currentAddress().query.days ?? "90";
  const calendar = downloadLink("导入日历", "");
  const results = loadedRegion(async () => {
    calendar.href = url("due.ics", { days: days() });
    /** @type {Api<"Dues">} */
    const { due } = await get("due", { days: days() });
    return h("div.card", due.length ? dueTable(due) : emptyState("calendar", "这段时间没有到期的事项"));
  });
  await results.reload();
  const spans = tabs(SPANS, days(), (chosen) => {
    changeQuery({ days: chosen });
    return results.reload();
  });
  return screen({ title: "到期提醒", actions: [spans, calendar] }, results.element);
}

/** @param {Api<"DueLine">[]} lines */
export function dueTable(lines) {
  /** @param {Api<"DueLine">} line */
  const day = ({ date }) =>
    date ? [date, h("small", { is: { late: daysUntil(date) < 0 } }, relativeDay(date))] : "日期未定";
  return table(
    [
      { header: "日期", cell: day, style: "nowrap" },
      {
        header: "事项",
        cell: (line) => [say(line.kind), line.doubtful && tag("待核对", "doubtful"), h("small", line.what)],
      },
      { header: "合同", cell: (line) => [contractLink(line.contract), h("small", line.contract.counterparty)] },
      { header: "金额", cell: (line) => money(line.amount, line.contract.currency), style: "number" },
    ],
    lines,
  );
}
