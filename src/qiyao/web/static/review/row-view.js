// One row on the screen. It is drawn anew only when what it shows changes, and never under an open editor.
import { fill, h, happenedIn, isComposing } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { tag } from "../parts/layout.js";
import { draftOf, editorFor, isAsSaved } from "./editors.js";
import { ownerOf } from "./rows.js";

/** @typedef {import("./rows.js").Row} Row */
/**
 * @typedef {object} RowState
 * @property {boolean} isChosen
 * @property {boolean} isEditing
 * @property {boolean} isSaving
 * @property {import("./drafts.js").Draft | null} draft
 * @property {string} note
 */

export class RowView {
  /** @type {import("./editors.js").Editor | null} */
  editor = null;
  #body = h("div.body");
  #note = h("p.note", { role: "alert", hidden: true });
  #drawn = "";
  #list;

  /**
   * @param {string} key
   * @param {import("./row-list.js").RowList} list
   */
  constructor(key, list) {
    this.#list = list;
    this.element = h("div.row", { role: "listitem", data: { key } }, this.#body, this.#note);
    /** @param {Event} event */
    const isOnRow = (event) => !this.editor && !happenedIn(event, "a, button, .editor");
    this.element.addEventListener("click", (event) => isOnRow(event) && list.click(key));
    this.element.addEventListener("dblclick", (event) => isOnRow(event) && list.edit());
  }

  /**
   * @param {Row} row
   * @param {RowState} state
   */
  show(row, state) {
    const drawn = JSON.stringify([row, state]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const finding = row.finding && (row.finding.dismissed ? "dismissed" : row.finding.severity);
    const is = { chosen: state.isChosen, doubtful: row.doubtful, part: ownerOf(row.key) !== row.key };
    const states = Object.entries(is).flatMap(([name, isSet]) => (isSet ? name : []));
    this.element.className = ["row", row.kind, finding ?? "", ...states].join(" ");
    this.element.tabIndex = state.isChosen ? 0 : -1;
    this.element.ariaCurrent = state.isChosen ? "true" : null;
    Object.assign(this.#note, { textContent: state.note, hidden: !state.note });
    if (state.isEditing && this.editor) return;
    this.editor = null;
    const name = h("span.name", row.kind === "adder" && icon("plus"), row.name);
    if (state.isEditing) fill(this.#body, name, this.#openEditor(row, state.draft ?? draftOf(row)));
    else
      fill(
        this.#body,
        name,
        h("div.value", shownValue(row, this.#list.session.sheet), marks(row, state)),
        this.#actions(row, state),
      );
  }

  /**
   * @param {Row} row
   * @param {import("./drafts.js").Draft} draft
   */
  #openEditor(row, draft) {
    const { session } = this.#list;
    const editor = editorFor(row, draft, session.sheet.id);
    const save = () => this.#list.save(editor.read());
    const cancel = () => this.#list.discard();
    /** @param {KeyboardEvent} event */
    const keydown = (event) => {
      const action = { Enter: save, Escape: cancel }[event.key];
      if (!action || isComposing(event) || (event.key === "Enter" && happenedIn(event, "button"))) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) action();
    };
    const keep = () => {
      if (this.editor !== editor) return;
      if (isAsSaved(row, editor.read())) session.drafts.delete(row.key);
      else session.drafts.set(row.key, editor.read());
    };
    this.editor = editor;
    return h(
      "div.editing",
      { on: { keydown, input: keep, change: keep } },
      editor.element,
      h("div.bar.tight", button("保存", save, "primary.small"), button("取消", cancel, "small")),
    );
  }

  /**
   * @param {Row} row
   * @param {RowState} state
   */
  #actions(row, { isChosen, isSaving, draft }) {
    if (!isChosen || isSaving) return null;
    const list = this.#list;
    /** @type {[unknown, string, () => void][]} whether each applies, its label, and what it does */
    const actions = draft
      ? [
          [true, "保存", () => list.save(draft)],
          [true, "放弃", () => list.discard()],
        ]
      : [
          [row.missed, row.kind === "adder" ? "添加" : "填写", () => list.edit()],
          [row.missed, row.kind === "adder" ? "没有遗漏" : "确实没有", () => list.clear()],
          [needsConfirming(row), "确认", () => list.confirm()],
          [["field", "record"].includes(row.kind) && !row.missed, "修改", () => list.edit()],
          [row.kind === "record", "删除", () => list.clear()],
          [row.kind === "finding" && !row.decided, "忽略", () => list.clear()],
          [canUndo(row), row.kind === "field" || row.kind === "record" ? "撤销" : "恢复", () => list.undo()],
        ];
    const buttons = actions.map(([applies, label, action]) => Boolean(applies) && button(label, action, "small"));
    return h("div.bar.tight", buttons);
  }
}

/** @param {Row} row */
export function needsConfirming(row) {
  const isValue = ["field", "record"].includes(row.kind) && row.is_read && (row.value !== "" || row.doubtful);
  return isValue && !row.missed && (row.doubtful || !row.decided);
}

/**
 * A part is undone with its record.
 * @param {Row} row
 */
export function canUndo(row) {
  return row.decided && ownerOf(row.key) === row.key;
}

/**
 * @param {Row} row
 * @param {Api<"ReviewSheet">} sheet
 */
function shownValue(row, { parent_title }) {
  if (row.kind === "record") {
    const stated = row.parts.filter((part) => part.value);
    return stated.map((part) => h("span.pair", h("small", part.name), " ", part.called || withCurrency(part)));
  }
  if (row.missed) return [h("span.blank", "没有读出"), h("small", `原文有${row.missed}`)];
  if (row.finding) return [row.value, row.finding.provision && h("small", row.finding.provision)];
  if (row.type === "contract" && row.value)
    return h("a", { href: `#review/${row.value}` }, `第 ${row.value} 号 ${parent_title}`);
  if (row.value || row.kind === "adder") return row.called || withCurrency(row);
  return h("span.blank", row.is_read ? "（空）" : "点击填写");
}

/** @param {{value: string, currency: string | null, unit?: string}} amount */
function withCurrency({ value, currency, unit }) {
  const shown = currency === "CNY" ? "" : (currency ?? unit);
  return shown && value ? `${shown} ${value}` : value;
}

/**
 * @param {Row} row
 * @param {RowState} state
 */
function marks(row, { isSaving, draft }) {
  const typed = draft ? `“${withCurrency({ value: draft.text, currency: draft.currency })}”` : "";
  if (isSaving) return tag(`${typed}保存中…`);
  if (draft) return tag(`${typed}还没保存`, "bad");
  if (!row.decided || !row.is_read || row.doubtful || !["field", "record"].includes(row.kind)) return null;
  const isOfRecord = row.kind === "record" || ownerOf(row.key) !== row.key; // of those, the sheet does not say which
  const decision = row.corrected ? "已修改" : "已确认";
  const label = isOfRecord ? "已核对" : decision;
  return h("span.checked", { title: label }, icon("check"), label);
}
