// The contract's text, with its tables as tables. It is drawn once: marks are highlights, which change no element.
import { h } from "../lib/dom.js";

/** @typedef {{start: number, end: number}} Stretch In code points, as the server counts. */
/** @typedef {Stretch & {node: Text}} Piece A line or a cell. */

export class TextView {
  /** @type {Piece[]} in the order of the text */
  #pieces = [];
  #characters;

  /**
   * @param {Api<"Layout">} layout
   * @param {Api<"ShownClause">[]} clauses
   */
  constructor({ text, tables }, clauses) {
    this.#characters = Array.from(text);
    const blocks = [];
    let end = 0;
    for (const table of tables) {
      blocks.push(this.#paragraphs(end, table[0][0].start), this.#table(table));
      end = table.flat().at(-1)?.end ?? end;
    }
    blocks.push(this.#paragraphs(end, this.#characters.length));
    this.paper = h("div.text", text ? blocks : h("p.quiet", "这份合同来自导入的表格，还没有文件。"));
    this.element = h("div.text-view", this.paper);
    for (const clause of clauses) {
      const { dataset } = this.#within(clause)[0]?.node.parentElement ?? {};
      if (dataset) dataset.clause ??= clause.name;
    }
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #piece(start, end) {
    const node = new Text(this.#characters.slice(start, end).join(""));
    this.#pieces.push({ start, end, node });
    return node;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #paragraphs(start, end) {
    const paragraphs = [];
    for (let from = start; from < end; ) {
      const lineBreak = this.#characters.indexOf("\n", from);
      const to = lineBreak < 0 ? end : Math.min(lineBreak, end);
      if (to > from) paragraphs.push(h("p", this.#piece(from, to)));
      from = to + 1;
    }
    return paragraphs;
  }

  /** @param {Api<"TableCell">[][]} rows */
  #table(rows) {
    /** @param {Api<"TableCell">[]} cells */
    const drawRow = (cells) =>
      cells.map((cell, index) => {
        const skipped = cell.column - (index ? cells[index - 1].column + cells[index - 1].columns : 0);
        const content = this.#piece(cell.start, cell.end);
        return [skipped > 0 && h("td", { colSpan: skipped }), h("td", { colSpan: cell.columns }, content)];
      });
    const body = rows.map((cells) => h("tr", drawRow(cells)));
    return h("table", h("tbody", body));
  }

  /** @param {Stretch} stretch */
  #within({ start, end }) {
    let [first, last] = [0, this.#pieces.length];
    while (first < last) {
      const middle = (first + last) >> 1;
      if (this.#pieces[middle].end <= start) first = middle + 1;
      else last = middle;
    }
    while (last < this.#pieces.length && this.#pieces[last].start < end) last++;
    return this.#pieces.slice(first, last);
  }

  /** @param {Stretch} stretch */
  #ranges(stretch) {
    return this.#within(stretch).map(({ start, end, node }) => {
      /** @param {number} offset */
      const units = (offset) => this.#characters.slice(start, offset).join("").length;
      const range = new Range();
      range.setStart(node, units(Math.max(stretch.start, start)));
      range.setEnd(node, units(Math.min(stretch.end, end)));
      return range;
    });
  }

  /**
   * @param {"found" | "doubtful" | "current"} tone
   * @param {Stretch[]} stretches
   */
  mark(tone, stretches) {
    const highlight = new Highlight();
    for (const range of stretches.flatMap((stretch) => this.#ranges(stretch))) highlight.add(range);
    highlight.priority = ["found", "doubtful", "current"].indexOf(tone);
    CSS.highlights.set(tone, highlight);
  }

  /** @param {Stretch} stretch */
  rectangleOf(stretch) {
    return this.#ranges(stretch)[0]?.getBoundingClientRect();
  }

  /** What is selected in the text at this moment. */
  selection() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed || !this.paper.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const touched = this.#pieces.filter((piece) => range.intersectsNode(piece.node));
    const [first, last] = [touched[0], touched.at(-1)];
    if (!last) return null;
    /** @type {(piece: Piece, units: number) => number} */
    const offset = (piece, units) => piece.start + Array.from(piece.node.data.slice(0, units)).length;
    const start = range.startContainer === first.node ? offset(first, range.startOffset) : first.start;
    const end = range.endContainer === last.node ? offset(last, range.endOffset) : last.end;
    const text = this.#characters.slice(start, end).join("");
    return text.trim() ? { start, end, text, rectangle: range.getBoundingClientRect() } : null;
  }
}
