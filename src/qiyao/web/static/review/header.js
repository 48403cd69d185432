// The head of the review: how far the contract has been checked, and what can be done with it as a whole.
import { addressOf, go, showAgain } from "../lib/address.js";
import { post, remove, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fileName } from "../lib/format.js";
import { button, downloadLink, menu } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icon.js";
import { tag } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { lastListAddress } from "../screens/ledger.js";
import { askToSplit } from "../uploads/photo-dialogs.js";
import { valueRows } from "./rows.js";
import { askToSwap } from "./swap-dialog.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * @param {Session} session
 * @param {Api<"Layout">} layout
 * @param {() => unknown} openNext
 */
export function reviewHeader(session, layout, openNext) {
  const { id, source } = session.sheet;
  const [title, tags] = [h("h1"), h("div.bar.tight")];
  const show = () => {
    title.textContent = session.sheet.title;
    fill(tags, session.sheet.standing !== "active" && tag(session.sheet.standing_name), progressTags(session.sheet));
  };
  session.addEventListener("change", show);
  show();
  const more = menu("更多", [
    button("对调甲方和乙方…", () => askToSwap(session)),
    h("a", { href: addressOf("compare", { after: id }) }, "与另一个版本比对…"),
    layout.text !== "" && h("a", { href: `#draft/${id}` }, "当作草稿审查"),
    layout.photos > 1 && button("拆分照片…", () => askToSplit(id, layout.photos)),
    button("重新读取原文件", () => reread(session)),
    button("删除这份合同…", () => askToRemove(session), "danger-text"),
  ]);
  return h(
    "header.review-head",
    h("a.button.bare", { href: lastListAddress(), title: "回到台账", ariaLabel: "回到台账" }, icon("left")),
    h("div.grow", h("div.bar", title, tags), h("small", { title: source }, `第 ${id} 号 · ${fileName(source)}`)),
    downloadLink("原文件", url(`contracts/${id}/file`)),
    more,
    button(["下一份待核对", icon("right")], openNext, "primary"),
  );
}

/** @param {Api<"ReviewSheet">} sheet */
function progressTags(sheet) {
  const doubtful = valueRows(sheet).filter((row) => row.doubtful).length;
  const findings = sheet.findings.filter((finding) => !finding.dismissed && finding.severity !== "note").length;
  const tags = [
    sheet.is_blank && tag("什么也没读到", "bad"),
    sheet.problems.length > 0 && tag("没有读全", "bad"),
    findings > 0 && tag(`${findings} 个问题`, "bad"),
    doubtful > 0 && tag(`${doubtful} 项待核对`, "doubtful"),
  ];
  return tags.some(Boolean) ? tags : tag("没有待核对项", "good");
}

/** @param {Session} session */
async function reread(session) {
  const address = location.hash;
  toast("正在重新读取。你确认和修改过的内容不会变");
  await session.settled();
  /** @type {Api<"AddedContracts">} */
  const { contracts } = await post(`${session.path}/reread`);
  const problems = contracts.flatMap((contract) => contract.problems);
  toast(problems.join("；") || "已重新读取", problems.length ? "bad" : "good");
  if (location.hash === address) showAgain();
}

/** @param {Session} session */
async function askToRemove(session) {
  await session.settled();
  const { title, revision } = session.sheet;
  const isRemoved = await openDialog({
    title: "删除这份合同？",
    body: h("p", `“${title}”会从台账里删除，连同它的原文件、收付款和修改记录。删除后无法恢复。`),
    action: "删除",
    isDangerous: true,
    submit: () => remove(session.path, { revision }),
  });
  if (!isRemoved) return session.refresh();
  for (const key of session.drafts.keys()) session.drafts.delete(key);
  toast(`已删除“${title}”`);
  go(lastListAddress());
}
