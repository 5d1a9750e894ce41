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
  [...parent.querySelectorAll('button')]
    .find((button) => button.textContent === focused)
    ?.focus({ preventScroll: true });
}

/**
 * Fills a list a page at a time. `more` is its button, which says how much is left.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {number} pageSize
 * @param {string} noun
 * @param {(item: T) => HTMLElement[]} rowOf
 */
export function pagedRows(list, items, pageSize, noun, rowOf) {
  let shown = 0;
  const more = makeButton('', () => {
    const last = list.lastElementChild;
    showUpTo(2 * shown - 1);
    const next = last?.nextElementSibling;
    (next instanceof HTMLButtonElement ? next : next?.querySelector('button'))?.focus();
  });
  more.className = 'pager';
  const showUpTo = (/** @type {number} */ place) => {
    const end = Math.min(items.length, Math.ceil((place + 1) / pageSize) * pageSize);
    for (; shown < end; shown++) list.append(...rowOf(items[shown]));
    const left = items.length - shown;
    more.textContent = `${left.toLocaleString('en')} more ${noun}${left === 1 ? '' : 's'}`;
    more.hidden = left === 0;
  };
  showUpTo(0);
  return { more, showUpTo };
}

/**
 * Clears a canvas, and sizes it so that drawing in CSS pixels is sharp.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
