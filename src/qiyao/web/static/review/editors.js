// An editor for each type of value. None of them saves: that takes Enter or a click on 保存.
import { h, isComposing } from "../lib/dom.js";
import { contractPicker } from "../parts/contract.js";
import { iconButton, select } from "../parts/controls.js";

/** @typedef {import("./drafts.js").Draft} Draft */
/** @typedef {import("./rows.js").Row} Row */
/** @typedef {{element: HTMLElement, input: HTMLInputElement, read: () => Draft}} Editor */

const CURRENCIES = {
  CNY: "人民币",
  USD: "美元",
  EUR: "欧元",
  HKD: "港币",
  JPY: "日元",
  GBP: "英镑",
  SGD: "新加坡元",
  AUD: "澳元",
  CAD: "加元",
  CHF: "瑞士法郎",
  KRW: "韩元",
  RUB: "卢布",
  TWD: "新台币",
  MOP: "澳门元",
};
const BARE_NUMBER = /^-?[\d,]*\.?\d+$/;

/**
 * What an editor starts with.
 * @param {Row} row
 * @returns {Draft}
 */
export function draftOf(row) {
  return { text: row.type === "rate" ? row.value.replace(/%$/, "") : row.value, currency: row.currency };
}

/**
 * @param {Row} row
 * @param {Draft} draft
 */
export function isAsSaved(row, { text, currency }) {
  return text === draftOf(row).text && currency === row.currency;
}

/**
 * What the server is sent, with the unit that the editor shows beside the figures.
 * @param {Row} row
 * @param {Draft} draft
 */
export function typedText(row, { text, currency }) {
  const figures = text.normalize("NFKC").trim();
  if (row.type === "rate" && BARE_NUMBER.test(figures)) return `${figures}%`;
  if (!currency || !figures) return text;
  // Of two currencies the server takes the first, so one that was typed after the figures wins.
  return /^-?\d/.test(figures) && !figures.endsWith("整")
    ? `${figures} ${currency}`
    : wordsWithCurrency(text, currency);
}

/**
 * @param {string} text an amount in words, or one that starts with a sign such as `$`
 * @param {string} currency
 */
function wordsWithCurrency(text, currency) {
  const namesCurrency = /[A-Za-z$€£¥￥币镑]|[美欧港日韩澳加]元|法郎|卢布/.test(text);
  return namesCurrency ? text : `${currency} ${text}`;
}

/**
 * @param {Row} row
 * @param {Draft} draft
 * @param {number} contract the id of the contract that is reviewed
 * @returns {Editor}
 */
export function editorFor(row, draft, contract) {
  if (row.choices.length) return choiceEditor(row, draft);
  if (row.type === "contract") return contractEditor(draft, contract);
  const placeholder = row.example && `如 ${row.type === "rate" ? row.example.replace("%", "") : row.example}`;
  const input = h("input", { value: draft.text, placeholder, ariaLabel: row.name, autocomplete: "off" });
  const currency = draft.currency ? currencySelect(draft.currency) : null;
  const unit = row.type === "rate" ? "%" : row.unit;
  const calendar = ["date", "deadline"].includes(row.type) && calendarFor(input);
  return {
    element: h("div.editor", currency, input, unit, calendar),
    input,
    read: () => ({ text: input.value, currency: currency?.value ?? null }),
  };
}

/** @param {string} currency */
function currencySelect(currency) {
  return select("币种", { [currency]: currency, ...CURRENCIES }, currency);
}

/**
 * A date may be typed in any spelling, or picked from the browser's calendar.
 * @param {HTMLInputElement} input
 */
function calendarFor(input) {
  const picker = h("input.calendar", { type: "date", tabIndex: -1, ariaHidden: "true" });
  picker.addEventListener("input", () => {
    input.value = picker.value;
    input.focus();
  });
  const open = () => {
    picker.value = /^\d{4}-\d\d-\d\d$/.test(input.value) ? input.value : "";
    picker.showPicker();
  };
  return [iconButton("calendar", "从日历选", open), picker];
}

/**
 * What is saved is the text of its input, which a click or an arrow key fills in. So typing is never passed over.
 * @param {Row} row
 * @param {Draft} draft
 * @returns {Editor}
 */
function choiceEditor({ name, choices, several }, draft) {
  const placeholder = "输入，或用 ↑ ↓ 选";
  const input = h("input", { value: draft.text, placeholder, ariaLabel: name, autocomplete: "off" });
  const boxes = choices.map((value) =>
    h("input", { type: several ? "checkbox" : "radio", value, tabIndex: several ? 0 : -1 }),
  );
  const markTyped = () => {
    const typed = input.value.trim().split("、");
    for (const box of boxes) box.checked = typed.includes(box.value);
  };
  /** @param {string} text */
  const enter = (text) => {
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    if (several) return;
    input.focus();
    input.select();
  };
  const ticked = () => boxes.flatMap((box) => (box.checked ? box.value : [])).join("、");
  for (const box of boxes) box.addEventListener("click", () => enter(several ? ticked() : box.value));
  input.addEventListener("input", markTyped);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || isComposing(event)) return;
    event.preventDefault();
    const current = choices.indexOf(input.value);
    enter(choices[current < 0 ? 0 : (current + step + choices.length) % choices.length]);
  });
  markTyped();
  const labels = boxes.map((box) => h("label", box, box.value));
  return {
    element: h("div.editor.choices", input, labels),
    input,
    read: () => ({ text: input.value, currency: null }),
  };
}

/**
 * @param {Draft} draft
 * @param {number} contract
 * @returns {Editor}
 */
function contractEditor(draft, contract) {
  const picker = contractPicker(contract);
  return {
    element: h("div.editor", picker.element),
    input: picker.input,
    read: () => ({ text: picker.chosen?.value ?? (picker.input.value.trim() || draft.text), currency: null }),
  };
}
