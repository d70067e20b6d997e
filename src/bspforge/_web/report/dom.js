// Builds elements. Text only ever goes in as text.

const FIRST_ROWS = 8;
const MORE_ROWS = 200;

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

/**
 * A list that shows its first rows, with a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} row
 */
export function longList(items, row) {
  const rest = [...items];
  const more = make("button", "entry more");
  const list = make("div", "", more);
  /** @param {number} count */
  const show = (count) => {
    more.before(...rest.splice(0, count).map(row));
    more.textContent = `Show more (${number(rest.length)} left)`;
    if (!rest.length) more.remove();
  };
  more.onclick = () => show(MORE_ROWS);
  show(FIRST_ROWS);
  return list;
}

/**
 * A switch that puts a layer's name into a set, or takes it out.
 * @param {[string, string]} layer Its name and colour.
 * @param {Set<string>} shown
 * @param {() => void} changed
 * @param {string} [lack] Why it cannot be shown.
 */
export function layerControl([name, colour], shown, changed, lack = "") {
  const input = Object.assign(make("input", ""), { type: "checkbox", disabled: Boolean(lack) });
  input.checked = !lack && shown.has(name);
  input.onchange = () => {
    shown[input.checked ? "add" : "delete"](name);
    changed();
  };
  const label = Object.assign(make("label", "", input, heading(name)), { title: lack });
  label.style.setProperty("--tone", colour);
  return label;
}
