// The list of values, and the row that is chosen in it. A key acts on that row at once, whatever is still being saved.
import { arrange, h } from "../lib/dom.js";
import { toast } from "../parts/toast.js";
import { isAsSaved } from "./editors.js";
import { askForRecord } from "./record-dialog.js";
import { canUndo, needsConfirming, RowView } from "./row-view.js";
import { ownerOf, sectionsOf, valueRows } from "./rows.js";

/** @typedef {import("./rows.js").Row} Row */

/** @type {Record<string, string>} by key: what else a person may look for a row by */
const OTHER_NAMES = { "rates/new": "月租金 年租金 房租 物业费 服务费", total_in_figures: "合同金额 合同总价" };

/** It fires `move` when a row is chosen. */
export class RowList extends EventTarget {
  element = h("div.rows", { role: "list" });
  key = "";
  isEditing = false;
  showsEmpty = false;
  /** Only the rows with these words in their name or value are shown. */
  words = "";
  /** @type {Row[]} in the order of the screen */
  #shown = [];
  /** @type {Map<string, RowView>} */
  #views = new Map();
  /** @type {Map<string, HTMLElement>} */
  #headings = new Map();
  #nothing = h("p.quiet.nothing", "没有叫这个名字的项目");
  #leading;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    super();
    this.session = session;
    // Which rows stand first is settled now, so that deciding one moves no other.
    this.#leading = new Set(valueRows(session.sheet).flatMap((row) => (row.doubtful ? row.key : [])));
    session.addEventListener("change", () => this.draw());
    session.addEventListener("refused", (event) => this.#explain(/** @type {CustomEvent} */ (event).detail));
    this.draw();
  }

  get row() {
    return this.session.rows.get(this.key);
  }

  /** The keys of the rows whose typed text has not been saved. */
  get unsaved() {
    return this.session.drafts.keys().filter((key) => this.session.rows.has(key));
  }

  /** Of the first value on the screen that has the words. */
  get firstKey() {
    return this.#shown.find((row) => row.kind !== "finding" && this.#hasWords(row))?.key ?? "";
  }

  /** Start at unsaved text or the first value, but at a finding if that value would push the findings out of sight. */
  chooseFirst() {
    const [unsaved] = this.unsaved;
    this.choose(unsaved ?? this.firstKey);
    const finding = this.#shown.find((row) => row.kind === "finding" && !row.decided);
    const panel = this.element.parentElement;
    if (unsaved || !finding || !panel?.scrollTop) return;
    panel.scrollTop = 0;
    this.choose(finding.key);
  }

  /** @param {string} key */
  choose(key, isEditing = false) {
    Object.assign(this, { key, isEditing });
    this.session.editedKey = isEditing ? key : "";
    this.draw();
    const view = this.#views.get(this.key);
    view?.element.scrollIntoView({ block: "nearest" });
    (view?.editor?.input ?? view?.element)?.focus({ preventScroll: true });
    if (!this.session.drafts.get(key) || this.session.notes.has(key)) view?.editor?.input.select();
    this.dispatchEvent(new Event("move"));
  }

  /** @param {string} key */
  click(key) {
    this.choose(key);
    if (this.row && (!this.row.is_read || this.session.drafts.get(key))) this.edit();
  }

  /** @param {1 | -1} by */
  step(by) {
    const next = this.#shown[this.#shown.findIndex((row) => row.key === this.key) + by];
    this.choose(next?.key ?? this.key);
  }

  /** What Enter does: confirm a value and go on, or open a row that has nothing to confirm. */
  confirm() {
    const { row, session } = this;
    if (!row) return;
    const isSaving = session.pending.includes(row.key);
    const isBlank = row.kind === "field" && !row.value && !row.doubtful && !row.decided;
    if (!isSaving && (!row.is_read || isBlank || row.missed || session.drafts.get(row.key))) return this.edit();
    if (!isSaving && needsConfirming(row)) session.decide(row, "confirm");
    this.step(1);
  }

  edit() {
    const { row } = this;
    if (row?.kind === "field") this.choose(row.key, true);
    else if (row?.kind === "record") this.openRecord();
    else if (row?.kind === "adder") askForRecord(this.session, row).then((key) => this.choose(key ?? row.key));
  }

  openRecord() {
    const parts = this.row?.kind === "record" ? this.row.parts : [];
    if (parts.length) this.choose((parts.find((part) => part.doubtful) ?? parts[0]).key);
  }

