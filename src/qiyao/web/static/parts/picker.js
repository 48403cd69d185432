// Choose one thing of many by typing part of its name.
import { messageOf } from "../lib/api.js";
import { fill, h, isComposing } from "../lib/dom.js";
import { searchBox } from "./controls.js";

/** @typedef {{value: string, name: string, about?: string}} Option */

export class Picker {
  /** @type {Option | null} */
  chosen = null;
  /** @type {Option[]} */
  #options = [];
  #list = h("div.options", { role: "listbox" });
  #latest = 0;
  #find;

  /**
   * ↑ and ↓ or a click choose. The element then fires `change`.
   * @param {string} placeholder
   * @param {(words: string) => Promise<Option[]>} find
   */
  constructor(placeholder, find) {
    this.#find = find;
    const box = searchBox(placeholder, "", (words) => this.#search(words));
    this.input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
    this.element = h("div.picker", box, this.#list);
    this.input.addEventListener("keydown", (event) => this.#press(event));
    this.input.addEventListener("change", (event) => event.stopPropagation());
    this.input.addEventListener("input", () => this.#choose(null));
    this.#search("");
  }

  /** @param {string} words */
  async #search(words) {
    const mine = ++this.#latest;
    const found = await this.#find(words).catch(messageOf);
    if (mine !== this.#latest) return;
    this.#options = Array.isArray(found) ? found : [];
    const rows = this.#options.map((option) =>
      h(
        "div",
        { role: "option", on: { mousedown: (event) => event.preventDefault(), click: () => this.#choose(option) } },
        option.name,
        h("small.one-line", option.about),
      ),
    );
    fill(this.#list, rows.length ? rows : h("p.quiet", typeof found === "string" ? found : "没有找到"));
    if (words && rows.length === 1) this.#choose(this.#options[0]);
    else this.#mark();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (isComposing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isUnfinished = event.key === "Enter" && !this.chosen && this.input.value.trim() !== "";
    if (!step && !isUnfinished) return;
    event.preventDefault();
    event.stopPropagation();
    const index = this.#options.findIndex((option) => option.value === this.chosen?.value);
    const next = step && this.#options[index + step];
    if (next) this.#choose(next);
  }

  /** @param {Option | null} option */
  #choose(option) {
    this.chosen = option;
    this.#mark();
    this.element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  #mark() {
    for (const [index, option] of this.#options.entries()) {
      const [row, isChosen] = [this.#list.children[index], option.value === this.chosen?.value];
      row.ariaSelected = String(isChosen);
      if (isChosen) row.scrollIntoView({ block: "nearest" });
    }
  }
}
