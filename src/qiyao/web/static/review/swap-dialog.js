// Put right, in one step, what was read for the wrong party.
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { openDialog } from "../parts/dialog.js";
import { table } from "../parts/table.js";

/** @type {Record<Api<"Swap">["details"], {name: string, details: RegExp}>} */
const SWAPS = {
  banks: { name: "只对调银行信息", details: /_(bank|account_name|account_number)$/ },
  names: { name: "只对调名称", details: /^party_a_name$/ },
  all: { name: "全部对调", details: /^(?!.*_role$)/ },
};

/** @param {import("./session.js").Session} session */
export async function askToSwap(session) {
  await session.settled();
  let details = /** @type {keyof typeof SWAPS} */ ("banks");
  const preview = h("div");
  const choices = /** @type {(keyof typeof SWAPS)[]} */ (Object.keys(SWAPS)).map((key) => {
    const change = () => {
      details = key;
      fill(preview, outcome(session, details));
    };
    const input = h("input", { type: "radio", name: "swap", checked: key === details, on: { change } });
    return h("label", input, SWAPS[key].name);
  });
  const submit = () => {
    const keys = pairs(session).flatMap(([a, b]) => (SWAPS[details].details.test(a.key) ? [a.key, b.key] : []));
    return session.send(keys, (sender) => post(`${session.path}/swap`, { details, ...sender }));
  };
  const body = [h("div.choices", choices), h("p.quiet", "对调之后："), fill(preview, outcome(session, details))];
  await openDialog({ title: "对调甲方和乙方", body, action: "对调", submit, isWide: true });
}

/**
 * Each detail that either party has, as 甲方's row and 乙方's.
 * @param {import("./session.js").Session} session
 */
function pairs({ rows }) {
  return [...rows.values()].flatMap((a) => {
    const b = a.key.startsWith("party_a_") && rows.get(a.key.replace("party_a_", "party_b_"));
    return b && (a.value || b.value) ? [[a, b]] : [];
  });
}

/**
 * @param {import("./session.js").Session} session
 * @param {keyof typeof SWAPS} details
 */
function outcome(session, details) {
  const lines = pairs(session).map(([a, b]) => {
    const isSwapped = SWAPS[details].details.test(a.key);
    const values = isSwapped ? [h("mark", b.value), h("mark", a.value)] : [a.value, b.value];
    return { name: a.name.replace("甲方", ""), values };
  });
  return table(
    [
      { header: "", cell: (line) => line.name, style: "nowrap" },
      { header: "甲方", cell: (line) => line.values[0] },
      { header: "乙方", cell: (line) => line.values[1] },
    ],
    lines,
  );
}
