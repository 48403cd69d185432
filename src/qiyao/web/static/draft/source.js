// Where a draft comes from, and what the server is asked about it.
import { download, formOf, get, post, url } from "../lib/api.js";
import { contractPicker } from "../parts/contract.js";
import { button, filePicker } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";

/** @typedef {File | number} Source A file that is not kept, or the id of a contract in the ledger. */

/**
 * @param {(source: Source) => void} choose
 * @param {string} [style] of the button for a file
 */
export function sourceButtons(choose, style = "") {
  const fromLedger = async () => {
    const picker = contractPicker();
    const submit = async () => {
      if (!picker.chosen) throw new Error("请先选中一份合同");
    };
    const isChosen = await openDialog({ title: "审查哪一份", body: picker.element, action: "选这份", submit });
    if (isChosen) choose(Number(picker.chosen?.value));
  };
  return [filePicker("选择文件", ([file]) => choose(file), {}, style), button("从台账里选", fromLedger)];
}

/**
 * @param {Source} source
 * @returns {Promise<Api<"ShownDraft">>}
 */
export function loadDraft(source) {
  if (source instanceof File) return post("review/shown", formOf({ file: source }));
  return get(`contracts/${source}/draft-review/shown`);
}

/**
 * @param {Source} source
 * @param {string} side
 * @param {"docx" | "html"} kind
 */
export function downloadOpinions(source, side, kind) {
  const query = { we_are: side };
  if (!(source instanceof File)) return download(url(`contracts/${source}/draft-review/${kind}`, query));
  return download(url(`review/${kind}`, query), { method: "POST", body: formOf({ file: source }) });
}
