// Review a draft before signing: choose it, wait for it to be read, and show it beside the opinions.
import { changeQuery, currentAddress } from "../lib/address.js";
import { messageOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { screen } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { takesDrops } from "../uploads/dropping.js";
import { reviewedDraft } from "./reviewed.js";
import { loadDraft, sourceButtons } from "./source.js";

/** @typedef {import("./source.js").Source} Source */

/** @type {File | undefined} the last one chosen, so that Back returns to it from another screen */
let lastFile;

/** @param {Visit} visit */
export async function draftScreen({ id, signal }) {
  const element = h("div.draft");
  let shown = new AbortController();
  /** Ends what the last draft was doing: its keys, or its wait for an answer. */
  const begin = () => {
    shown.abort();
    shown = new AbortController();
    return AbortSignal.any([signal, shown.signal]);
  };
  /** @param {Source} source */
  const open = async (source) => {
    const current = begin();
    fill(element, chooser(choose, h("p.notice.info.bar", { role: "status" }, h("span.spinner"), "正在读取和审查…")));
    try {
      const draft = await loadDraft(source);
      if (current.aborted) return;
      fill(element, reviewedDraft(draft, source, choose, current));
      element.firstElementChild?.dispatchEvent(new Event("shown"));
    } catch (error) {
      if (current.aborted) return;
      const retry = button("重试", () => open(source), "small");
      fill(element, chooser(choose, h("p.notice.bad.bar", { role: "alert" }, h("span.grow", messageOf(error)), retry)));
      retry.focus();
    }
  };
  /** @param {Source} source */
  const choose = (source) => {
    if (source instanceof File) lastFile = source;
    const path = source instanceof File ? "draft" : `draft/${source}`;
    history.replaceState(null, "", `#${path}`); // our side in the last draft says nothing of this one
    changeQuery({ file: source instanceof File ? source.name : null }, { replace: true });
    open(source);
  };
  const { file } = currentAddress().query;
  fill(element, chooser(choose, file && h("p.notice.doubtful", `草稿不会留在服务器上，请重新选择“${file}”。`)));
  const named = id || (file === lastFile?.name && lastFile);
  element.addEventListener("shown", () => (named ? open(named) : element.querySelector("button")?.focus()));
  return takesDrops(element, ([first, ...others]) => {
    if (others.length) toast("一次只能审查一份。几张照片是一份合同的，请先添加到台账，再从台账里选", "bad");
    else choose(first);
  });
}

/**
 * @param {(source: Source) => void} choose
 * @param {Child} notice
 */
function chooser(choose, notice) {
  const about = "签字之前，从我方的立场查付款、违约金、质保、管辖和免责。在这里上传的文件不会加入台账。";
  return screen(
    { title: "审查草稿", about, actions: h("a.button", { href: "#settings" }, "公司的审查规则") },
    notice,
    h(
      "div.drop-zone",
      icon("checklist"),
      h("strong", "把草稿拖到这里"),
      h("span.quiet", "Word、PDF 或扫描件，一次一份"),
      h("div.bar", sourceButtons(choose, "primary")),
    ),
  );
}
