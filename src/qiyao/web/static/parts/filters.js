// Which contracts a screen is about. The conditions live in the address, under the API's own names.
import { currentAddress } from "../lib/address.js";
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, iconButton, labelled, select } from "./controls.js";
import { openDialog } from "./dialog.js";
import { icon } from "./icon.js";

/** @typedef {import("../lib/api.js").Query} Query */
/** @typedef {{name: string, type?: string, example?: string, choices?: Record<string, string>}} Condition */

const OWN = "where.";
/** @type {Record<string, Condition>} */
const CONDITIONS = {
  counterparty: { name: "对方" },
  direction: { name: "收付" },
  standing: { name: "合同状态" },
  document_type: { name: "文件类型" },
  kind: { name: "合同类型" },
  currency: { name: "币种", example: "美元" },
  signed_from: { name: "签订不早于", type: "date" },
  signed_to: { name: "签订不晚于", type: "date" },
  min_amount: { name: "金额不低于", example: "10万" },
  ends_from: { name: "到期不早于", type: "date" },
  ends_to: { name: "到期不晚于", type: "date" },
  max_amount: { name: "金额不高于", example: "10万" },
};

/** @param {string} key */
function isFilter(key) {
  return key in CONDITIONS || key.startsWith(OWN) || key === "words" || key === "view";
}

/**
 * Conditions as the API takes them: by default, the address's.
 * @param {Record<string, string>} [query]
 * @returns {Query}
 */
export function apiFilters(query = currentAddress().query) {
  const given = Object.entries(query).filter(([key, value]) => value && isFilter(key));
  const where = given.flatMap(([key, value]) => (key.startsWith(OWN) ? `${key.slice(OWN.length)}=${value}` : []));
  return { ...Object.fromEntries(given.filter(([key]) => !key.startsWith(OWN))), ...(where.length ? { where } : {}) };
}

export function isFiltered() {
  return Object.keys(apiFilters()).length > 0;
}

export class Filters {
  /** Each condition that holds, with a button that drops it. */
  chips = h("div.bar.wrap.chips");
  button = button([icon("filter"), "筛选"], () => this.#ask());
  /** @type {Record<string, Condition>} */
  #conditions = {};
  #change;

  /**
   * @param {Api<"FilterChoices">} offered
   * @param {(changes: Query) => unknown} change
   */
  constructor({ choices, columns }, change) {
    this.#change = change;
    for (const [key, condition] of Object.entries(CONDITIONS)) {
      this.#conditions[key] = { ...condition, choices: choices[key] };
    }
    for (const name of columns) this.#conditions[OWN + name] = { name };
    this.#showChips();
  }

  /** @param {Query} changes */
  #apply(changes) {
    const shown = this.#change(changes);
    this.#showChips();
    return shown;
  }

  #showChips() {
    const given = Object.entries(currentAddress().query).filter(([key]) => key in CONDITIONS || key.startsWith(OWN));
    const chips = given.map(([key, value]) => {
      const { name, choices } = this.#conditions[key] ?? { name: key.slice(OWN.length) };
      const drop = iconButton("close", `去掉条件：${name}`, () => this.#apply({ [key]: null }));
      return h("span.chip", `${name}：${choices?.[value] ?? value}`, drop);
    });
    fill(this.chips, chips).hidden = !chips.length;
  }

  #ask() {
    const { query } = currentAddress();
    const fields = Object.entries(this.#conditions).map(([key, condition]) => ({
      key,
      name: condition.name,
      control: controlFor(condition, query[key] ?? ""),
    }));
    const labels = fields.map(({ name, control }) => labelled(name, control));
    const body = h("div.form-grid", labels, companySuggestions(fields[0].control));
    const submit = async () => {
      const changes = Object.fromEntries(fields.map(({ key, control }) => [key, control.value.trim()]));
      await get("contracts", { ...apiFilters(changes), limit: 0 }); // a refusal keeps the dialog open
      await this.#apply(changes);
    };
    return openDialog({ title: "筛选", body, action: "筛选", submit, isWide: true });
  }
}

/**
 * @param {Condition} condition
 * @param {string} value
 */
function controlFor({ name, type = "text", example, choices }, value) {
  if (choices) return select(name, { "": "不限", ...choices }, value);
  const limits = type === "date" && { max: "9999-12-31" };
  return h("input", { type, value, placeholder: example ? `如 ${example}` : "", autocomplete: "off", ...limits });
}

/** @param {HTMLInputElement | HTMLSelectElement} input */
function companySuggestions(input) {
  const list = h("datalist", { id: "companies" });
  const suggest = async () => {
    /** @type {Api<"Counterparties">} */
    const { counterparties } = await get("counterparties", { words: input.value, limit: 10 });
    const options = counterparties.map(({ name }) => h("option", { value: name }));
    fill(list, options);
  };
  input.setAttribute("list", list.id);
  input.addEventListener("input", () => suggest().catch(() => {}));
  return list;
}
