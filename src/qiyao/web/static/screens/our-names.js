// Without our own name the ledger cannot tell what is payable from what is receivable.
import { showAgain } from "../lib/address.js";
import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "../parts/controls.js";

/** A notice if our name is missing, or stands in no contract. */
export async function ourNameNotice() {
  /** @type {Api<"Settings">} */
  const { our_names } = await get("settings");
  if (our_names.length) return unknownNameNotices();
  /** @type {Api<"Counterparties">} */
  const { counterparties } = await get("counterparties", { limit: 1 }); // a ledger's owner signed the most
  const guesses = counterparties.map(({ name }) =>
    button(`我方是“${name}”`, () => post("settings/edits", { action: "add_our_name", name }).then(showAgain), "small"),
  );
  const link = h("a.button.small", { href: "#settings" }, "去填写");
  return h("p.notice.doubtful.bar", h("span.grow", "还没有填我方名称，所以分不出对方、应付和应收。"), guesses, link);
}

export async function unknownNameNotices() {
  /** @type {Api<"UnknownName">[]} */
  const unknown = await get("settings/unknown-names");
  return unknown.flatMap(({ name, likely }) => {
    /** @param {string} meant */
    const use = async (meant) => {
      await post("settings/edits", { action: "add_our_name", name: meant });
      await post("settings/edits", { action: "remove_our_name", name });
      showAgain();
    };
    const offers = likely.map((meant) => button(`改为“${meant}”`, () => use(meant), "small"));
    return likely.length ? h("p.notice.doubtful.bar.wrap", `没有哪份合同里有我方名称“${name}”。`, offers) : [];
  });
}
