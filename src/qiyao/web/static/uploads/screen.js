// Add contracts, and see what came of earlier uploads.
import { get } from "../lib/api.js";
import { arrange, fill, h } from "../lib/dom.js";
import { fileName, minuteOf } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { reviewAddress } from "../parts/contract.js";
import { button, checkbox } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { loadedRegion, screen, tag } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { addFilesButton, addFolderButton } from "./dropping.js";
import { uploads } from "./uploads.js";

/** @typedef {Api<"Line">["state"]} State */

/** @type {Record<State, "" | "good" | "bad" | "info">} */
const TONES = { added: "good", updated: "good", known: "", waiting: "info", unsent: "bad", failed: "bad" };
const FEW_FILES = 8;

/** @param {Visit} visit */
export async function addScreen({ signal }) {
  const list = h("div.stack");
  /** @type {Map<string, BatchCard>} */
  const cards = new Map();
  const show = () => {
    const elements = uploads.batches.map((batch) => {
      const card = cards.get(batch.id) ?? new BatchCard(batch);
      cards.set(batch.id, card);
      return card.show(batch);
    });
    arrange(list, elements);
  };
  await uploads.poll();
  uploads.addEventListener("change", show, { signal });
  show();
  const zone = h(
    "div.drop-zone",
    icon("upload"),
    h("strong", "把合同文件、文件夹或压缩包拖到这里"),
    h("p.quiet", "Word、WPS、PDF、OFD、扫描件和照片都可以，每个不超过 200 MB。同一个文件不会重复加入。"),
    h("div.bar", addFilesButton("选择文件"), addFolderButton()),
  );
  return screen({ title: "添加合同", about: "文件传完就可以离开或关掉页面，读取会在后台继续。" }, zone, list);
}

class BatchCard {
  #header = h("header");
  #status = h("div.batch-status");
  #drawn = "";
  #showsAll;
  #id;

  /** @param {Api<"Progress">} batch */
  constructor(batch) {
    this.#id = batch.id;
    this.#showsAll = total(batch) <= FEW_FILES;
    this.lines = loadedRegion(() => this.#drawLines());
    this.toggle = checkbox("列出全部文件", this.#showsAll, (isChecked) => {
      this.#showsAll = isChecked;
      this.lines.reload();
    });
    this.element = h("section.card.batch", this.#header, this.#status, this.lines.element);
  }

  /** @param {Api<"Progress">} batch */
  show(batch) {
    const [isSending, unsent] = [uploads.sending.has(batch.id), uploads.unsent.get(batch.id)];
    const drawn = JSON.stringify([batch, isSending, unsent?.reason]);
    if (drawn === this.#drawn) return this.element;
    this.#drawn = drawn;
    const { counts, name, at, who, id } = batch;
    const [count, isBusy] = [total(batch), isSending || Boolean(counts.waiting)];
    const states = /** @type {State[]} */ (Object.keys(TONES)).filter((state) => counts[state]);
    const title = h("h2", fileName(name), count > 1 && ` 等 ${count} 个文件`);
    fill(
      this.#header,
      h("div.grow", title, h("p.quiet", [minuteOf(at), who].filter(Boolean).join(" · "))),
      h(
        "div.bar.tight",
        states.map((state) => stateTag(state, isSending, ` ${counts[state]}`)),
      ),
      batch.incomplete > 0 && tag(`没有读全 ${batch.incomplete}`, "doubtful"),
      count > FEW_FILES && this.toggle,
      !isBusy && button("清除记录", () => uploads.forget(id), "small"),
    );
    const done = count - (counts.waiting ?? 0) - (counts.unsent ?? 0);
    const progress = isBusy && h("progress", { max: count, value: done });
    fill(this.#status, progress, !isSending && Boolean(counts.unsent) && unsentNotice(batch));
    this.lines.reload();
    return this.element;
  }

  async #drawLines() {
    /** @type {Api<"Line">[]} */
    const all = await get(`uploads/${this.#id}`);
    const isSending = uploads.sending.has(this.#id);
    const lines = all.filter(
      (line) => this.#showsAll || line.problems.length || (line.state === "unsent" && !isSending),
    );
    /** @type {import("../parts/table.js").Column<Api<"Line">>[]} */
    const columns = [
      { header: "文件", cell: ({ id, name }) => (id ? h("a", { href: reviewAddress({ id }) }, name) : name) },
      { header: "结果", cell: (line) => stateTag(line.state, isSending), style: "nowrap" },
      { header: "说明", cell: (line) => line.problems.join("；") },
    ];
    return lines.length > 0 && table(columns, lines);
  }
}

/** @param {Api<"Progress">} batch */
function total({ counts }) {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/**
 * @param {State} state
 * @param {boolean} isSending
 */
function stateTag(state, isSending, count = "") {
  if (state === "unsent") return isSending ? tag(`等待上传${count}`) : tag(`没有传到${count}`, "bad");
  return tag((state === "waiting" ? "正在读取" : say(state)) + count, TONES[state]);
}

/** @param {Api<"Progress">} batch */
function unsentNotice({ id, counts }) {
  const reason = uploads.unsent.get(id)?.reason;
  const advice = "如果上传它们的页面已经关闭或刷新，请把这批文件再添加一次，已加入的不会重复。";
  const retry = reason && button("重试", () => uploads.retry(id), "small");
  return h("p.notice.bad.bar", h("span.grow", `${counts.unsent} 个文件没有传到。`, reason ?? advice), retry);
}
