// The address holds what a screen shows, as in `#ledger?view=doubtful&page=2`, so a reload or a link shows the same.
import { queryString } from "./api.js";

export function currentAddress() {
  const [path, query] = location.hash.slice(1).split("?");
  const [screen, id] = path.split("/");
  return { path, screen, id: Number(id), query: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * @param {string} path
 * @param {import("./api.js").Query} [query]
 */
export function addressOf(path, query = {}) {
  return `#${path}${queryString(query)}`;
}

/**
 * The screen is not drawn anew. With `replace`, Back does not return to the address as it was.
 * @param {import("./api.js").Query} changes
 */
export function changeQuery(changes, { replace = false } = {}) {
  const { path, query } = currentAddress();
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(path, { ...query, ...changes }));
}

/** @param {string} address */
export function go(address) {
  const isSame = address === location.hash;
  history[isSame ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function showAgain() {
  go(location.hash);
}
