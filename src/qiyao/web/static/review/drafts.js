// What was typed and is not yet saved. It outlasts a refusal, another screen and a reload.

/** @typedef {{text: string, currency: string | null}} Draft */

export class Drafts {
  #prefix;

  /** @param {Api<"ReviewSheet">} sheet */
  constructor({ id, source }) {
    this.#prefix = `draft ${id} ${source} `; // another ledger may be served at this address later
  }

  /**
   * @param {string} key of a row
   * @returns {Draft | null}
   */
  get(key) {
    return JSON.parse(sessionStorage.getItem(this.#prefix + key) ?? "null");
  }

  /**
   * @param {string} key
   * @param {Draft} draft
   */
  set(key, draft) {
    sessionStorage.setItem(this.#prefix + key, JSON.stringify(draft));
  }

  /** @param {string} key */
  delete(key) {
    sessionStorage.removeItem(this.#prefix + key);
  }

  keys() {
    const own = Object.keys(sessionStorage).filter((name) => name.startsWith(this.#prefix));
    return own.map((name) => name.slice(this.#prefix.length));
  }
}
