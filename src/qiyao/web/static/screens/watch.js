// Events in the news at the ledger's counterparties, as alerts to work through.
import { addressOf, currentAddress } from "../lib/address.js";
import { formOf, get, messageOf, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fileName } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { shownSums } from "../parts/contract.js";
import { button, checkbox, filePicker, select, tabs } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icon.js";
import { emptyState, loadedRegion, screen, tag } from "../parts/layout.js";
import { reviewer } from "../parts/reviewer.js";
import { listCard, loadPage, queryChanger, table } from "../parts/table.js";
import { toast } from "../parts/toast.js";
import { takesDrops } from "../uploads/dropping.js";

/** @typedef {Api<"Hit">} Hit */

const VIEWS = { open: "待处理", mentions: "只是提到", dismissed: "已忽略" };
const SEVERITIES = { "": "各种程度", high: "程度高", medium: "程度中", low: "程度低" };
const NEWS_FORMATS = "新闻文件可以是 txt（每行一条）、csv、tsv、xlsx 或 jsonl，也可以直接拖到这个页面上。";

export async function watchScreen() {
  const results = loadedRegion(async () => {
    const { view, severity } = currentAddress().query;
    /** @type {Api<"Hits">} */
    const { count, hits } = await loadPage((range) => get("watch", { view, severity, ...range }));
    if (count) return listCard(alertTable(hits, results.reload), { count, unit: "条", reload: results.reload });
    return h("div.card", emptyState("alert", "这里没有风险提示", NEWS_FORMATS));
  });
  await results.reload();
  const [change, { query }, status] = [queryChanger(results), currentAddress(), h("div.stack", { hidden: true })];
  let mentions = false;
  /** @param {File[]} files */
  const read = async (files) => {
    status.hidden = false;
    for (const file of files) await readNews(file, mentions, status.appendChild(h("div"))).then(results.reload);
  };
  const toolbar = h(
    "div.bar",
    tabs(VIEWS, query.view ?? "open", (view) => change({ view })),
    select("程度", SEVERITIES, query.severity ?? "", (severity) => change({ severity })),
  );
  const withMentions = checkbox("也记下只提到对方的新闻", mentions, (isChecked) => {
    mentions = isChecked;
  });
  const actions = [withMentions, filePicker([icon("plus"), "导入新闻"], read, { multiple: true }, "primary")];
  return takesDrops(screen({ title: "对方风险", actions }, toolbar, status, results.element), read);
}

/**
 * @param {File} file
 * @param {boolean} mentions
 * @param {HTMLElement} status
 */
async function readNews(file, mentions, status) {
  fill(status, h("p.notice.info.bar", h("span.spinner"), `正在读取 ${file.name}`));
  try {
    /** @type {Api<"FoundHits">} */
    const { count, problems } = await post("watch", formOf({ file }), { mentions });
    const lines = [`${file.name}：${count} 条与合同对方有关`, ...problems].map((line) => h("p", line));
    fill(status, h(`div.notice.scrolls.${problems.length ? "doubtful" : "good"}`, lines));
  } catch (error) {
    fill(status, h("p.notice.bad", { role: "alert" }, `${file.name}：${messageOf(error)}`));
  }
}

/** @param {Hit} hit */
export function eventTag({ type, severity }) {
  if (!type) return tag("只是提到");
  return tag(type, /** @type {const} */ ({ high: "bad", medium: "doubtful", low: "" })[severity ?? "low"]);
}

/**
 * @param {Hit[]} hits
 * @param {() => Promise<void>} reload
 */
function alertTable(hits, reload) {
  /** @type {(hit: Hit, action: Api<"AlertDecision">["action"]) => Promise<void>} */
  const decide = async (hit, action) => {
    await post(`watch/${hit.alert}`, { action, who: await reviewer() });
    if (action === "dismiss")
      toast(
        `已忽略${hit.party}的一条提示`,
        "good",
        button("撤销", () => decide(hit, "reset")),
      );
    await reload();
  };
  /** @param {Hit} hit */
  const askToReject = (hit) =>
    openDialog({
      title: `“${hit.subject}”不是${hit.party}？`,
      body: h("p", "按这个简称猜的提示都会删去，以后也不再提示。要撤销，请在“设置”里把它加为别名，再导入新闻。"),
      action: "以后不再这样猜",
      submit: () => decide(hit, "reject"),
      isDangerous: true,
    });
  /** @param {Hit} hit */
  const party = (hit) => [
    h("a", { href: addressOf("ledger", { counterparty: hit.party }) }, hit.party),
    hit.is_guess &&
      h(
        "div.bar.tight.wrap.spelling",
        tag(`按“${hit.subject}”猜的`, "doubtful"),
        button("是这家", () => decide(hit, "confirm"), "link"),
        button("不是这家", () => askToReject(hit), "link"),
      ),
  ];
  /** @param {Hit} hit */
  const action = (hit) =>
    hit.dismissed_by === null
      ? button("忽略", () => decide(hit, "dismiss"), "small")
      : [button("恢复", () => decide(hit, "reset"), "small"), h("small", `${hit.dismissed_by} 忽略`)];
  /** @param {Hit} hit */
  const atStake = (hit) => [`${hit.contract_count} 份`, shownSums(hit.sums).map((sum) => h("small", sum))];
  return table(
    [
      { header: "新闻日期", cell: newsDay, style: "nowrap" },
      { header: "对方", cell: party, style: "company" },
      { header: "事件", cell: (hit) => [eventTag(hit), h("small", remarks(hit))], style: "nowrap" },
      { header: "新闻", cell: story },
      { header: "有效合同", cell: atStake, style: "number" },
      { header: "", cell: action, style: "actions" },
    ],
    hits,
  );
}

/** @param {Hit} hit */
function newsDay({ date, seen }) {
  return date ?? [h("span.quiet", "未注明"), h("small", `${seen} 导入`)];
}

/** @param {Hit} hit */
function remarks({ severity, stance }) {
  return [severity && `程度${say(severity)}`, stance !== "reported" && say(stance)].filter(Boolean).join(" · ");
}

/**
 * A link comes from the news file, so only a web address becomes one.
 * @param {Hit} hit
 */
function story({ sentence, source, link }) {
  const isWebAddress = link && /^https?:\/\//i.test(link);
  const original = isWebAddress && [" · ", h("a", { href: link, target: "_blank", rel: "noreferrer" }, "看原文")];
  return [sentence, h("small", fileName(source), original)];
}
