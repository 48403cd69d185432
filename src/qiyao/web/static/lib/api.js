// Requests to the server. Whatever goes wrong becomes an error with a message for a clerk.

const SAVING_MS = 60_000;

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if no answer came
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

/**
 * What is empty is left out.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? ""].flat().flatMap((value) => (value === "" ? [] : [[name, String(value)]])),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function url(path, query = {}) {
  return `api/${path}${queryString(query)}`;
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function get(path, query) {
  return request(url(path, query), {});
}

/**
 * @param {string} path
 * @param {object} [content] a form, or what is sent as JSON
 * @param {Query} [query]
 */
export function post(path, content = {}, query = {}) {
  if (content instanceof FormData) return request(url(path, query), { method: "POST", body: content });
  const headers = { "Content-Type": "application/json" };
  return request(url(path, query), { method: "POST", body: JSON.stringify(content), headers });
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function remove(path, query) {
  return request(url(path, query), { method: "DELETE" });
}

/** @param {Record<string, File | File[]>} fields */
export function formOf(fields) {
  const form = new FormData();
  for (const [name, files] of Object.entries(fields)) for (const file of [files].flat()) form.append(name, file);
  return form;
}

/**
 * @param {string} address
 * @param {RequestInit} options
 */
export async function fetchOk(address, options = {}) {
  const response = await fetch(address, options).catch(() => {
    throw new ApiError("连不上 qiyao serve，请看它是否还在运行", 0);
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const otherwise = response.status === 422 ? "填写的内容不合格式" : `请求没有成功（${response.status}）`;
  throw new ApiError(typeof detail === "string" ? detail : otherwise, response.status);
}

/**
 * @param {string} address
 * @param {RequestInit} options
 */
async function request(address, options) {
  const response = await fetchOk(address, options);
  return response.status === 204 ? null : response.json();
}

/**
 * Unlike a plain link, it says why a file could not be made.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function download(address, options) {
  const response = await fetchOk(address, options);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition")?.split("UTF-8''")[1] ?? "");
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
