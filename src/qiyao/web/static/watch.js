// Events in the news at the ledger's counterparties.
import { api, contractLink, droppedFiles, filePicker, fill, h, sums, table, tag, upload, wording } from "./common.js";

export async function watchView() {
  const [results, progress] = [h("div.card"), h("div.progress", { hidden: true })];
  const reload = async () => {
    const { hits } = await api("watch");
    fill(results, table(["对方", "事件", "新闻", "有效合同"], hits.map(row), "还没有发现与合同对方有关的风险事件"));
  };
  const read = async (files) => {
    const [problems, hits] = [[], []];
    for (const file of files) {
      fill(progress, h("progress"), `正在读取 ${file.name}`).hidden = false;
      const found = await upload("watch", file).catch((error) => ({ hits: [], problems: [`${file.name}：${error.message}`] }));
      problems.push(...found.problems);
      hits.push(...found.hits);
    }
    fill(progress, `完成：${hits.length} 个事件与合同对方有关`, h("ul", problems.map((problem) => h("li", problem))));
    await reload();
  };
  await reload();
  const note = h("span.grow.quiet", "新闻文件可以是 txt（每行一条）、csv、tsv、xlsx 或 jsonl。简称可能认错，请看过原句再处理。");
  const ondrop = async (event) => read(await droppedFiles(event));
  return h("section.page", { ondrop }, h("div.bar", filePicker("导入新闻", read), note), progress, results);
}

function row(hit) {
  return h(
    "tr",
    h("td", hit.party, hit.subject !== hit.party && h("small", `新闻里写作“${hit.subject}”`)),
    h("td", tag(hit.type, "bad"), hit.stance !== "reported" && tag(wording[hit.stance])),
    h("td.sentence", hit.sentence, h("small", `${hit.source} · ${hit.id} · ${hit.seen}`)),
    h("td", hit.contracts.slice(0, 8).map((contract) => h("div", contractLink(contract))), h("small", `共 ${hit.contracts.length} 份　${sums(hit.sums)}`)),
  );
}
