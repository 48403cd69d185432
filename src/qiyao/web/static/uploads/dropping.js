// Files that are dropped on the page or picked, and how they become contracts.
import { h } from "../lib/dom.js";
import { filePicker } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { toast } from "../parts/toast.js";
import { askHowPhotosBelong, isPhoto } from "./photo-dialogs.js";
import { uploads } from "./uploads.js";

/** @typedef {{file: File, path: string}} Found `path` is within the folder that was chosen. */

const CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/i;
const byPath = new Intl.Collator("zh", { numeric: true });

/** @param {Found[]} chosen */
async function add(chosen) {
  const found = chosen.filter(({ path }) => !CLUTTER.test(path)).sort((a, b) => byPath.compare(a.path, b.path));
  if (!found.length) return toast("里面没有可以添加的文件", "bad");
  const photos = found.filter(({ path }) => isPhoto(path));
  const sets = photos.length > 1 ? await askHowPhotosBelong(photos) : photos.map((photo) => [photo]);
  if (!sets) return;
  const groups = [...found.filter(({ path }) => !isPhoto(path)).map((one) => [one]), ...sets];
  await uploads.add(groups.map((group) => ({ name: group[0].path, files: group.map(({ file }) => file) })));
}

/** @param {File[]} files */
function addPicked(files) {
  return add(files.map((file) => ({ file, path: file.webkitRelativePath || file.name })));
}

export function addFilesButton(label = "添加合同") {
  return filePicker([icon("plus"), label], addPicked, { multiple: true }, "primary");
}

export function addFolderButton() {
  return filePicker("选择文件夹", addPicked, { webkitdirectory: true });
}

/**
 * What is dropped on this element is no contract to add.
 * @template {HTMLElement} Target
 * @param {Target} element
 * @param {(files: File[]) => unknown} receive
 */
export function takesDrops(element, receive) {
  element.dataset.takesDrops = "";
  element.addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) receive([...event.dataTransfer.files]);
  });
  return element;
}

/** A screen that takes files for a purpose of its own never adds them to the ledger. */
export function acceptDrops() {
  const veil = document.body.appendChild(h("div.drop-veil", { hidden: true }, icon("upload"), "松开，加入台账"));
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  const addsContracts = () => !document.querySelector("[data-takes-drops], dialog[open]");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = !addsContracts();
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) veil.hidden = true;
  });
  addEventListener("drop", async (event) => {
    veil.hidden = true;
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (addsContracts()) await add(await droppedFiles([...(event.dataTransfer?.items ?? [])]));
  });
}

/** @param {DataTransferItem[]} items */
async function droppedFiles(items) {
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) return filesWithin(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function filesWithin(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} a hundred at a time */
  const readMore = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries = [];
  for (let more = await readMore(); more.length; more = await readMore()) entries.push(...more);
  return (await Promise.all(entries.map(filesWithin))).flat();
}
