// Pictures of the contract's pages, with a box around each value.
import { url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button } from "../parts/controls.js";

/** @typedef {Api<"TextPlace">} Place */

export class Page {
  /**
   * @param {number} id of the contract
   * @param {number} number from 1
   * @param {Api<"PageLayout">} layout
   */
  constructor(id, number, { width, height, turn }) {
    this.width = width;
    this.height = height;
    this.degrees = turn;
    const address = url(`contracts/${id}/pages/${number}`);
    const image = h("img", { loading: "lazy", src: address, alt: `第 ${number} 页`, draggable: false });
    const retry = button("这一页没有载入，点此重试", () => Object.assign(image, { src: address }));
    retry.hidden = true;
    image.addEventListener("error", () => Object.assign(retry, { hidden: false }));
    image.addEventListener("load", () => Object.assign(retry, { hidden: true }));
    this.leaf = h("div.leaf", image);
    this.wordsPath = `contracts/${id}/pages/${number}/words`;
    this.element = h("div.sheet", this.leaf, retry);
    this.turn(0);
  }

  /** @param {number} degrees clockwise */
  turn(degrees) {
    this.degrees = (this.degrees + degrees) % 360;
    const [upright, isSideways] = [this.width / this.height, this.degrees % 180 !== 0];
    this.element.style.aspectRatio = String(isSideways ? 1 / upright : upright);
    this.leaf.style.aspectRatio = String(upright);
    this.leaf.style.width = `${isSideways ? 100 * upright : 100}%`;
    this.leaf.style.transform = `translate(-50%, -50%) rotate(${this.degrees}deg)`;
  }

  /**
   * @param {number[]} edges left, top, right and bottom
   * @param {string} tone
   */
  addBox(edges, tone) {
    return this.moveBox(this.leaf.appendChild(h(`div.box.${tone}`)), edges);
  }

  /**
   * @param {HTMLElement} box
   * @param {number[]} edges
   */
  moveBox(box, [left, top, right, bottom]) {
    const shares = [top / this.height, 1 - right / this.width, 1 - bottom / this.height, left / this.width];
    box.style.inset = shares.map((share) => `${100 * share}%`).join(" ");
    return box;
  }
}

export class PageView {
  /** @type {Record<string, HTMLElement[]>} by tone */
  #boxes = {};

  /**
   * @param {number} id of the contract
   * @param {Api<"PageLayout">[]} layouts
   */
  constructor(id, layouts) {
    this.pages = layouts.map((layout, index) => new Page(id, index + 1, layout));
    const sheets = this.pages.map((page) => page.element);
    this.element = fill(h("div.page-view"), sheets);
  }

  /**
   * @param {string} tone
   * @param {Place[]} places
   */
  mark(tone, places) {
    for (const box of this.#boxes[tone] ?? []) box.remove();
    const boxes = places.flatMap((place) => place.boxes);
    this.#boxes[tone] = boxes.flatMap(([page, ...edges]) => this.pages[page - 1]?.addBox(edges, tone) ?? []);
  }

  currentRectangle() {
    return this.#boxes.current?.[0]?.getBoundingClientRect();
  }

  /**
   * The number of the page that stands at this height of the window.
   * @param {number} y
   */
  pageAt(y) {
    const index = this.pages.findIndex((page) => page.element.getBoundingClientRect().bottom > y);
    return index < 0 ? this.pages.length : index + 1;
  }
}
