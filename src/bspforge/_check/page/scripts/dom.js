// Builds elements. Text only ever goes in as text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Marks one element within another as the current one, or none.
 * @param {Element} within
 * @param {Element} [current]
 */
export function markCurrent(within, current) {
  within.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
}

/** @param {number} value */
export const number = (value) => value.toLocaleString("en-US");
/** @param {string} name */
export const words = (name) => name.replaceAll("_", " ");
/** @param {string} name */
export const heading = (name) => words(name).replace(/^./, (first) => first.toUpperCase());

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
