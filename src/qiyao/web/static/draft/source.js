// Where a draft comes from, and what the server is asked about it.
import { download, formOf, get, post, url } from "../lib/api.js";
import { askForContract } from "../parts/contract.js";
import { button, filePicker } from "../parts/controls.js";

/** @typedef {File | number} Source A file that is not kept, or the id of a contract in the ledger. */

/**
 * @param {(source: Source) => void} choose
 * @param {string} [style] of the button for a file
 */
export function sourceButtons(choose, style = "") {
  const fromLedger = async () => {
    const id = await askForContract("审查哪一份");
    if (id) choose(Number(id));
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
