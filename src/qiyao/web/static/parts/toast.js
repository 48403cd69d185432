// Short messages in a corner. A failure stays until it is closed or goes out of date.
import { h } from "../lib/dom.js";
import { iconButton } from "./controls.js";

export const toasts = h("div.toasts", { ariaLive: "polite" });
const SHOWN_MS = { good: 6000, bad: 20_000 };

/**
 * @param {string} message
 * @param {"good" | "bad"} [tone]
 * @param {Child} [action] a button, such as one to undo
 */
export function toast(message, tone = "good", action = null) {
  for (const old of toasts.querySelectorAll("span")) if (old.textContent === message) old.parentElement?.remove();
  /** @type {() => void} */
  const close = () => element.remove();
  const element = h(
    `div.toast.${tone}`,
    { role: tone === "bad" ? "alert" : "status", on: { click: close } },
    h("span", message),
    action,
    iconButton("close", "关闭", close),
  );
  toasts.append(element);
  setTimeout(close, SHOWN_MS[tone]);
}
