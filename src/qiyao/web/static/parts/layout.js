// The frames that screens are made of.
import { messageOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button } from "./controls.js";
import { icon } from "./icon.js";

/**
 * @param {{title: string, about?: Child, actions?: Child}} head
 * @param {...Child} content
 */
export function screen({ title, about, actions }, ...content) {
  const head = h("header.screen-head", h("div.grow", h("h1", title), about && h("p.quiet", about)), actions);
  return h("section.screen", head, content);
}

/**
 * @param {{title: Child, about?: Child, actions?: Child}} head
 * @param {...Child} content
 */
export function card({ title, about, actions }, ...content) {
  const head = h("header", h("div.grow", h("h2", title), about && h("p.quiet", about)), actions);
  return h("section.card", head, content);
}

/**
 * @param {Child} text
 * @param {"" | "good" | "bad" | "doubtful" | "info"} [tone]
 */
export function tag(text, tone = "") {
  return h(`span.tag.${tone}`, text);
}

/**
 * @param {import("./icon.js").IconName} name
 * @param {string} title
 * @param {Child} [advice]
 * @param {Child} [actions]
 */
export function emptyState(name, title, advice, actions) {
  return h("div.empty", icon(name), h("strong", title), advice && h("p", advice), actions && h("div.bar", actions));
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  return Object.assign(emptyState("alert", "没有打开", messageOf(error), button("重试", retry)), { role: "alert" });
}

/**
 * A region that is drawn from the server's answer. Of several answers, only that to the latest request is shown.
 * @param {() => Promise<Child>} draw
 */
export function loadedRegion(draw) {
  const element = h("div.region");
  let latest = 0;
  const reload = async () => {
    const mine = ++latest;
    element.ariaBusy = "true";
    const content = await draw().catch((error) => failure(error, reload));
    if (mine !== latest) return;
    const focused = focusIn(element);
    fill(element, content).ariaBusy = null;
    if (focused >= 0)
      focusables(element)
        .at(Math.min(focused, focusables(element).length - 1))
        ?.focus();
  };
  return { element, reload };
}

/** @param {Element} region */
function focusables(region) {
  return /** @type {HTMLElement[]} */ ([...region.querySelectorAll("a, button, input, select, summary")]);
}

/**
 * Which of the region's controls has the focus, so that a keyboard user keeps their place. -1 for none.
 * @param {Element} region
 */
function focusIn(region) {
  const focused = document.activeElement;
  return focused instanceof HTMLElement && focused.matches(":focus-visible") ? focusables(region).indexOf(focused) : -1;
}

/**
 * A figure that leads a screen.
 * @param {{name: string, figure: Child, about?: Child, href?: string, tone?: string}} content
 */
export function tile({ name, figure, about, href, tone = "" }) {
  const content = [h("span.quiet", name), h("strong", figure), h("small", about)];
  return href ? h(`a.card.tile.${tone}`, { href }, content) : h("div.card.tile", content);
}
