// Tables, and the buttons that turn their pages.
import { changeQuery, currentAddress, go } from "../lib/address.js";
import { h, happenedIn } from "../lib/dom.js";
import { iconButton } from "./controls.js";

const PAGE_SIZE = 50;

/**
 * @template Item
 * @typedef {object} Column
 * @property {Child} header
 * @property {(item: Item) => Child} cell
 * @property {string} [style] a class, such as `number` or `nowrap`
 */

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {{addressOf?: (item: Item) => string, isFaded?: (item: Item) => boolean}} [options]
 */
export function table(columns, items, { addressOf, isFaded } = {}) {
  /** @param {Item} item */
  const row = (item) => {
    /** @param {MouseEvent} event */
    const click = (event) => {
      const isPlainClick = !happenedIn(event, "a, button, input, label, select") && getSelection()?.isCollapsed;
      if (addressOf && isPlainClick) go(addressOf(item));
    };
    const cells = columns.map((column) => h(`td.${column.style ?? ""}`, column.cell(item)));
    return h("tr", { is: { clickable: Boolean(addressOf), faded: Boolean(isFaded?.(item)) }, on: { click } }, cells);
  };
  const headers = columns.map((column) => h(`th.${column.style ?? ""}`, { scope: "col" }, column.header));
  return h("div.table", h("table", h("thead", h("tr", headers)), h("tbody", items.map(row))));
}

function currentPage() {
  return Math.max(Math.trunc(Number(currentAddress().query.page)) || 1, 1);
}

/**
 * The page that the address names or, where rows have gone since, the last one.
 * @template {{count: number}} Answer
 * @param {(range: {offset: number, limit: number}) => Promise<Answer>} load
 */
export async function loadPage(load) {
  const address = location.hash;
  /** @param {number} page */
  const loadNumber = (page) => load({ offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
  const answer = await loadNumber(currentPage());
  const last = Math.max(Math.ceil(answer.count / PAGE_SIZE), 1);
  if (currentPage() <= last || address !== location.hash) return answer;
  changeQuery({ page: last > 1 ? last : null }, { replace: true });
  return loadNumber(last);
}

/**
 * @param {number} count of all the rows
 * @param {() => Promise<void>} reload
 */
function pager(count, reload) {
  const [page, last] = [currentPage(), Math.ceil(count / PAGE_SIZE)];
  /**
   * @param {"left" | "right"} way
   * @param {string} label
   * @param {number} target
   */
  const turn = (way, label, target) => {
    const show = async () => {
      changeQuery({ page: target > 1 ? target : null });
      await reload();
      document.querySelector("main")?.scrollTo(0, 0);
    };
    return Object.assign(iconButton(way, label, show), { disabled: target < 1 || target > last });
  };
  if (last < 2) return null;
  return h("div.pager", turn("left", "上一页", page - 1), `第 ${page} / ${last} 页`, turn("right", "下一页", page + 1));
}

/**
 * A card with a table, and under it the count and the pager.
 * @param {HTMLElement} rows
 * @param {{count: number, unit: string, reload: () => Promise<void>, sums?: Child}} summary
 */
export function listCard(rows, { count, unit, reload, sums }) {
  const summary = h("div.bar.summary", h("b", `共 ${count} ${unit}`), sums, h("span.grow"), pager(count, reload));
  return h("div.card", rows, summary);
}

/**
 * What a screen's controls call: it changes the address, goes back to the first page, and loads that.
 * @param {{reload: () => Promise<void>}} region
 * @returns {(changes: import("../lib/api.js").Query, options?: {replace?: boolean}) => Promise<void>}
 */
export function queryChanger(region) {
  return (changes, options) => {
    changeQuery({ page: null, ...changes }, options);
    return region.reload();
  };
}
