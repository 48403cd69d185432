// Select words on a page's picture, by drawing a frame around them.
import { get } from "../lib/api.js";

const LEAST_DRAG = 8; // pixels. Less is a click

/** It fires `change` when a frame is finished or removed. */
export class Framing extends EventTarget {
  /** @type {{box: HTMLElement, words: Promise<Api<"FramedWords">>} | null} */
  frame = null;

  /** @param {import("./page-view.js").Page[]} pages */
  constructor(pages) {
    super();
    for (const page of pages) page.leaf.addEventListener("pointerdown", (event) => this.#draw(page, event));
  }

  clear() {
    this.frame?.box.remove();
    this.frame = null;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {import("./page-view.js").Page} page
   * @param {PointerEvent} down
   */
  #draw(page, down) {
    this.clear();
    if (down.button !== 0 || down.pointerType === "touch") return;
    const { leaf } = page;
    /** @param {PointerEvent} event its offsets are within the page, however that is turned */
    const pointOf = (event) => [event.offsetX, event.offsetY].map((offset) => (offset * page.width) / leaf.offsetWidth);
    const [x0, y0] = pointOf(down);
    /** @param {PointerEvent} event */
    const edgesTo = (event) => {
      const [x, y] = pointOf(event);
      return [Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)];
    };
    const box = page.addBox(edgesTo(down), "frame");
    const drag = new AbortController();
    /** @param {PointerEvent} up */
    const finish = (up) => {
      drag.abort();
      const distance = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY);
      if (up.type === "pointercancel" || distance < LEAST_DRAG) return box.remove();
      const [left, top, right, bottom] = edgesTo(up);
      this.frame = { box, words: get(page.wordsPath, { left, top, right, bottom }) };
      this.dispatchEvent(new Event("change"));
    };
    leaf.setPointerCapture(down.pointerId);
    leaf.addEventListener("pointermove", (event) => page.moveBox(box, edgesTo(event)), { signal: drag.signal });
    leaf.addEventListener("pointerup", finish, { signal: drag.signal });
    leaf.addEventListener("pointercancel", finish, { signal: drag.signal });
  }
}
