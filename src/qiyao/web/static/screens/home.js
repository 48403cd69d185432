// The first screen: what is overdue, due soon, unchecked or at risk.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dueTable } from "../money/due-table.js";
import { attentionTags, contractLink, reviewAddress, shownSums } from "../parts/contract.js";
import { card, loadedRegion, screen, tile } from "../parts/layout.js";
import { addFilesButton } from "../uploads/dropping.js";
import { uploads } from "../uploads/uploads.js";
import { emptyLedger } from "./ledger.js";
import { ourNameNotice } from "./our-names.js";
import { eventTag } from "./watch.js";

const [SHOWN, SOON_DAYS] = [4, 30];
const ADDRESSES = {
  overdue: "#due?period=overdue",
  coming: `#due?period=coming&days=${SOON_DAYS}`,
  doubtful: "#ledger?view=doubtful",
  flagged: "#ledger?view=flagged",
  alerts: "#watch",
};

/** @param {Visit} visit */
export async function homeScreen({ signal }) {
  const content = loadedRegion(async () => {
    /** @type {Api<"SearchResult">} */
    const all = await get("contracts", { limit: 0 });
    return all.count ? overview(await loadAttention(), content.reload) : h("div.card", emptyLedger());
  });
  await content.reload();
  uploads.addEventListener("read", content.reload, { signal });
  const day = new Date().toLocaleDateString("zh-CN", { dateStyle: "full" });
  return screen({ title: "待办", actions: [h("span.quiet", day), addFilesButton()] }, content.element);
}

async function loadAttention() {
  /** @type {[Api<"Dues">, Api<"Dues">, Api<"SearchResult">, Api<"SearchResult">, Api<"Hits">, Api<"Report">, Child]} */
  const [overdue, coming, doubtful, flagged, alerts, report, notice] = await Promise.all([
    get("due", { period: "overdue", limit: SHOWN }),
    get("due", { period: "coming", days: SOON_DAYS, limit: SHOWN }),
    get("contracts", { view: "doubtful", descending: false, limit: SHOWN }),
    get("contracts", { view: "flagged", limit: SHOWN }),
    get("watch", { limit: SHOWN }),
    get("report", { limit: 0 }),
    ourNameNotice(),
  ]);
  return { overdue, coming, doubtful, flagged, alerts, report, notice };
}

/**
 * @param {Awaited<ReturnType<typeof loadAttention>>} attention
 * @param {() => Promise<void>} reload
 */
function overview({ overdue, coming, doubtful, flagged, alerts, report, notice }, reload) {
  const late = report.totals.filter((total) => Number(total.overdue) > 0);
  const lateSums = shownSums(late.map(({ direction, currency, overdue }) => ({ direction, currency, total: overdue })));
  /** @type {(name: string, count: number, href: string, tone: string, about: Child) => Child} */
  const counter = (name, count, href, tone, about) =>
    tile({ name, figure: count, href, about, tone: count ? tone : "" });
  const tiles = h(
    "div.tiles",
    counter("逾期的款项", overdue.count, ADDRESSES.overdue, "bad", "过了日子还没付或没收"),
    counter(`${SOON_DAYS} 天内到期`, coming.count, ADDRESSES.coming, "info", "付款、交付、续约和到期"),
    counter("待核对的合同", doubtful.count, ADDRESSES.doubtful, "doubtful", "有把握不大的值或关联"),
    counter("有问题的合同", flagged.count, ADDRESSES.flagged, "bad", "金额对不上、账号变了等"),
    counter("对方风险", alerts.count, ADDRESSES.alerts, "bad", "新闻里还没处理的提示"),
  );
  const [first] = doubtful.contracts;
  const start = first && h("a.button.small.primary", { href: reviewAddress(first) }, "开始核对");
  const left = [
    section("已逾期", overdue.count, ADDRESSES.overdue, dueTable(overdue.due, reload), lateSums),
    section(`${SOON_DAYS} 天内到期`, coming.count, ADDRESSES.coming, dueTable(coming.due, reload)),
  ];
  const right = [
    section("待核对", doubtful.count, ADDRESSES.doubtful, contractList(doubtful.contracts), start),
    section("对方风险", alerts.count, ADDRESSES.alerts, alertList(alerts.hits)),
    section("有问题", flagged.count, ADDRESSES.flagged, contractList(flagged.contracts)),
  ];
  return h("div.stack", notice, tiles, h("div.two-columns.home", h("div.stack", left), h("div.stack", right)));
}

/**
 * @param {string} title
 * @param {number} count
 * @param {string} href
 * @param {Child} content
 * @param {Child} [beside] what stands beside the title
 */
function section(title, count, href, content, beside) {
  if (!count) return card({ title, actions: h("span.quiet", "没有") });
  return card({ title, actions: [beside, h("a", { href }, `全部 ${count}`)] }, content);
}

/** @param {Api<"Overview">[]} contracts */
function contractList(contracts) {
  const items = contracts.map((contract) =>
    h("li", h("div.grow", contractLink(contract), h("small", contract.counterparty)), attentionTags(contract)),
  );
  return h("ul.entries", items);
}

/** @param {Api<"Hit">[]} hits */
function alertList(hits) {
  const items = hits.map((hit) =>
    h("li", h("div.grow", hit.party, hit.is_guess && "（猜的）", h("small.one-line", hit.sentence)), eventTag(hit)),
  );
  return h("ul.entries", items);
}
