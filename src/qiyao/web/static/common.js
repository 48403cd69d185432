export const wording = {};

// Children go in as nodes or as text, never as markup.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export async function api(path, method = "GET", content) {
  const isJson = content?.constructor === Object;
  const options = { method, body: isJson ? JSON.stringify(content) : content };
  if (isJson) options.headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("连不上 qiyao serve，请看它是否还在运行");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const reason = typeof answer.detail === "string" ? answer.detail : `请求没有成功（${response.status}）`;
  throw Object.assign(new Error(reason), { status: response.status });
}

export function upload(path, file) {
  if (file.size > 200 * 2 ** 20) return Promise.reject(new Error("文件超过 200 MB 的上限，请拆分或压缩后再试"));
  return api(`${path}?name=${encodeURIComponent(file.name)}`, "POST", file);
}

let toastTimer;
export function toast(message) {
  const box = Object.assign(document.querySelector("#toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 6000);
}

export function money(amount, currency) {
  return amount ? (currency === "CNY" ? "" : `${currency} `) + amount.replace(/\B(?=(\d{3})+\.)/g, ",") : "";
}

export function sums(totals) {
  return totals.map((sum) => `${wording[sum.direction] ?? "金额"} ${money(sum.total, sum.currency)}`).join("　");
}

export function tag(text, tone = "") {
  return text && h(`span.tag.${tone}`, text);
}

export function contractLink(contract) {
  return h("a", { href: `#review/${contract.id}` }, contract.title ?? contract.source);
}

export function table(headers, rows, emptyText) {
  if (!rows.length) return h("p.empty", emptyText);
  return h("table", h("thead", h("tr", headers.map((header) => (header.nodeType ? header : h("th", header))))), h("tbody", rows));
}

export function select(choices, value, onchange) {
  const options = Object.entries(choices).map(([key, name]) => h("option", { value: key, selected: key === `${value}` }, name));
  return h("select", { onchange: (event) => onchange(event.target.value) }, options);
}

export function filePicker(label, receive) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.onchange = () => receive([...input.files]).finally(() => (input.value = ""));
  return [h("button.primary", { onclick: () => input.click() }, label), input];
}

// The files that were dropped, with those inside dropped folders.
export async function droppedFiles(event) {
  const within = async (entry) => {
    if (entry.isFile) return new Promise((resolve, reject) => entry.file(resolve, reject));
    const reader = entry.createReader();
    const entries = [];
    for (let more; (more = await new Promise((resolve) => reader.readEntries(resolve))).length; ) entries.push(...more);
    return (await Promise.all(entries.map(within))).flat();
  };
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry() ? within(item.webkitGetAsEntry()) : item.getAsFile()));
  return (await Promise.all(found)).flat().filter((file) => !/^(\.|~\$)|^(Thumbs\.db|desktop\.ini)$/.test(file.name));
}
