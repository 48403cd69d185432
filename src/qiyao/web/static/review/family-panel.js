// The tab with the documents that belong together: framework and orders, versions, supplements and attached papers.
import { addressOf } from "../lib/address.js";
import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { say } from "../lib/wording.js";
import { contractLink, contractPicker, titleOf } from "../parts/contract.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { tag } from "../parts/layout.js";
import { reviewer } from "../parts/reviewer.js";
import { toast } from "../parts/toast.js";

/** @typedef {Api<"Overview">} Member */
/** @typedef {(id: number, action: Api<"Decision">["action"], text?: string) => Promise<void>} DecideLink */

const MOST_ORDERS = 500;

/**
 * @param {import("./session.js").Session} session
 * @param {() => unknown} showChange
 */
export async function familyPanel({ path, sheet }, showChange) {
  /** @type {Api<"FamilyView">} */
  const family = await get(`${path}/family`, { limit: MOST_ORDERS });
  /** @type {DecideLink} */
  const decide = async (id, action, text = "") => {
    await post(`contracts/${id}/decisions`, { key: "parent", action, text, revision: null, who: await reviewer() });
    await showChange();
  };
  /** @type {(name: string, members: Member[], lead?: Child) => Child} */
  const section = (name, members, lead) => {
    const items = members.map((member) => memberItem(member, sheet.id, decide));
    return (items.length > 0 || lead) && [h("h2", name), lead, h("ul.entries.members", items)];
  };
  const { contract, framework, supplements, versions, attachments, orders, order_count } = family;
  const isAlone = !framework && ![supplements, versions, attachments, orders].some((members) => members.length);
  return h(
    "div.stack.padded",
    section("框架协议", framework ? [framework] : []),
    section(isAlone ? "本文件" : "合同", [contract]),
    section("补充和解除协议", supplements),
    section(order_count > orders.length ? `最近 ${orders.length} 份订单` : "订单", orders, usage(family)),
    section("草稿和副本", versions),
    section("附属文件", attachments),
    isAlone && h("p.quiet", "没有找到与它有关的补充协议、订单、草稿或其他文件。"),
    h(
      "div",
      button("把本文件关联到另一份合同…", () => askForParent(sheet.id, decide)),
    ),
  );
}

/**
 * How much of a framework its orders have used.
 * @param {Api<"FamilyView">} family
 */
function usage({ contract: { currency }, ceiling, used, order_count }) {
  if (used === null) return null;
  const isOver = ceiling !== null && Number(used) > Number(ceiling);
  const text = `${order_count} 份订单合计 ${money(used, currency)}${ceiling ? `，上限 ${money(ceiling, currency)}` : ""}`;
  const bar = ceiling && h("progress", { max: Number(ceiling), value: Number(used) });
  return h("div.usage", { is: { late: isOver } }, text, isOver && "，已超过", bar);
}

/**
 * @param {Member} member
 * @param {number} reviewed the id of the document that is open
 * @param {DecideLink} decide
 */
function memberItem(member, reviewed, decide) {
  const { id, parent, link_doubtful, standing } = member;
  const unlink = async () => {
    await decide(id, "correct");
    const undo = () => (link_doubtful ? decide(id, "reset") : decide(id, "correct", String(parent)));
    toast(`已取消第 ${id} 号的关联`, "good", button("撤销", undo));
  };
  const amount = money(member.counted?.amount ?? member.total, member.currency);
  const about = [`第 ${id} 号`, say(member.document_type), member.number, member.signed, amount].filter(Boolean);
  const name = id === reviewed ? [h("b", titleOf(member)), " ", tag("本文件", "info")] : contractLink(member);
  const tags = [standing === "ended" && tag(say(standing)), link_doubtful && tag("推断的关联", "doubtful")];
  const comparing = addressOf("compare", { before: id, after: parent });
  return h(
    "li",
    h("div.grow", h("div.bar.tight.wrap", name, tags), h("small", about.join(" · "))),
    standing === "superseded" && parent && h("a.button.small", { href: comparing }, "比对"),
    link_doubtful && button("确认", () => decide(id, "confirm"), "small"),
    parent && button("取消关联", unlink, "small"),
  );
}

/**
 * @param {number} id
 * @param {DecideLink} decide
 */
function askForParent(id, decide) {
  const picker = contractPicker(id);
  const submit = () => {
    if (!picker.chosen) throw new Error("请先选中一份合同");
    return decide(id, "correct", picker.chosen.value);
  };
  const advice = "订单关联到框架协议，补充协议、草稿和发票等关联到合同。";
  return openDialog({
    title: "它属于哪份合同？",
    body: [h("p.quiet", advice), picker.element],
    action: "关联",
    submit,
  });
}
