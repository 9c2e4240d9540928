// Finds and makes elements. Text only ever goes in as text: the page's policy refuses HTML.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/** @param {number} value */
export const number = (value, decimals = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/**
 * Has keys do things, unless they are held down, or meant for a field or for the browser.
 * @param {Record<string, () => void>} actions
 */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("input:not([type=checkbox]), textarea, select");
    // A keyboard in another script has the keys in the same places.
    const key = /^[\p{L}\p{M}](?<!\p{sc=Latin})$/u.test(event.key)
      ? event.code.slice(3)
      : event.key;
    const action = actions[key?.toLowerCase()];
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}
