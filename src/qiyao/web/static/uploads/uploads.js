// Sends files to the server, which reads them in the background, and follows its progress.

import { go } from "../lib/address.js";
import { formOf, get, messageOf, post, remove } from "../lib/api.js";
import { say } from "../lib/wording.js";
import { button } from "../parts/controls.js";
import { knownReviewer } from "../parts/reviewer.js";
import { toast } from "../parts/toast.js";

/** @typedef {{name: string, files: File[]}} Parcel One file, or the photos of one contract. */

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 20_000;

/** It fires `change` with any progress, and `read` when the ledger may have other contracts. */
class Uploads extends EventTarget {
  /** @type {Api<"Progress">[]} the latest first */
  batches = [];
  /** @type {Set<string>} the batches that this tab is still sending */
  sending = new Set();
  /** @type {Map<string, {parcels: Map<number, Parcel>, reason: string}>} by batch: what this tab could not send */
  unsent = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Set<string>} the batches that this tab has sent, and whose outcome it has yet to tell */
  #sent = new Set();
  #timer = 0;
  #latest = 0;

  /** How many files are being sent by this tab or wait to be read. */
  get remaining() {
    return this.#sum(({ id, counts }) => (counts.waiting ?? 0) + (this.sending.has(id) ? (counts.unsent ?? 0) : 0));
  }

  /** How many of this person's files failed or never arrived. A colleague's may still be on their way. */
  get troubled() {
    return this.#sum(({ id, who, counts: { failed = 0, unsent = 0 } }) => {
      if (who && who !== knownReviewer()) return 0;
      return this.sending.has(id) ? failed : failed + unsent;
    });
  }

  watch() {
    addEventListener("beforeunload", (event) => this.sending.size && event.preventDefault());
    addEventListener("focus", () => this.poll());
    this.poll();
  }

  async poll() {
    const [mine, sent] = [++this.#latest, new Set(this.#sent)];
    /** @type {Api<"Progress">[] | null} */
    const batches = await get("uploads").catch(() => null);
    if (mine !== this.#latest) return;
    const readSoFar = () => this.#sum(({ counts }) => (counts.added ?? 0) + (counts.updated ?? 0));
    const before = readSoFar();
    this.batches = batches ?? this.batches;
    this.dispatchEvent(new Event("change"));
    for (const batch of batches ?? []) if (!batch.counts.waiting && sent.has(batch.id)) this.#report(batch);
    if (readSoFar() !== before) this.dispatchEvent(new Event("read"));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.poll(), this.remaining ? BUSY_POLL_MS : IDLE_POLL_MS);
  }

  /** @param {Parcel[]} parcels */
  async add(parcels) {
    const files = parcels.map(({ name, files }) => ({ name, size: files.reduce((sum, file) => sum + file.size, 0) }));
    /** @type {Api<"Progress">} */
    const { id } = await post("uploads", { files, who: knownReviewer() });
    await this.#send(id, new Map(parcels.entries()));
  }

  /** @param {string} batch */
  retry(batch) {
    return this.#send(batch, this.unsent.get(batch)?.parcels ?? new Map());
  }

  /** @param {string} batch */
  async forget(batch) {
    await remove(`uploads/${batch}`);
    await this.poll();
  }

  /**
   * Batches take turns, so that the page's other requests never wait for a connection.
   * @param {string} batch
   * @param {Map<number, Parcel>} parcels by position
   */
  async #send(batch, parcels) {
    this.sending.add(batch);
    this.unsent.delete(batch);
    this.poll();
    this.#queue = this.#queue.then(async () => {
      for (const [position, parcel] of parcels) {
        await post("uploads/file", formOf({ file: parcel.files }), { batch, position }).catch((error) => {
          const failed = this.unsent.get(batch)?.parcels ?? new Map();
          this.unsent.set(batch, { parcels: failed.set(position, parcel), reason: messageOf(error) });
        });
      }
    });
    await this.#queue;
    this.sending.delete(batch);
    this.#sent.add(batch);
    await this.poll();
  }

  /** @param {Api<"Progress">} batch */
  #report({ id, counts: { unsent, ...outcomes }, incomplete }) {
    this.#sent.delete(id);
    const counts = Object.entries(outcomes).map(([outcome, count]) => `${say(outcome)} ${count}`);
    const troubles = [unsent && `没有传到 ${unsent}`, incomplete && `其中 ${incomplete} 份没有读全`].filter(Boolean);
    const tone = troubles.length || outcomes.failed ? "bad" : "good";
    toast(
      `添加结束：${[...counts, ...troubles].join("，")}`,
      tone,
      button("查看", () => go("#add")),
    );
  }

  /** @param {(batch: Api<"Progress">) => number} count */
  #sum(count) {
    return this.batches.reduce((sum, batch) => sum + count(batch), 0);
  }
}

export const uploads = new Uploads();
