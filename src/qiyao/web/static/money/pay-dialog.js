// Enter a payment that was made or received.
import { ApiError, get, post, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money, today } from "../lib/format.js";
import { button, labelled, select } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { reviewer } from "../parts/reviewer.js";
import { toast } from "../parts/toast.js";

/** @param {string | null} direction */
export function payingWord(direction) {
  return direction === "receivable" ? "收" : "付";
}

/**
 * @param {{id: number, title: string}} contract
 * @param {string} instalment its key, or nothing for the earliest
 * @param {() => unknown} showChange it is also called after an undo
 */
export async function askForPayment({ id, title }, instalment, showChange) {
  const who = await reviewer();
  /** @type {Api<"Statement">} */
  let seen = await get(`contracts/${id}/payments`);
  const open = seen.instalments.filter((line) => line.is_open);
  if (instalment && !open.some((line) => line.key === instalment)) {
    toast("这一期刚被别人登记过，已经结清了", "bad");
    return showChange();
  }
  const form = paymentForm(seen, instalment);
  const submit = async () => {
    seen = await pay(seen, { ...form.read(), who }, (latest) => {
      seen = latest;
    });
  };
  const word = payingWord(seen.direction);
  const body = [h("p.quiet", title), form.element];
  const asked = openDialog({ title: `登记${word}款`, body, action: "登记", submit });
  form.amount.select();
  if (await asked) offerUndo(seen, who, showChange);
  await showChange();
}

/**
 * @param {Api<"Statement">} statement
 * @param {string} instalment
 */
function paymentForm({ instalments, currency, direction }, instalment) {
  const open = instalments.filter((line) => line.is_open);
  /** @param {string} key */
  const unpaidOf = (key) => money(open.find((line) => line.key === key)?.unpaid ?? null);
  const amount = h("input", { value: unpaidOf(instalment), placeholder: "如 59160 或 5.916万", autocomplete: "off" });
  const date = h("input", { value: today(), placeholder: "如 2025-04-17", required: true, autocomplete: "off" });
  const note = h("input", { maxLength: 200, placeholder: "如凭证号" });
  /** @type {[string, string][]} */
  const choices = open.map((line) => [line.key, [line.date ?? "日期未定", line.what, money(line.unpaid)].join(" ")]);
  let suggested = amount.value;
  const which = select("哪一期", [["", "不指定，先抵最早的一期"], ...choices], instalment, (key) => {
    if (amount.value === suggested) amount.value = unpaidOf(key); // an amount that was typed stays
    suggested = unpaidOf(key);
  });
  return {
    amount,
    element: [
      labelled(`金额（${currency ?? "CNY"}）`, amount, "可以只登记一部分。退款填负数。"),
      labelled(`${payingWord(direction)}款日期`, date),
      open.length > 0 && labelled("哪一期", which),
      labelled("备注", note),
    ],
    read: () => ({ amount: amount.value, date: date.value, note: note.value, instalment: which.value || null }),
  };
}

/**
 * Another change to the contract is no conflict. Another payment is, since it may be this very one.
 * @param {Api<"Statement">} seen
 * @param {object} payment
 * @param {(latest: Api<"Statement">) => void} noteSeen
 * @returns {Promise<Api<"Statement">>}
 */
async function pay(seen, payment, noteSeen) {
  const path = `contracts/${seen.id}/payments`;
  try {
    return await post(path, { ...payment, revision: seen.revision });
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    /** @type {Api<"Statement">} */
    const latest = await get(path);
    if (latest.revision === seen.revision) throw error;
    const other = latest.payments_made.find((made) => !seen.payments_made.some(({ id }) => id === made.id));
    if (!other) return pay(latest, payment, noteSeen);
    noteSeen(latest);
    throw new Error(`${other.who} 刚登记了一笔 ${money(other.amount)}。如果你要登记的是另一笔，请再点一次“登记”`);
  }
}

/**
 * @param {Api<"Statement">} statement
 * @param {string} who
 * @param {() => unknown} showChange
 */
function offerUndo({ id, payments_made, currency, overpaid }, who, showChange) {
  const made = payments_made.reduce((last, one) => (one.id > last.id ? one : last));
  const undo = async () => {
    await remove(`contracts/${id}/payments/${made.id}`, { who });
    await showChange();
  };
  const excess = overpaid ? `，合计已比合同金额多 ${money(overpaid, currency)}` : "";
  toast(`已登记 ${money(made.amount, currency)}${excess}`, overpaid ? "bad" : "good", button("撤销", undo));
}