  /** Go back from a part to its record. */
  leave() {
    this.choose(ownerOf(this.key));
  }

  /** @param {import("./drafts.js").Draft} draft */
  save(draft) {
    const { row, session } = this;
    if (!row) return;
    const isUntouched = !session.pending.includes(row.key) && isAsSaved(row, draft);
    if (isUntouched && !needsConfirming(row)) return this.discard();
    this.isEditing = false;
    session.save(row, draft);
    this.choose(row.key);
  }

  discard() {
    this.session.drafts.delete(this.key);
    this.session.notes.delete(this.key);
    this.choose(this.key);
  }

  /** @param {Promise<{start: number, end: number}>} words */
  useSelection(words) {
    const { row, session } = this;
    if (row?.kind !== "field") return;
    const place = words.then(({ start, end }) => ({ start, end }));
    session.decide(row, "correct", place, () => session.drafts.delete(row.key));
    this.choose(row.key);
  }

  /** What Delete does: clear a value, remove a record, dismiss a finding, or say that nothing was missed. */
  clear() {
    const { row, session } = this;
    if (row?.missed) session.decide(row, "confirm");
    else if (row?.kind === "field" && row.value) session.decide(row, "correct");
    else if (row?.kind === "record") session.decide(row, "remove");
    else if (row?.kind === "finding" && !row.decided) session.decide(row, "dismiss");
  }

  undo() {
    const { row, session } = this;
    if (!row || ownerOf(row.key) !== row.key) return;
    if (canUndo(row) || session.pending.includes(row.key)) session.decide(row, "reset");
  }

  draw() {
    const place = this.#shown.findIndex((row) => row.key === this.key);
    const hadFocus = this.element.contains(document.activeElement);
    const sections = this.#sections();
    this.#shown = sections.flatMap((section) => section.rows);
    if (this.key && !this.row) {
      this.key = this.#shown[Math.min(place, this.#shown.length - 1)]?.key ?? "";
      this.isEditing = false;
    }
    const children = sections.flatMap(({ name, rows }) => [this.#heading(name), ...rows.map((row) => this.#draw(row))]);
    const isFruitless = this.words && !this.#shown.some((row) => this.#hasWords(row));
    arrange(this.element, isFruitless ? [this.#nothing, ...children] : children);
    if (hadFocus && !this.element.contains(document.activeElement)) this.#views.get(this.key)?.element.focus();
  }

  #sections() {
    const inUse = [this.key, ...this.unsaved];
    const opened = new Set(inUse.filter((key) => ownerOf(key) !== key).map(ownerOf));
    /** @param {Row} row */
    const isShown = (row) => {
      if (inUse.includes(row.key) || opened.has(row.key)) return true; // no key may act on a row that is hidden
      if (this.words) return this.#hasWords(row);
      return this.showsEmpty || this.session.sheet.is_blank || !row.is_optional;
    };
    /** @param {Row} row */
    const withParts = (row) => (opened.has(row.key) ? [row, ...row.parts] : [row]);
    return sectionsOf(this.session.sheet, this.#leading)
      .map(({ name, rows }) => ({ name, rows: rows.filter(isShown).flatMap(withParts) }))
      .filter((section) => section.rows.length);
  }

  /** @param {Row} row */
  #hasWords(row) {
    return [row.name, row.value, OTHER_NAMES[row.key]].join(" ").includes(this.words);
  }

  /** @param {string} name */
  #heading(name) {
    const heading = this.#headings.get(name) ?? h("h2", name);
    this.#headings.set(name, heading);
    return heading;
  }

  /** @param {Row} row */
  #draw(row) {
    const { key } = row;
    const view = this.#views.get(key) ?? new RowView(key, this);
    this.#views.set(key, view);
    view.show(row, {
      isChosen: key === this.key,
      isEditing: key === this.key && this.isEditing,
      isSaving: this.session.pending.includes(key),
      draft: this.session.drafts.get(key),
      note: this.session.notes.get(key) ?? "",
    });
    return view.element;
  }

  /**
   * A refusal opens the editor again, unless the person has gone on to something else.
   * @param {{key: string, refusal: string}} refused
   */
  #explain({ key, refusal }) {
    const isStillThere = key === this.key && this.element.checkVisibility();
    if (!isStillThere)
      toast(`${this.session.sheet.title}的${this.session.rows.get(key)?.name ?? "一项"}：${refusal}`, "bad");
    else if (!this.isEditing && this.session.drafts.get(key)) this.edit();
  }
}
