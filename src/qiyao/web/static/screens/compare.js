// Two versions of a contract, and what differs between them.
import { changeQuery, currentAddress } from "../lib/address.js";
import { download, fetchOk, formOf, get, post, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fileName } from "../lib/format.js";
import { askForContract } from "../parts/contract.js";
import { button, filePicker, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { emptyState, loadedRegion, screen } from "../parts/layout.js";
import { shownPaper } from "../parts/paper.js";
import { takesDrops } from "../uploads/dropping.js";

/** @typedef {Api<"ReviewSheet"> | File | null} Version A contract of the ledger, or a file that is not kept. */

const SLOTS = { before: "较早的版本，如审批稿", after: "较晚的版本，如签署版" };

/** @type {Partial<Record<keyof typeof SLOTS, Version>>} so that Back returns to the files from another screen */
let lastVersions = {};

export async function compareScreen() {
  const { query } = currentAddress();
  /** @type {Record<keyof typeof SLOTS, Version>} */
  const versions = { before: await addressed("before"), after: await addressed("after") };
  const lost = [!versions.before && query.before_file, !versions.after && query.after_file].filter(Boolean);
  const notice = h("p.notice.doubtful", `文件不会留在服务器上，请重新选择“${lost.join("”和“")}”。`);
  const slots = h("div.versions");
  const result = loadedRegion(() => changesBetween(versions.before, versions.after));
  /** @param {Partial<typeof versions>} changes */
  const choose = (changes) => {
    const { before, after } = Object.assign(versions, changes);
    lastVersions = versions;
    const files = { before_file: nameOf(before), after_file: nameOf(after) };
    changeQuery({ before: idOf(before), after: idOf(after), ...files }, { replace: true });
    if (before && after) notice.remove();
    const focused = [...slots.querySelectorAll("button")].findIndex((one) => one.matches(":focus"));
    fill(
      slots,
      slot(SLOTS.before, before, (version) => choose({ before: version })),
      iconButton("swap", "对调两个版本", () => choose({ before: after, after: before })),
      slot(SLOTS.after, after, (version) => choose({ after: version })),
    );
    slots.querySelectorAll("button")[focused]?.focus();
    fill(result.element, before && after && h("div.card", h("div.empty", h("span.spinner"), "正在比对…")));
    result.reload();
  };
  choose({});
  const about = "列出改动过的金额、账号和条款，不计排版的差别。在这里上传的文件不会加入台账。";
  return screen({ title: "版本比对", about }, lost.length > 0 && notice, slots, result.element);
}

/**
 * The version that the address names, unless it is a file that the page no longer holds.
 * @param {keyof typeof SLOTS} key
 * @returns {Promise<Version>}
 */
async function addressed(key) {
  const [{ query }, last] = [currentAddress(), lastVersions[key]];
  return last instanceof File && last.name === query[`${key}_file`] ? last : sheetOf(query[key]);
}

/** @param {Version} version */
function nameOf(version) {
  return version instanceof File ? version.name : null;
}

/**
 * @param {string | undefined} id
 * @returns {Promise<Api<"ReviewSheet"> | null>}
 */
async function sheetOf(id) {
  return id ? get(`contracts/${Number(id)}/review`) : null;
}

/** @param {Version} version */
function idOf(version) {
  return version instanceof File ? null : version?.id;
}

/**
 * @param {string} label
 * @param {Version} version
 * @param {(version: Version) => void} choose
 */
function slot(label, version, choose) {
  const fromLedger = async () => {
    const id = await askForContract(label);
    if (id) choose(await sheetOf(id));
  };
  const name = version instanceof File ? version.name : version && `第 ${version.id} 号 · ${version.title}`;
  const element = h(
    "div.drop-zone.version",
    { role: "group", ariaLabel: label, is: { filled: Boolean(version) } },
    h("span.quiet", label),
    h("strong", name ?? "把文件拖到这里"),
    h(
      "div.bar",
      filePicker("选择文件", ([file]) => choose(file)),
      button("从台账里选", fromLedger),
    ),
  );
  return takesDrops(element, ([file]) => choose(file));
}

/** @param {NonNullable<Version>} version */
async function asFile(version) {
  if (version instanceof File) return version;
  const content = await (await fetchOk(url(`contracts/${version.id}/file`))).blob();
  return new File([content], fileName(version.source));
}

/**
 * @param {Version} before
 * @param {Version} after
 */
async function changesBetween(before, after) {
  if (!before || !after) return h("div.card", emptyState("compare", "选好两个版本，就会开始比对"));
  const isUploaded = before instanceof File || after instanceof File;
  const form = isUploaded ? formOf({ before: await asFile(before), after: await asFile(after) }) : null;
  const path = form ? "compare" : `contracts/${idOf(before)}/compare/${idOf(after)}`;
  /** @type {Api<"ShownPaper">} */
  const paper = await (form ? post(`${path}/shown`, form) : get(`${path}/shown`));
  const save = () => download(url(`${path}/docx`), form ? { method: "POST", body: form } : {});
  return shownPaper(paper, button([icon("download"), "下载 Word 报告"], save));
}
