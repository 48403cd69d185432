// Buttons and inputs that every screen uses.
import { download } from "../lib/api.js";
import { h, happenedIn, isComposing } from "../lib/dom.js";
import { icon } from "./icon.js";

const TYPING_PAUSE_MS = 200;

/**
 * A second click does nothing while the first one's action is still running.
 * @param {Child} label
 * @param {() => unknown} action
 * @param {string} [style] classes, such as `primary.small`
 */
export function button(label, action, style = "") {
  /** @param {MouseEvent} event */
  const click = async (event) => {
    // The second half of a double click may meet a button that has only just appeared there.
    if (element.ariaBusy || (event.detail > 1 && !element.matches(".bare"))) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h(`button.${style}`, { type: "button", on: { click } }, label);
  return element;
}

/**
 * @param {import("./icon.js").IconName} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(name, label, action) {
  return Object.assign(button(icon(name), action, "bare"), { title: label, ariaLabel: label });
}

/**
 * @param {Child} label
 * @param {string} href
 */
export function downloadLink(label, href) {
  /** @param {Event} event */
  const click = async (event) => {
    event.preventDefault();
    if (link.ariaBusy) return;
    link.ariaBusy = "true";
    try {
      await download(link.href);
    } finally {
      link.ariaBusy = null;
    }
  };
  const link = h("a.button", { href, on: { click } }, icon("download"), label);
  return link;
}

/**
 * @param {string} label
 * @param {Record<string, string> | [string, string][]} choices each value with its name
 * @param {string} value
 * @param {(value: string) => unknown} [choose]
 */
export function select(label, choices, value, choose) {
  const pairs = Array.isArray(choices) ? choices : Object.entries(choices);
  const options = pairs.map(([key, name]) => h("option", { value: key, selected: key === value }, name));
  const element = h("select", { ariaLabel: label }, options);
  element.addEventListener("change", () => choose?.(element.value));
  return element;
}

/**
 * It searches once the typing pauses, and never for the letters that an input method is still composing.
 * @param {string} placeholder
 * @param {string} value
 * @param {(words: string) => unknown} search
 */
export function searchBox(placeholder, value, search) {
  const input = h("input", { type: "search", placeholder, ariaLabel: placeholder, value, autocomplete: "off" });
  let timer = 0;
  const searchNow = () => {
    clearTimeout(timer);
    if (input.isConnected && !input.closest("[inert]")) search(input.value.trim());
  };
  const searchSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(searchNow, TYPING_PAUSE_MS);
  };
  input.addEventListener("input", (event) => (event instanceof InputEvent && event.isComposing) || searchSoon());
  input.addEventListener("compositionstart", () => clearTimeout(timer));
  input.addEventListener("compositionend", searchSoon);
  input.addEventListener("keydown", (event) => event.key === "Enter" && !isComposing(event) && searchNow());
  return h("label.search", icon("search"), input);
}

/**
 * @param {string} label
 * @param {Child} control
 * @param {string} [hint]
 */
export function labelled(label, control, hint) {
  return h("label.labelled", h("span", label), control, hint && h("small", hint));
}

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export function checkbox(label, checked, change) {
  const input = h("input", { type: "checkbox", checked });
  input.addEventListener("change", () => change(input.checked));
  return h("label.check", input, label);
}

/**
 * One of a few choices, side by side.
 * @param {Record<string, Child>} choices
 * @param {string} value
 * @param {(value: string) => unknown} choose
 * @param {"tabs" | "segments"} [style]
 */
export function tabs(choices, value, choose, style = "segments") {
  const buttons = Object.entries(choices).map(([key, label]) => {
    const click = () => {
      mark(key);
      return choose(key);
    };
    return h("button", { type: "button", role: "tab", data: { value: key }, on: { click } }, label);
  });
  /** @param {string} key */
  const mark = (key) => {
    for (const one of buttons) one.ariaSelected = String(one.dataset.value === key);
  };
  mark(value);
  return Object.assign(h(`div.${style}`, { role: "tablist" }, buttons), { mark });
}

/**
 * A button that opens a list. A link or a button in the list closes it, as do Esc and a click elsewhere.
 * @param {Child} label
 * @param {Child} items
 */
export function menu(label, items) {
  const summary = h("summary.button", label, icon("down"));
  const element = h("details.menu", summary, h("div", { tabIndex: -1 }, items));
  element.addEventListener("click", (event) => {
    if (happenedIn(event, "a, button")) element.open = false;
  });
  element.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && element.contains(relatedTarget))) element.open = false;
  });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    element.open = false;
    summary.focus();
  });
  return element;
}

/**
 * @param {Child} label
 * @param {(files: File[]) => unknown} receive
 * @param {Partial<HTMLInputElement>} [properties] of the hidden input, such as `multiple`
 */
export function filePicker(label, receive, properties = {}, style = "") {
  const input = h("input", { type: "file", hidden: true, ...properties });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) receive(files);
  });
  return [button(label, () => input.click(), style), input];
}
