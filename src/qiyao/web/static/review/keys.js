// The keys of the review screen.
import { h, happenedIn } from "../lib/dom.js";
import { openDialog } from "../parts/dialog.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys as `KeyboardEvent.key` names them. The first is shown
 * @property {string} does
 * @property {(key: string) => unknown} action
 * @property {boolean} [repeats] whether holding the key down repeats it
 * @property {() => boolean} [applies]
 */

/** @type {Record<string, string>} */
const SHOWN_KEYS = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←", Escape: "Esc" };
/** @type {Record<string, string>} */
const KEYS_BY_CODE = { Slash: "/", Minus: "-", Equal: "+" };

/**
 * @param {Shortcut[]} shortcuts
 * @param {AbortSignal} signal
 */
export function listenForKeys(shortcuts, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const key = keyOf(event);
    const shortcut = shortcuts.find((one) => one.keys.includes(key) && (one.applies?.() ?? true));
    if (!shortcut || isMeantForOthers(event)) return;
    event.preventDefault();
    if (!event.repeat || shortcut.repeats) shortcut.action(key);
  };
  document.addEventListener("keydown", press, { signal });
}

/**
 * An input method that is switched on reports a letter as `Process`.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  if (key === "Process") return KEYS_BY_CODE[code] ?? code.replace(/^(Key|Digit)/, "");
  return key.length === 1 ? key.toUpperCase() : key;
}

/** @param {KeyboardEvent} event */
function isMeantForOthers(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return true;
  if (happenedIn(event, "input, select, textarea, .editing, .menu[open]")) return true;
  return event.key === "Enter" && happenedIn(event, "a, button, summary");
}

/** @param {string} key */
export function keyCap(key) {
  return h("kbd", SHOWN_KEYS[key] ?? key);
}

/** @param {Shortcut[]} shortcuts */
export function showKeys(shortcuts) {
  const lines = shortcuts.map(({ keys, does }) => [h("dt", keyCap(keys[0])), h("dd", does)]);
  return openDialog({ title: "快捷键", body: h("dl.key-list", lines), action: "知道了", isWide: true });
}
