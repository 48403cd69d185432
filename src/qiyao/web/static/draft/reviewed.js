// A draft that has been read, beside the opinions from the side that we are.
import { DocumentPane } from "../document/pane.js";
import { changeQuery, currentAddress } from "../lib/address.js";
import { fill, h } from "../lib/dom.js";
import { button, select } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { emptyState } from "../parts/layout.js";
import { keyCap, listenForKeys } from "../review/keys.js";
import { OpinionList } from "./opinions.js";
import { downloadOpinions, sourceButtons } from "./source.js";

/** @typedef {import("./source.js").Source} Source */

const HINTS = { ArrowDown: "下一条", Enter: "下一处", C: "复制建议", W: "我方", D: "下载 Word" };

/**
 * @param {Api<"ShownDraft">} draft
 * @param {Source} source
 * @param {(source: Source) => void} chooseAnother
 * @param {AbortSignal} signal
 */
export function reviewedDraft(draft, source, chooseAnother, signal) {
  const pane = new DocumentPane({ id: source instanceof File ? 0 : source, clauses: [] }, draft.layout, "");
  const list = new OpinionList(pane, draft.disclaimer);
  /** @param {string | null | undefined} side */
  const reviewOf = (side) => draft.reviews.find((review) => review.side === side);
  const first = reviewOf(currentAddress().query.side) ?? reviewOf(draft.our_side);
  const parties = Object.fromEntries(draft.reviews.map(({ side, party }) => [side, party]));
  const sides = select("我方是", { ...(!first && { "": "请选择" }), ...parties }, first?.side ?? "", (side) => {
    changeQuery({ side }, { replace: true });
    show();
  });
  const [word, page] = [
    button([icon("download"), "审查意见.docx"], () => downloadOpinions(source, sides.value, "docx"), "primary"),
    button([icon("download"), "审查意见.html"], () => downloadOpinions(source, sides.value, "html")),
  ];
  const show = () => {
    const review = reviewOf(sides.value);
    word.disabled = page.disabled = !review;
    list.show(review);
    if (!review)
      fill(list.element, emptyState("company", "我方是哪一方？", "同一条约定，对一方不利，对另一方就不是问题。"));
  };
  sides.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !sides.value) return;
    event.preventDefault();
    event.stopPropagation();
    list.focus();
  });
  listenForKeys(shortcuts(list, pane, sides, word), signal);

  const hints = Object.entries(HINTS).map(([key, does]) => [keyCap(key), h("span", does)]);
  const side = h("div.side", h("label.bar.our-side", h("b", "我方是"), sides), list.element, h("div.hints", hints));
  const actions = [sourceButtons(chooseAnother), page, word];
  const element = h("section.review", h("header.review-head", heading(draft, source), actions), pane.element, side);
  element.addEventListener("shown", () => {
    show();
    if (first) list.focus();
    else sides.focus();
  });
  return element;
}

/**
 * @param {Api<"ShownDraft">} draft
 * @param {Source} source
 */
function heading({ name }, source) {
  const about =
    source instanceof File
      ? "没有加入台账"
      : [h("a", { href: `#review/${source}` }, `台账第 ${source} 号`), " · 在那里忽略了的问题不再列出"];
  return h("div.grow", h("h1", { title: name }, `审查草稿：${name}`), h("small", about));
}

/**
 * @param {OpinionList} list
 * @param {DocumentPane} pane
 * @param {HTMLSelectElement} sides
 * @param {HTMLButtonElement} download
 * @returns {import("../review/keys.js").Shortcut[]}
 */
function shortcuts(list, pane, sides, download) {
  return [
    { keys: ["ArrowDown"], does: "下一条", action: () => list.step(1), repeats: true },
    { keys: ["ArrowUp"], does: "上一条", action: () => list.step(-1), repeats: true },
    { keys: ["Enter"], does: "这条意见的下一处", action: () => list.nextPlace() },
    { keys: ["C"], does: "复制建议", action: () => list.copy() },
    { keys: ["W"], does: "选我方", action: () => sides.focus() },
    { keys: ["D"], does: "下载 Word", action: () => download.click() },
    { keys: ["PageDown"], does: "下一页", action: () => pane.turnPages(1), repeats: true },
    { keys: ["PageUp"], does: "上一页", action: () => pane.turnPages(-1), repeats: true },
    { keys: ["+", "="], does: "放大", action: () => pane.zoom(1) },
    { keys: ["-"], does: "缩小", action: () => pane.zoom(-1) },
    { keys: ["R"], does: "旋转这一页", action: () => pane.rotate() },
    { keys: ["T"], does: "页面或文字", action: () => pane.showText(!pane.showsText) },
  ];
}
