// An editor for each type of value. None of them saves: that takes Enter or a click on 保存.
import { h } from "../lib/dom.js";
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
let choiceGroups = 0;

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
 * @param {Row} row
 * @param {Draft} draft
 * @returns {Editor}
 */
function choiceEditor(row, draft) {
  const [name, chosen] = [`choice-${choiceGroups++}`, row.several ? draft.text.split("、") : [draft.text]];
  const type = row.several ? "checkbox" : "radio";
  const inputs = row.choices.map((value) => h("input", { type, name, value, checked: chosen.includes(value) }));
  const labels = inputs.map((input) => h("label", input, input.value));
  const checked = () => inputs.filter((input) => input.checked);
  return {
    element: h("div.editor.choices", { role: "group", ariaLabel: row.name }, labels),
    input: checked()[0] ?? inputs[0],
    read: () => ({ text: Array.from(checked(), (input) => input.value).join("、"), currency: null }),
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
    read: () => ({ text: picker.chosen?.value ?? draft.text, currency: null }),
  };
}
