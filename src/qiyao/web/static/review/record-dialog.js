// Add an item, a payment or the like, with all of its parts at once.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { openDialog } from "../parts/dialog.js";
import { draftOf, editorFor, typedText } from "./editors.js";

/**
 * @param {import("./session.js").Session} session
 * @param {import("./rows.js").Row} adder
 * @returns {Promise<string | undefined>} the key of the record that was added
 */
export async function askForRecord(session, adder) {
  const group = adder.key.split("/")[0];
  const fields = adder.parts.map((part) => ({ part, editor: editorFor(part, draftOf(part), session.sheet.id) }));
  const submit = async () => {
    const typed = fields.map(({ part, editor }) => [part.key.split("/")[2], typedText(part, editor.read())]);
    const parts = Object.fromEntries(typed);
    await session.refresh();
    await session.send([], ({ who }) => post(`${session.path}/records`, { group, parts, who }));
  };
  const controls = fields.map(({ part, editor }) =>
    h("div.labelled", { is: { whole: part.choices.length > 2 } }, h("span", part.name), editor.element),
  );
  const body = h("div.form-grid", controls);
  const isAdded = await openDialog({ title: adder.name, body, action: "添加", submit, isWide: true });
  return isAdded ? session.sheet.history[0].key : undefined;
}
