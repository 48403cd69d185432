// The contract beside its values: its pages or its text, and the tools to turn and zoom them.
import { h } from "../lib/dom.js";
import { button, iconButton, tabs } from "../parts/controls.js";
import { Framing } from "./framing.js";
import { PageView } from "./page-view.js";
import { TextView } from "./text-view.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
const MARGIN = 24;

export class DocumentPane {
  #zoom = 1;
  /** @type {Api<"TextPlace">[]} */
  #current = [];
  #pageNumber = h("input", { type: "number", min: "1", value: "1", ariaLabel: "页码" });
  #zoomLabel = button("100%", () => this.#setZoom(1), "bare.zoom");

  /**
   * @param {Pick<Api<"ReviewSheet">, "id" | "clauses">} sheet
   * @param {Api<"Layout">} layout
   * @param {string} advice what the toolbar says
   */
  constructor(sheet, layout, advice) {
    this.text = new TextView(layout, sheet.clauses);
    this.pictures = new PageView(sheet.id, layout.pages);
    this.framing = new Framing(this.pictures.pages);
    this.hasPages = layout.pages.length > 0;
    const views = { pages: "页面", text: "文字" };
    this.viewTabs = tabs(views, "pages", (view) => this.showText(view === "text"));
    this.pageTools = h(
      "div.bar.tight",
      iconButton("up", "上一页（PageUp）", () => this.turnPages(-1)),
      h("span", this.#pageNumber, ` / ${layout.pages.length}`),
      iconButton("down", "下一页（PageDown）", () => this.turnPages(1)),
      iconButton("turn", "旋转这一页（R）", () => this.rotate()),
    );
    const zoomTools = h(
      "div.bar.tight",
      iconButton("minus", "缩小（-）", () => this.zoom(-1)),
      this.#zoomLabel,
      iconButton("plus", "放大（+）", () => this.zoom(1)),
    );
    const name = this.hasPages ? this.viewTabs : h("span.quiet", "合同原文");
    const hint = h("small.grow.one-line", advice);
    const toolbar = h("div.toolbar", name, hint, this.pageTools, zoomTools);
    // The focus stays with the values, so that Enter goes on confirming after a click here.
    toolbar.addEventListener("mousedown", (event) => event.target === this.#pageNumber || event.preventDefault());
    this.scroller = h("div.scroller", this.pictures.element, this.text.element);
    this.scroller.addEventListener("scroll", () => this.#showPageNumber());
    this.#pageNumber.addEventListener("change", () => {
      this.#goToPage(Number(this.#pageNumber.value));
      this.#pageNumber.blur(); // or the review's keys would be typed here
    });
    this.element = h("div.document", toolbar, this.scroller);
    this.showText(!this.hasPages);
  }

  get showsText() {
    return !this.text.element.hidden;
  }

  /** @param {boolean} wanted */
  showText(wanted) {
    const showsText = wanted || !this.hasPages;
    this.clearSelection();
    this.text.element.hidden = !showsText;
    this.pictures.element.hidden = this.pageTools.hidden = showsText;
    this.viewTabs.mark(showsText ? "text" : "pages");
    this.#revealCurrent();
  }

  /** @param {{doubtful: boolean, places: Api<"TextPlace">[]}[]} rows */
  markValues(rows) {
    for (const tone of /** @type {const} */ (["found", "doubtful"])) {
      const places = rows.flatMap((row) => (row.doubtful === (tone === "doubtful") ? row.places : []));
      this.text.mark(tone, places);
      this.pictures.mark(tone, places);
    }
  }

  /** @param {Api<"TextPlace">[]} places */
  pointAt(places) {
    if (JSON.stringify(places) === JSON.stringify(this.#current)) return;
    this.#current = places;
    this.text.mark("current", places);
    this.pictures.mark("current", places);
    this.#revealCurrent();
  }

  /** The words that are selected at this moment, in the text or on a page. */
  selection() {
    const [selected, { frame }] = [this.text.selection(), this.framing];
    if (selected) return { words: Promise.resolve(selected), rectangle: selected.rectangle };
    return frame && { words: frame.words, rectangle: frame.box.getBoundingClientRect() };
  }

  clearSelection() {
    this.framing.clear();
    if (this.text.selection()) getSelection()?.removeAllRanges();
  }

  /** @param {1 | -1} step */
  zoom(step) {
    this.#setZoom(ZOOMS[ZOOMS.indexOf(this.#zoom) + step] ?? this.#zoom);
  }

  rotate() {
    if (this.showsText) return;
    this.pictures.pages[this.#shownPage() - 1].turn(90);
    this.#revealCurrent();
  }

  /** @param {1 | -1} step */
  turnPages(step) {
    if (this.showsText) this.scroller.scrollBy(0, step * (this.scroller.clientHeight - 2 * MARGIN));
    else this.#goToPage(this.#shownPage() + step);
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    const { scroller } = this;
    const middle = (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight;
    const wasInView = this.#isInView(this.#currentRectangle());
    this.#zoom = zoom;
    this.#zoomLabel.textContent = `${100 * zoom}%`;
    scroller.style.setProperty("--zoom", String(zoom));
    scroller.scrollTop = middle * scroller.scrollHeight - scroller.clientHeight / 2;
    if (wasInView) this.#revealCurrent();
  }

  #shownPage() {
    const { top, height } = this.scroller.getBoundingClientRect();
    return this.pictures.pageAt(top + height / 2);
  }

  #showPageNumber() {
    if (!this.showsText && document.activeElement !== this.#pageNumber)
      this.#pageNumber.valueAsNumber = this.#shownPage();
  }

  /** @param {number} number */
  #goToPage(number) {
    this.pictures.pages[number - 1]?.element.scrollIntoView({ block: "start" });
  }

  #currentRectangle() {
    if (!this.#current.length) return undefined;
    return this.showsText ? this.text.rectangleOf(this.#current[0]) : this.pictures.currentRectangle();
  }

  /** @param {DOMRect | undefined} rectangle */
  #isInView(rectangle) {
    const view = this.scroller.getBoundingClientRect();
    if (!rectangle || rectangle.left < view.left || rectangle.right > view.right) return false;
    return rectangle.top > view.top + MARGIN && rectangle.bottom < view.bottom - MARGIN;
  }

  #revealCurrent() {
    const [rectangle, view] = [this.#currentRectangle(), this.scroller.getBoundingClientRect()];
    if (!rectangle || this.#isInView(rectangle)) return;
    const rightward = rectangle.left + rectangle.width / 2 - (view.left + view.width / 2);
    this.scroller.scrollBy(rightward, rectangle.top - (view.top + view.height * 0.4));
  }
}
