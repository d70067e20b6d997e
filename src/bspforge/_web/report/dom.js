// Builds elements. Text only ever goes in as text.

const FIRST_ROWS = 8;
const MORE_ROWS = 200;
const MOST_OPEN = 6; // a kind with more warnings starts folded, unless it is the only one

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
function longList(items, row) {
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
 * A fold for each kind of finding. Errors come first, the rarest kind on top, and none is hidden.
 * What a baseline accepts comes last, folded.
 * @template {{kind: string, severity: string, accepted?: boolean}} Finding
 * @param {Finding[]} findings
 * @param {(finding: Finding) => HTMLElement} row
 */
export function findingGroups(findings, row) {
  /** @param {Finding} finding */
  const rank = ({ severity, accepted }) => (accepted ? 2 : Number(severity !== "error"));
  /** @type {Map<string, Finding[]>} */
  const kinds = new Map();
  for (const finding of findings) {
    const key = `${rank(finding)} ${finding.kind}`;
    if (!kinds.get(key)?.push(finding)) kinds.set(key, [finding]);
  }
  const groups = [...kinds.values()].sort((a, b) => rank(a[0]) - rank(b[0]) || a.length - b.length);
  return groups.map((alike) => {
    const { kind, severity, accepted } = alike[0];
    const title = `${kind} (${number(alike.length)}${accepted ? " in the baseline" : ""})`;
    const isError = rank(alike[0]) === 0;
    const rows = isError ? alike.map(row) : [longList(alike, row)];
    const fold = make("details", "", make("summary", accepted ? "dim" : severity, title), ...rows);
    fold.open = isError || (!accepted && (alike.length <= MOST_OPEN || groups.length === 1));
    return fold;
  });
}

/**
 * The part of a legend that explains signs; none if there are none.
 * @param {[string, string, string][]} signs Each sign, its colour and its meaning.
 */
export function swatches(signs) {
  const keys = signs.map(([sign, colour, meaning]) => {
    const mark = make("b", "", sign);
    mark.style.color = colour;
    return make("span", "", mark, ` ${meaning}`);
  });
  return keys.length ? [make("div", "swatches", ...keys)] : [];
}

/** @param {HTMLElement[]} keys */
export function showLegend(keys) {
  byId("keys").replaceChildren(...keys);
  byId("legend").hidden = !keys.length;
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
