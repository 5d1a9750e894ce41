/**
 * The page's element with this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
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
 * @param {string} text
 * @param {() => void} action
 */
export function makeButton(text, action) {
  const button = make('button', '', text);
  button.addEventListener('click', action);
  return button;
}

/**
 * Replaces an element's content. The keyboard focus moves to the new button with the same text.
 * @param {HTMLElement} parent
 * @param {...Node} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement)
    ? document.activeElement?.textContent
    : null;
  parent.replaceChildren(...children);
  [...parent.querySelectorAll('button')].find((button) => button.textContent === focused)?.focus();
}

/**
 * Clears a canvas, and sizes it so that drawing in CSS pixels is sharp.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
