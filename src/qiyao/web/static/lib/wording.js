// The Chinese names of the API's codes.
import { get } from "./api.js";

/** @type {Record<string, string>} */
let names = {};

export async function loadWording() {
  if (!Object.keys(names).length) names = await get("wording");
}

/** @param {string | null} code */
export function say(code) {
  return code ? (names[code] ?? code) : "";
}
