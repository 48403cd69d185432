// A paper that the server has worded, such as a comparison: some opening lines, and a table for each section.
import { h } from "../lib/dom.js";
import { card } from "./layout.js";
import { table } from "./table.js";

/** @type {Record<Api<"ShownRun">["style"], string>} */
const ELEMENTS = { plain: "span", strong: "b", quiet: "small", alert: "span.late", removed: "del", inserted: "ins" };

/**
 * @param {Api<"ShownPaper">} paper
 * @param {Child} actions
 */
export function shownPaper({ title, opening, sections, closing }, actions) {
  const head = card({ title, actions }, h("div.card-body.opening", paragraphs(opening)));
  return h("div.stack.paper", head, sections.map(section), h("p.quiet", closing));
}

/** @param {Api<"ShownRun">[][]} lines */
function paragraphs(lines) {
  /** @param {Api<"ShownRun">} run */
  const drawRun = ({ text, style }) => /** @type {HTMLElement} */ (h(ELEMENTS[style], text));
  return lines.map((runs) => h("p", runs.map(drawRun)));
}

/** @param {Api<"ShownSection">} section */
function section({ heading, columns, rows }) {
  const headers = Object.keys(columns);
  const element = table(
    headers.map((header, index) => ({ header, cell: (/** @type {(typeof rows)[0]} */ row) => paragraphs(row[index]) })),
    rows,
  );
  for (const [index, header] of element.querySelectorAll("th").entries())
    header.style.width = `${columns[headers[index]]}%`;
  return card({ title: heading }, element);
}
