// What falls due.
import { api, contractLink, fill, h, money, select, table, tag, wording } from "./common.js";

const SPANS = { 30: "今后 30 天", 90: "今后 90 天", 365: "今后一年", 3650: "今后十年" };
let days = 90;

export async function dueView() {
  const [results, calendar] = [h("div.card"), h("a.button", "导出到日历")];
  const reload = async (chosen) => {
    days = chosen;
    calendar.href = `api/due.ics?days=${days}`;
    const { due } = await api(`due?days=${days}`);
    fill(results, table(["日期", "", "事项", "合同", "对方", h("th.total", "金额")], due.map(row), "这段时间没有到期的事项"));
  };
  await reload(days);
  const note = h("span.grow.quiet", "要等交货或验收后才起算的付款，在合同的“履行”里填上日期就会列出；“已付”填了金额，付清的就不再列出。");
  return h("section.page", h("div.bar", select(SPANS, days, reload), note, calendar), results);
}

function row({ date, kind, what, amount, doubtful, contract }) {
  const left = Math.round((new Date(`${date}T00:00`) - new Date().setHours(0, 0, 0, 0)) / 864e5);
  const countdown = left < 0 ? tag(`已过 ${-left} 天`, "bad") : tag(left ? `还有 ${left} 天` : "今天", left <= 14 ? "doubtful" : "");
  return h(
    "tr",
    h("td.date", date),
    h("td", countdown, doubtful && tag("依据待核对", "doubtful")),
    h("td", wording[kind], what !== wording[kind] && h("small", what)),
    h("td", contractLink(contract), h("small", contract.number)),
    h("td", contract.counterparty),
    h("td.total", money(amount, contract.currency), amount && h("small", wording[contract.direction])),
  );
}
