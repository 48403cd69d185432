// Which photos make one contract: when they are added, and afterwards.
import { go } from "../lib/address.js";
import { post, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fileName } from "../lib/format.js";
import { reviewAddress, titleOf } from "../parts/contract.js";
import { checkbox, iconButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";

/** @typedef {import("./dropping.js").Found} Found */

const NAMES_SHOWN = 12;

/** @param {string} path */
export function isPhoto(path) {
  return /\.(jpe?g|png|tiff?|bmp|webp|hei[cf])$/i.test(path);
}

/**
 * @param {Found[]} photos in the order of their names
 * @returns {Promise<Found[][] | null>} the photos of each contract, unless the person gives up
 */
export async function askHowPhotosBelong(photos) {
  /** @type {Map<string, Found[]>} */
  const folders = new Map();
  for (const photo of photos) {
    const folder = photo.path.slice(0, -photo.file.name.length);
    folders.set(folder, [...(folders.get(folder) ?? []), photo]);
  }
  const ways = [
    ...(folders.size > 1
      ? [{ name: `每个文件夹是一份合同（共 ${folders.size} 份）`, sets: [...folders.values()] }]
      : []),
    { name: "是同一份合同的各页", sets: [photos] },
    { name: `每张是一份合同（共 ${photos.length} 份）`, sets: photos.map((photo) => [photo]) },
  ];
  const inputs = ways.map((_, index) => h("input", { type: "radio", name: "photos", checked: index === 0 }));
  const choices = ways.map((way, index) => h("label", inputs[index], way.name));
  const names = photos.slice(0, NAMES_SHOWN).map((photo) => photo.file.name);
  const order = `页序按文件名：${names.join("、")}${photos.length > NAMES_SHOWN ? "……" : "。"}以后还可以合并或拆分。`;
  const body = [h("div.choices.stacked", choices), h("p.quiet", order)];
  const isChosen = await openDialog({ title: `这 ${photos.length} 张照片`, body, action: "添加" });
  return isChosen ? ways[inputs.findIndex((input) => input.checked)].sets : null;
}

/**
 * @param {number} id
 * @param {number} page
 */
function thumbnail(id, page) {
  return h("img", { src: url(`contracts/${id}/pages/${page}`), alt: `第 ${page} 张`, loading: "lazy" });
}

/** @param {Api<"Overview">[]} contracts */
export async function askToMerge(contracts) {
  const ordered = [...contracts].sort((a, b) => a.source.localeCompare(b.source, "zh", { numeric: true }));
  const strip = h("div.thumbnails");
  const figures = new Map(ordered.map((contract) => [contract, figure(contract)]));
  const show = () =>
    fill(
      strip,
      ordered.map((contract) => figures.get(contract)),
    );
  /** @param {Api<"Overview">} contract */
  function figure(contract) {
    const moveEarlier = iconButton("left", `把“${fileName(contract.source)}”往前移`, () => {
      const index = ordered.indexOf(contract);
      ordered.splice(Math.max(index - 1, 0), 0, ...ordered.splice(index, 1));
      show();
      moveEarlier.focus();
    });
    const caption = h("figcaption", moveEarlier, fileName(contract.source));
    return h("figure", { title: titleOf(contract) }, thumbnail(contract.id, 1), caption);
  }
  const advice =
    "按这个顺序重新读成一份，台账号用第一份的。填过的值和收付款会带过来，值要再确认一次；其余几份里改过的明细不保留。";
  const submit = () => post(`contracts/${ordered[0].id}/merge`, { others: ordered.slice(1).map(({ id }) => id) });
  const body = [h("p.quiet", advice), show()];
  if (!(await openDialog({ title: "合并成一份合同", body, action: "合并", submit, isWide: true }))) return;
  toast("已合并");
  go(reviewAddress(ordered[0]));
}

/**
 * @param {number} id
 * @param {number} count of its photos
 */
export async function askToSplit(id, count) {
  /** @type {Set<number>} */
  const starts = new Set();
  const figures = Array.from({ length: count }, (_, index) => {
    const page = index + 1;
    const start = checkbox(`第 ${page} 张起另成一份`, false, (isOn) => (isOn ? starts.add(page) : starts.delete(page)));
    return h("figure", thumbnail(id, page), h("figcaption", page > 1 ? start : "第 1 张"));
  });
  const submit = async () => {
    if (!starts.size) throw new Error("请勾选从哪一张起拆开");
    /** @type {Api<"AddedContracts">} */
    const { contracts } = await post(`contracts/${id}/split`, { starts: [...starts] });
    toast(`已拆成第 ${contracts.map((contract) => contract.id).join("、")} 号`);
  };
  const body = [
    h("p.quiet", "拆开后各份都会重新读取。第一份保留台账号和填过的值，这些值要再确认一次。"),
    h("div.thumbnails", figures),
  ];
  if (await openDialog({ title: "拆分照片", body, action: "拆分", submit, isWide: true })) go(reviewAddress({ id }));
}
