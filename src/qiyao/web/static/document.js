// The contract beside its fields: page images with boxes, or text. Offsets count code points, as the server's do.
import { fill, h } from "./common.js";

export class DocumentPane {
  constructor(id, pageSizes, onselect) {
    this.text = h("div.text", { onmouseup: () => setTimeout(() => onselect(this.selection())) });
    this.pages = pageSizes.map(([width, height], index) => {
      const image = h("img", { src: `api/contracts/${id}/pages/${index + 1}`, loading: "lazy", alt: `第 ${index + 1} 页` });
      const page = Object.assign(h("div.sheet", image), { size: [width, height] });
      page.style.aspectRatio = `${width} / ${height}`;
      return page;
    });
    this.pictures = h("div.pictures", this.pages);
    this.tabs = [h("button", { onclick: () => this.showText(false) }, "页面"), h("button", { onclick: () => this.showText(true) }, "文字（可选取）")];
    this.element = h("div.document", this.pages.length > 0 && h("div.tabs", this.tabs), this.pictures, this.text);
    this.showText(!this.pages.length);
  }

  showText(wanted) {
    [this.pictures.hidden, this.text.hidden] = [wanted, !wanted];
    this.tabs.forEach((tab, index) => tab.classList.toggle("here", index === Number(wanted)));
    this.scrollToCurrent();
  }

  // `marks` are all the fields' places; `current` are those to point at.
  draw(sheet, marks, current) {
    this.characters ??= Array.from(sheet.text);
    const places = [...sheet.clauses.map((clause) => ({ ...clause, tone: "clause" })), ...marks, ...current.map((place) => ({ ...place, tone: "current" }))];
    const edges = [...new Set([0, this.characters.length, ...places.flatMap((place) => [place.start, place.end])])].sort((a, b) => a - b);
    const pieces = edges.slice(0, -1).map((start, index) => {
      const covering = places.filter((place) => place.start <= start && start < place.end);
      const piece = h(["span", ...covering.map((place) => place.tone)].join("."), this.characters.slice(start, edges[index + 1]).join(""));
      piece.dataset.start = start;
      const clause = covering.find((place) => place.tone === "clause" && place.start === start);
      if (clause) piece.dataset.clause = clause.name;
      return piece;
    });
    fill(this.text, pieces);
    for (const page of this.pages) page.replaceChildren(page.firstChild);
    for (const place of places) for (const box of place.boxes ?? []) this.drawBox(box, place.tone);
    this.scrollToCurrent();
  }

  drawBox([number, left, top, right, bottom], tone) {
    const page = this.pages[number - 1];
    if (!page) return;
    const [width, height] = page.size;
    const box = page.appendChild(h(`div.box.${tone}`));
    box.style.inset = [top / height, 1 - right / width, 1 - bottom / height, left / width].map((share) => `${100 * share}%`).join(" ");
  }

  scrollToCurrent() {
    (this.text.hidden ? this.pictures : this.text).querySelector(".current")?.scrollIntoView({ block: "center" });
  }

  selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.text.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const offset = (node, units) => {
      const before = new Range();
      before.selectNodeContents(this.text);
      if (this.text.contains(node)) before.setEnd(node, units);
      return Array.from(before.toString()).length;
    };
    const start = this.text.contains(range.startContainer) ? offset(range.startContainer, range.startOffset) : 0;
    const end = offset(range.endContainer, range.endOffset);
    return { start, end, text: this.characters.slice(start, end).join(""), rectangle: range.getBoundingClientRect() };
  }
}
