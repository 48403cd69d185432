// Mark all that fell due up to a day as paid, as after a first import of old contracts.
import { post, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { today } from "../lib/format.js";
import { shownSums } from "../parts/contract.js";
import { button, checkbox, labelled } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { apiFilters, isFiltered } from "../parts/filters.js";
import { loadedRegion } from "../parts/layout.js";
import { reviewer } from "../parts/reviewer.js";

/**
 * @param {() => unknown} showChange
 * @returns {Promise<Api<"Settled"> | null>}
 */
export async function askToSettle(showChange) {
  const who = await reviewer();
  const until = h("input", { type: "date", required: true, max: today(), on: { input: () => preview.reload() } });
  let undated = false;
  /** @type {(isPreview: boolean) => Promise<Api<"Settled">>} */
  const settle = (isPreview) => post("settle", { until: until.value, undated, who, preview: isPreview }, apiFilters());
  const preview = loadedRegion(async () => until.value && until.validity.valid && outcome(await settle(true)));
  const withUndated = checkbox("连同那时已签的合同里日期未定的款项", false, (isChecked) => {
    undated = isChecked;
    preview.reload();
  });
  const scope = isFiltered() ? "筛选出的合同里，" : "整本台账里，";
  const body = [
    h("p.quiet", `${scope}到这一天为止到期的款项，都记为已按期付清。适合刚加入一批旧合同的时候。`),
    labelled("结清到哪一天", until),
    withUndated,
    preview.element,
  ];
  let settled = null;
  const submit = async () => {
    settled = await settle(false);
    await showChange();
  };
  await openDialog({ title: "结清旧款", body, action: "记为已付清", submit });
  return settled;
}

/** @param {Api<"Settled">} settled */
function outcome({ contracts, instalments, sums, undated_left }) {
  return h(
    "div.notice.info",
    h("p", instalments ? `会结清 ${contracts} 份合同的 ${instalments} 期款项。` : "到这一天没有未付的款项。"),
    h("div.bar.wrap", shownSums(sums)),
    undated_left > 0 && h("p", `另有 ${undated_left} 期日期未定，不会结清。`),
  );
}

/**
 * Take back the payments of one settling or one import.
 * @param {string} batch
 * @param {() => unknown} showChange
 */
export function undoBatchButton(batch, showChange, label = "撤销") {
  const undo = async () => {
    await remove(`batches/${batch}`, { who: await reviewer() });
    await showChange();
  };
  return button(label, undo, "small");
}
