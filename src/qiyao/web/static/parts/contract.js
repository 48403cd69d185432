// A contract as other screens mention it.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { fileName, money } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { openDialog } from "./dialog.js";
import { tag } from "./layout.js";
import { Picker } from "./picker.js";

const MOST_OPTIONS = 20;

/** @param {{id: number}} contract */
export function reviewAddress({ id }) {
  return `#review/${id}`;
}

/** @param {Api<"Overview">} contract */
export function titleOf(contract) {
  return contract.title ?? fileName(contract.source);
}

/** @param {Api<"Overview">} contract */
export function contractLink(contract) {
  return h("a", { href: reviewAddress(contract) }, titleOf(contract));
}

/**
 * What still needs a person.
 * @param {Api<"Overview">} contract
 */
export function attentionTags(contract) {
  const isBlank = !(contract.title || contract.number || contract.party_a || contract.party_b || contract.total);
  return [
    isBlank && tag("没读到内容", "bad"),
    contract.findings > 0 && tag(`${contract.findings} 个问题`, "bad"),
    !isBlank && contract.doubtful > 0 && tag(`${contract.doubtful} 项待核对`, "doubtful"),
  ];
}

/**
 * Currencies are never added together.
 * @param {Api<"Sum">[]} sums
 */
export function shownSums(sums) {
  return sums.map((sum) => h("span.sum", say(sum.direction) || "未分收付", h("b", money(sum.total, sum.currency))));
}

/** @param {number} [except] the id of a contract that is not offered */
export function contractPicker(except) {
  return new Picker("输入名称、编号、对方或台账号", async (words) => {
    /** @type {Api<"SearchResult">} */
    const { contracts } = await get("contracts", { words, limit: MOST_OPTIONS });
    const byWords = contracts.map((contract) => ({
      value: String(contract.id),
      name: `${contract.id} · ${titleOf(contract)}`,
      about: [contract.number, contract.counterparty, contract.signed].filter(Boolean).join(" · "),
    }));
    const byId = await withId(words);
    const options = [...byId, ...byWords.filter((option) => option.value !== byId[0]?.value)];
    return options.filter((option) => option.value !== String(except));
  });
}

/** @param {string} words */
async function withId(words) {
  if (!/^[1-9]\d{0,8}$/.test(words)) return [];
  /** @type {Api<"ReviewSheet"> | null} */
  const sheet = await get(`contracts/${words}/review`).catch(() => null);
  return sheet ? [{ value: words, name: `${words} · ${sheet.title}`, about: fileName(sheet.source) }] : [];
}

/**
 * The id of the contract that a person picks in a dialog, unless they give up.
 * @param {string} title
 */
export async function askForContract(title) {
  const picker = contractPicker();
  const submit = async () => {
    if (!picker.chosen) throw new Error("请先选中一份合同");
  };
  const isChosen = await openDialog({ title, body: picker.element, action: "选这份", submit });
  return isChosen ? picker.chosen?.value : undefined;
}
