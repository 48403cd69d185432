// Due lines, each of which can be marked paid where it stands.
import { h } from "../lib/dom.js";
import { daysUntil, money, relativeDay } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { contractLink, titleOf } from "../parts/contract.js";
import { button } from "../parts/controls.js";
import { tag } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { askForPayment, payingWord } from "./pay-dialog.js";

/** @typedef {Api<"DueLine">} Line */

/**
 * @param {Line[]} lines
 * @param {() => unknown} showChange
 */
export function dueTable(lines, showChange) {
  /** @param {Line} line */
  const action = ({ kind, contract, key }) => {
    const pay = () =>
      askForPayment({ id: contract.id, title: `${titleOf(contract)} · ${whose(contract)}` }, key, showChange);
    return kind === "payment" && button(`记为已${payingWord(contract.direction)}`, pay, "small");
  };
  return table(
    [
      { header: "日期", cell: ({ date }) => dueDay(date), style: "day" },
      { header: "事项", cell: matter, style: "matter" },
      { header: "合同", cell: ({ contract }) => [contractLink(contract), h("small", whose(contract))] },
      { header: "金额", cell: amount, style: "number" },
      { header: "", cell: action, style: "actions" },
    ],
    lines,
  );
}

/**
 * The number tells one supplier's orders apart, which all have the same title.
 * @param {Api<"Overview">} contract
 */
function whose({ counterparty, number }) {
  return [counterparty, number].filter(Boolean).join(" · ");
}

/** @param {string | null} date */
export function dueDay(date) {
  if (!date) return h("span.quiet", "日期未定");
  return [date, h("small", { is: { late: daysUntil(date) < 0 } }, relativeDay(date))];
}

/** @param {Line} line */
function matter({ kind, what, doubtful, contract }) {
  const name = kind === "payment" ? `${payingWord(contract.direction)}款` : say(kind);
  return [name, " ", doubtful && tag("待核对", "doubtful"), h("small", what)];
}

/** @param {Line} line */
function amount({ amount, contract }) {
  return amount && [money(amount, contract.currency), h("small", say(contract.direction))];
}
