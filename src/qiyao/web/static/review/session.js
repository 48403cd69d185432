// One contract while it is reviewed: the latest sheet, and the changes on their way to the server.
import { ApiError, get, messageOf, post } from "../lib/api.js";
import { reviewer } from "../parts/reviewer.js";
import { Drafts } from "./drafts.js";
import { typedText } from "./editors.js";
import { rowsByKey } from "./rows.js";

/** @typedef {import("./rows.js").Row} Row */
/** @typedef {(sender: {revision: number, who: string}) => Promise<Api<"ReviewSheet">>} Request */

let unsent = 0;
addEventListener("beforeunload", (event) => unsent && event.preventDefault());

/**
 * Changes are sent one at a time, each for the row that was chosen when its key was pressed.
 * It fires `change` whenever there is something new to show, and `refused` with a row's key and the reason.
 */
export class Session extends EventTarget {
  /** @type {Map<string, string>} by key: why its last change was not saved, or what a colleague did to it */
  notes = new Map();
  /** @type {string[]} the key of each change that is on its way */
  pending = [];
  /** Of the row whose editor is open, and so hides its value. */
  editedKey = "";
  /** @type {Map<string, number>} by key: the revision at which a colleague's change to it was found */
  #changedAt = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Api<"ReviewSheet">} sheet */
  constructor(sheet) {
    super();
    this.sheet = sheet;
    this.rows = rowsByKey(sheet);
    this.drafts = new Drafts(sheet);
    this.path = `contracts/${sheet.id}`;
  }

  /**
   * @param {Row} row
   * @param {Api<"Decision">["action"]} action
   * @param {{text?: string} | Promise<{start: number, end: number}>} [content]
   * @param {() => void} [onSaved]
   */
  async decide({ key }, action, content = {}, onSaved = undefined) {
    this.notes.delete(key);
    this.pending.push(key);
    this.#announce();
    const refusal = await this.send([key], async (sender) => {
      const sheet = await post(`${this.path}/decisions`, { key, action, ...sender, ...(await content) });
      onSaved?.();
      return sheet;
    }).then(() => "", messageOf);
    this.pending.splice(this.pending.indexOf(key), 1);
    if (refusal) this.notes.set(key, refusal);
    this.#announce();
    if (refusal) this.dispatchEvent(new CustomEvent("refused", { detail: { key, refusal } }));
  }

  /**
   * The draft is kept until the server has taken it.
   * @param {Row} row
   * @param {import("./drafts.js").Draft} draft
   */
  save(row, draft) {
    this.drafts.set(row.key, draft);
    return this.decide(row, "correct", { text: typedText(row, draft) }, () => {
      const isUnchanged = JSON.stringify(this.drafts.get(row.key)) === JSON.stringify(draft);
      if (isUnchanged) this.drafts.delete(row.key);
    });
  }

  /**
   * A colleague's change to other rows is no conflict: the request is sent again for the new revision.
   * @param {string[]} keys of the rows that the request changes
   * @param {Request} request
   */
  send(keys, request) {
    const seen = this.sheet.revision;
    /** @type {(who: string) => Promise<void>} */
    const attempt = async (who) => {
      const changed = keys.find((key) => (this.#changedAt.get(key) ?? 0) > seen);
      if (changed) throw new Error(`${this.#colleaguesChange(changed)}，你的改动没有保存`);
      const { revision } = this.sheet;
      try {
        this.#take(await request({ revision, who }));
      } catch (error) {
        if (error instanceof ApiError && error.status === 409) await this.#catchUp();
        if (this.sheet.revision === revision) throw error;
        await attempt(who);
      }
    };
    unsent++;
    return this.#inTurn(async () => attempt(await reviewer())).finally(() => unsent--);
  }

  /** Fetch what was changed elsewhere. */
  refresh() {
    return this.#inTurn(() => this.#catchUp());
  }

  /** Resolves once every change so far has been saved or refused. */
  settled() {
    return this.#inTurn(async () => {});
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #catchUp() {
    const [before, oldText] = [this.rows, this.sheet.text];
    this.#take(await get(`${this.path}/review`));
    for (const [key, old] of before) {
      const row = this.rows.get(key);
      const isSame = row?.value === old.value && row.currency === old.currency;
      if (isSame && this.sheet.text === oldText) continue;
      this.#changedAt.set(key, this.sheet.revision);
      if (this.drafts.get(key) || key === this.editedKey) this.notes.set(key, this.#colleaguesChange(key));
    }
    this.#announce();
  }

  /** @param {string} key */
  #colleaguesChange(key) {
    const who = this.sheet.history.find((change) => key.startsWith(change.key))?.who ?? "别人";
    const row = this.rows.get(key);
    return row ? `${who} 刚把${row.name}改成了“${row.value || "空"}”` : `${who} 刚去掉了这一项`;
  }

  /** @param {Api<"ReviewSheet">} sheet */
  #take(sheet) {
    this.sheet = sheet;
    this.rows = rowsByKey(sheet);
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
