/** @import { Child, Props, Tag } from '#types' */

/**
 * Makes an element: `h('a.button', { href }, 'Pay')`. A string is always text, never markup.
 * @template {Tag} K
 * @param {K | `${K}.${string}`} selector
 * @param {Props<NoInfer<K>> | Child} [first]
 * @param {Child[]} children
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(/** @type {K} */ (tag));
  element.classList.add(...classes.filter(Boolean));
  const hasProps = first?.constructor === Object;
  // Children go in first, since a select's value needs its options.
  fill(element, hasProps ? null : /** @type {Child} */ (first), children);
  for (const [name, value] of hasProps ? Object.entries(first) : []) {
    if (value === undefined) continue;
    if (name.includes('-')) element.setAttribute(name, String(value));
    else Reflect.set(element, name, value);
  }
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const flat = /** @type {unknown[]} */ (children).flat(9);
  parent.replaceChildren(.../** @type {Node[]} */ (flat.filter((child) => child || child === 0)));
}

/** @type {WeakMap<Element, string>} */
const drawnFor = new WeakMap();

/**
 * Fills `parent` only if `key` has changed, so that polling disturbs neither focus nor selection.
 * @param {Element} parent @param {unknown} key @param {() => Child} draw
 */
export function refill(parent, key, draw) {
  const text = JSON.stringify([key]);
  if (drawnFor.get(parent) === text) return;
  drawnFor.set(parent, text);
  fill(parent, draw());
}

/** An element that the HTML page itself has. @param {string} id */
export const landmark = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Has a screen reader say `text`. @param {string} text */
export const announce = (text) => fill(landmark('announcer'), h('p', text));
