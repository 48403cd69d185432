// The tab with the values: the list, and the tools around it.
import { fill, h, isComposing } from "../lib/dom.js";
import { button, checkbox, searchBox } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { keyCap } from "./keys.js";
import { askToSwap } from "./swap-dialog.js";

const HINTS = { ArrowUp: "", ArrowDown: "切换", Enter: "确认", E: "修改", Delete: "清空", N: "下一份" };

/**
 * @param {import("./row-list.js").RowList} list
 * @param {() => unknown} showKeys
 */
export function valuesPanel(list, showKeys) {
  const { session } = list;
  const finder = searchBox("找一项，含没读到的", "", (words) => {
    list.words = words;
    list.draw();
  });
  const input = /** @type {HTMLInputElement} */ (finder.querySelector("input"));
  input.addEventListener("keydown", (event) => {
    if (isComposing(event) || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    list.words = input.value.trim();
    list.draw();
    const isSeeking = list.words !== "" && event.key !== "Escape";
    // Going back to the row that was chosen before would let the next keys change it.
    if (isSeeking && !list.firstKey) return;
    const key = isSeeking ? list.firstKey : list.key;
    list.words = input.value = "";
    list.choose(key);
  });
  const showEmpty = checkbox("显示没读到的", list.showsEmpty, (isChecked) => {
    list.showsEmpty = isChecked;
    list.choose(list.key);
  });
  const swap = button([icon("swap"), "对调双方"], () => askToSwap(session).then(() => list.choose(list.key)), "small");
  const notices = h("div.notices");
  const showNotices = () => {
    const { problems, is_blank } = session.sheet;
    const blank = "这个文件里没有读到合同的内容。请对照原文填写，或者在“更多”里删除它。";
    const texts = [...problems, ...(is_blank ? [blank] : [])];
    const paragraphs = texts.map((text) => h("p.notice.bad", text));
    fill(notices, paragraphs);
  };
  session.addEventListener("change", showNotices);
  showNotices();
  const hints = Object.entries(HINTS).map(([key, does]) => [keyCap(key), does && h("span", does)]);
  const element = h(
    "div.values",
    h("div.bar.tools", finder, showEmpty, swap),
    h("div.panel", notices, list.element),
    h("footer.hints", hints, h("span.grow"), button("全部快捷键", showKeys, "link")),
  );
  return { element, find: () => input.focus() };
}
