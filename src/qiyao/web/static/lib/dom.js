// Building elements. Children go in as nodes or as text, and never as markup.

/**
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? Tag : Selector} TagOf
 */
/**
 * @template {string} Selector
 * @typedef {HTMLElementTagNameMap[TagOf<Selector> & keyof HTMLElementTagNameMap]} ElementOf
 */
/**
 * @typedef {object} Extras
 * @property {{[Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type]) => unknown}} [on] listeners
 * @property {Record<string, boolean>} [is] classes, each with whether the element has it
 * @property {Record<string, string>} [data]
 */

/**
 * `h("a.button", { href: "#due" }, "到期提醒")`. The properties may be left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {(Partial<ElementOf<Selector>> & Extras) | Child} [first]
 * @param {...Child} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (first?.constructor === Object) setProperties(element, /** @type {Extras} */ (first));
  else children.unshift(/** @type {Child} */ (first));
  return /** @type {ElementOf<Selector>} */ (fill(element, children));
}

/**
 * @param {HTMLElement} element
 * @param {Extras} properties
 */
function setProperties(element, { on = {}, is = {}, data = {}, ...others }) {
  Object.assign(element, others);
  Object.assign(element.dataset, data);
  for (const [name, isSet] of Object.entries(is)) element.classList.toggle(name, isSet);
  for (const [type, listener] of Object.entries(on)) {
    element.addEventListener(type, /** @type {EventListener} */ (listener));
  }
}

/**
 * @template {Element} Parent
 * @param {Parent} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  append(content, children);
  element.replaceChildren(content);
  return element;
}

/**
 * @param {ParentNode} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (Array.isArray(child)) for (const one of child) append(parent, one);
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(String(child));
}

/**
 * Like `fill`, but a child that stays is not touched, and so keeps the focus and what an input method has composed.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Whether the key belongs to an input method. Safari ends the composition before the Enter that ends it.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * @param {Event} event
 * @param {string} selector
 */
export function happenedIn(event, selector) {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}
