// Events in the news at the ledger's counterparties.
import { formOf, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { say } from "../lib/wording.js";
import { contractLink } from "../parts/contract.js";
import { filePicker } from "../parts/controls.js";
import { emptyState, loadedRegion, screen, tag } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { takesDrops } from "../uploads/dropping.js";

export async function watchScreen() {
  const results = loadedRegion(async () => {
    /** @type {Api<"Hits">} */
    const { hits } = await get("watch");
    /** @type {import("../parts/table.js").Column<Api<"Hit">>[]} */
    const columns = [
      { header: "对方", cell: (hit) => hit.party },
      { header: "事件", cell: (hit) => [tag(hit.type, "bad"), h("small", say(hit.stance))] },
      { header: "新闻", cell: (hit) => hit.sentence },
      { header: "有效合同", cell: (hit) => hit.contracts.map((contract) => h("div", contractLink(contract))) },
    ];
    return h("div.card", hits.length ? table(columns, hits) : emptyState("alert", "还没有发现风险事件"));
  });
  const status = h("p.notice.info", { hidden: true });
  /** @param {File[]} files */
  const read = async (files) => {
    /** @type {Api<"FoundHits">} */
    const { hits, problems } = await post("watch", formOf({ file: files }));
    fill(status, [`完成：${hits.length} 个事件与合同对方有关`, ...problems].join("；")).hidden = false;
    await results.reload();
  };
  await results.reload();
  const actions = filePicker("导入新闻", read, { multiple: true }, "primary");
  return takesDrops(screen({ title: "对方风险", actions }, status, results.element), read);
}
