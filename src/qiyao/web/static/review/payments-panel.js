// The tab with a contract's instalments, and the payments that were made.
import { get, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { dueDay } from "../money/due-table.js";
import { askForPayment, payingWord } from "../money/pay-dialog.js";
import { undoBatchButton } from "../money/settle-dialog.js";
import { reviewAddress } from "../parts/contract.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { icon } from "../parts/icon.js";
import { tag, tile } from "../parts/layout.js";
import { reviewer } from "../parts/reviewer.js";
import { table } from "../parts/table.js";

/** @typedef {Api<"Statement">} Statement */

/**
 * @param {import("./session.js").Session} session
 * @param {() => unknown} showChange
 */
export async function paymentsPanel({ path, sheet }, showChange) {
  /** @type {Statement} */
  const statement = await get(`${path}/payments`);
  const { id, counted, currency, direction, note, instalments, payments_made } = statement;
  const word = payingWord(direction);
  /** @param {string} instalment */
  const pay = (instalment) => askForPayment({ id, title: sheet.title }, instalment, showChange);
  const doubt = counted?.doubtful && tag("待核对", "doubtful");
  const tiles = h(
    "div.tiles",
    tile({ name: "计入的金额", figure: counted ? money(counted.amount, currency) : "不计金额", about: doubt }),
    tile({ name: `已${word}`, figure: money(statement.paid, currency) }),
    tile({ name: `未${word}`, figure: money(statement.unpaid, currency) }),
  );
  const owner = h("a", { href: `${reviewAddress({ id })}?tab=payments` }, `第 ${id} 号合同`);
  const noInstalments = "没有读到付款安排。可以在“核对”里添加，也可以直接登记。";
  return h(
    "div.stack.padded",
    id !== sheet.id && h("p.notice.info", "这份文件属于", owner, "，下面是那份合同的收付款。"),
    tiles,
    statement.overpaid && h("p.notice.bad", `已${word}的比合同金额多 ${money(statement.overpaid, currency)}。`),
    note && h("p.quiet", note),
    h("h2", "各期款项"),
    instalments.length ? instalmentTable(statement, pay) : h("p.quiet", noInstalments),
    h(
      "div.bar",
      h("h2.grow", `${word}款记录`),
      button([icon("plus"), `登记${word}款`], () => pay(""), "small.primary"),
    ),
    payments_made.length ? paymentTable(statement, showChange) : h("p.quiet", "还没有登记过。"),
  );
}

/**
 * @param {Statement} statement
 * @param {(instalment: string) => unknown} pay
 */
function instalmentTable({ instalments, direction }, pay) {
  const word = payingWord(direction);
  /** @param {Api<"Due">} line */
  const amount = ({ amount, unpaid, is_open }) => [
    money(amount),
    is_open && unpaid !== amount && h("small", `还差 ${money(unpaid)}`),
  ];
  /** @param {Api<"Due">} line */
  const state = (line) =>
    line.is_open ? button(`记为已${word}`, () => pay(line.key), "small") : tag(`已${word}清`, "good");
  return table(
    [
      { header: "到期日", cell: (line) => (line.is_open ? dueDay(line.date) : line.date), style: "nowrap" },
      { header: "款项", cell: (line) => [line.what, " ", line.doubtful && line.is_open && tag("待核对", "doubtful")] },
      { header: "金额", cell: amount, style: "number" },
      { header: "", cell: state, style: "actions" },
    ],
    instalments,
  );
}

/**
 * @param {Statement} statement
 * @param {() => unknown} showChange
 */
function paymentTable({ id, payments_made, currency }, showChange) {
  /** @param {Api<"PaymentMade">} made */
  const askToRemove = async (made) => {
    const who = await reviewer();
    /** @param {Element} within */
    const close = (within) => within.closest("dialog")?.close();
    const question = h(
      "p",
      `${made.date ?? "未注明日期"}的 ${money(made.amount, currency)} 会被删除，修改记录里仍能看到它。`,
    );
    const wholeBatch = made.batch && undoBatchButton(made.batch, () => close(question), "撤销那一次的全部记录");
    await openDialog({
      title: "删除这笔记录？",
      body: [question, wholeBatch && h("p.notice.info.bar", h("span.grow", "它来自一次结清或导入。"), wholeBatch)],
      action: "删除",
      isDangerous: true,
      submit: () => remove(`contracts/${id}/payments/${made.id}`, { who }),
    });
    await showChange();
  };
  return table(
    [
      { header: "日期", cell: (made) => made.date ?? "未注明", style: "nowrap" },
      { header: "备注", cell: (made) => [made.note, h("small", made.who)] },
      { header: "金额", cell: (made) => money(made.amount), style: "number" },
      { header: "", cell: (made) => button("删除", () => askToRemove(made), "small"), style: "actions" },
    ],
    payments_made,
  );
}
