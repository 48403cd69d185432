// A form over the page.
import { messageOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "./controls.js";

/**
 * It stays open, with all that was typed, until `submit` has succeeded or the person gives up.
 * @param {object} dialog
 * @param {string} dialog.title
 * @param {Child} dialog.body
 * @param {string} [dialog.action] the label of the main button
 * @param {() => unknown} [dialog.submit]
 * @param {boolean} [dialog.isDangerous] then Enter alone cancels
 * @param {boolean} [dialog.isWide]
 * @returns {Promise<boolean>} whether it was submitted
 */
export function openDialog({ title, body, action = "保存", submit, isDangerous = false, isWide = false }) {
  const problem = h("p.notice.bad", { role: "alert", hidden: true });
  const main = h(`button.${isDangerous ? "danger" : "primary"}`, action);
  const cancel = button("取消", () => dialog.close());
  const form = h("form", h("h2", title), h("div.dialog-body", body), problem, h("footer", cancel, main));
  const dialog = h("dialog", { ariaLabel: title, is: { wide: isWide } }, form);
  /** @param {boolean} isBusy */
  const setBusy = (isBusy) => {
    main.ariaBusy = isBusy ? "true" : null;
    cancel.disabled = isBusy;
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (main.ariaBusy) return;
    setBusy(true);
    try {
      await submit?.();
      dialog.close("submitted");
    } catch (error) {
      Object.assign(problem, { textContent: messageOf(error), hidden: false });
    }
    setBusy(false);
  });
  dialog.addEventListener("cancel", (event) => main.ariaBusy && event.preventDefault());
  document.body.append(dialog);
  dialog.showModal();
  if (isDangerous) cancel.focus();
  else if (document.activeElement === cancel) main.focus();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "submitted");
    });
  });
}
