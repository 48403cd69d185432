// What stands around every screen.
import { addressOf, go, showAgain } from "./lib/address.js";
import { fill, h, happenedIn } from "./lib/dom.js";
import { icon } from "./parts/icon.js";
import { reviewerBox } from "./parts/reviewer.js";
import { SCREENS } from "./screens.js";
import { uploads } from "./uploads/uploads.js";

function globalSearch() {
  const input = h("input", { placeholder: "搜索全部合同", ariaLabel: "搜索全部合同", autocomplete: "off" });
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    go(addressOf("ledger", { words: input.value.trim() }));
    input.value = "";
    input.blur();
  };
  return h("form", { role: "search", on: { submit } }, h("label.search", icon("search"), input));
}

function uploadStatus() {
  const link = h("a.upload-status", { href: "#add", hidden: true });
  uploads.addEventListener("change", () => {
    const { remaining, troubled } = uploads;
    link.hidden = !remaining && !troubled;
    link.classList.toggle("bad", !remaining);
    if (remaining) fill(link, h("span.spinner"), `正在添加，还有 ${remaining} 个`);
    else fill(link, icon("alert"), `${troubled} 个文件没有加入`);
  });
  return link;
}

export const topBar = h(
  "header.top-bar",
  h("a.brand", { href: "#home" }, h("img", { src: "icon.svg", alt: "" }), "契要"),
  globalSearch(),
  h("span.grow"),
  uploadStatus(),
  reviewerBox,
);

export const sideBar = h(
  "nav.side-bar",
  Object.entries(SCREENS).map(([name, screen]) => [
    screen.heading && h("h2", screen.heading),
    screen.icon && h("a", { href: `#${name}`, title: screen.label }, icon(screen.icon), h("span", screen.label)),
  ]),
);

sideBar.addEventListener("click", (event) => {
  if (happenedIn(event, `a[href="${CSS.escape(location.hash)}"]`)) showAgain(); // the browser would do nothing
});

/** @param {string} name */
export function markScreen(name) {
  document.body.dataset.screen = name;
  for (const link of sideBar.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${SCREENS[name].under ?? name}` ? "page" : null;
  }
}
