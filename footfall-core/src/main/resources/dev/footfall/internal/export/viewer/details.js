import { byId, make, makeButton, pagedRows } from './dom.js';
import { percent, shareCell } from './format.js';
import { neighbours } from './functions.js';

/** @import { Cost } from './functions.js' */
/** @import { Label } from './payload.js' */
/** @import { Selection } from './selection.js' */
/** @import { Update } from './state.js' */

const PAGE_CALLS = 50;

/** The panel about one function. It takes the keyboard focus from a list, and gives it back. */
export class Details {
  #panel = byId('details', HTMLElement);
  #close;
  /** @type {Element | null} */
  #opener = null;

  /** @param {Update} update */
  constructor(update) {
    this.#close = () => update({ function: '', code: '' });
    this.#panel.addEventListener('keydown', (event) => {
      if (event.key !== 'Escape') return;
      event.stopPropagation();
      this.#close();
    });
  }

  /**
   * @param {string} name
   * @param {{heading: HTMLElement, panes: HTMLElement[]}} content
   */
  show(name, { heading, panes }) {
    const hadFocus = this.#panel.contains(document.activeElement);
    const title = make('h2', '', name);
    title.tabIndex = -1;
    this.#panel.hidden = false;
    this.#panel.replaceChildren(
      make('div', 'bar', title, heading, makeButton('Close', this.#close)),
      ...panes,
    );
    this.#panel.scrollTop = 0;
    if (hadFocus) title.focus();
  }

  /** Takes the focus from the row that opened it. In the graph, the arrow keys still need it. */
  takeFocus() {
    if (this.#panel.hidden || !document.activeElement?.closest('#functions td, #changes')) return;
    this.#opener = document.activeElement;
    this.#panel.querySelector('h2')?.focus();
  }

  hide() {
    const hadFocus = this.#panel.contains(document.activeElement);
    this.#panel.hidden = true;
    if (!hadFocus) return;
    const next = [
      document.querySelector('#functions .chosen button'),
      this.#opener,
      byId('flame', HTMLElement),
      document.querySelector('#functions button'),
    ].find((element) => element?.checkVisibility());
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
}

/**
 * A function's figures, callers and callees, beside its code.
 * @param {Selection} selection
 * @param {Cost} cost
 * @param {HTMLElement} code
 * @param {Update} update
 */
export function costDetails(selection, { label, self, total }, code, update) {
  const whole = selection.total[0];
  const { callers, callees } = neighbours(selection, label.key);
  const figures = `self ${percent(self, whole)}, total ${percent(total, whole)} in all its calls`;
  const calls = make(
    'section',
    '',
    ...callList('Caller', callers, total, whole, update),
    ...callList('Callee', callees, total - self, whole, update),
  );
  const heading = make('p', 'faint', label.file ? `${label.file}: ${figures}` : figures);
  return { heading, panes: [calls, code] };
}

/**
 * @param {string} noun
 * @param {{label: Label, weight: number}[]} calls
 * @param {number} expected what their weights add up to, if none is recursive or a stack's first
 * @param {number} whole
 * @param {Update} update
 */
function callList(noun, calls, expected, whole, update) {
  const list = calls.length > 0 ? make('table', '') : make('p', 'faint', 'None');
  list.id = `${noun.toLowerCase()}s`;
  const { more } = pagedRows(list, calls, PAGE_CALLS, noun.toLowerCase(), ({ label, weight }) => {
    const link = makeButton(label.name, () => update({ function: label.key, code: '' }));
    return [make('tr', '', shareCell(weight, whole), make('td', '', link))];
  });
  const excess = calls.reduce((sum, call) => sum + call.weight, -expected);
  let note = '';
  if (excess > 0) note = 'These overlap, as the function is recursive.';
  else if (excess < 0 && calls.length > 0)
    note = `${percent(-excess, whole)} more is in stacks that start with the function.`;
  return [make('h3', '', `${noun}s`), list, more, make('p', 'faint', note)];
}
