import { byId, make, makeButton } from './dom.js';
import { percent, shareCell } from './format.js';
import { neighbours } from './functions.js';
import { codePane } from './listing.js';

/** @import { Cost } from './functions.js' */
/** @import { Label, Payload } from './payload.js' */
/** @import { Selection } from './selection.js' */
/** @import { Update } from './state.js' */

const MAX_NEIGHBOURS = 50;

/**
 * The panel with one function's callers, callees and code.
 * @param {Payload} payload
 * @param {Selection} selection
 * @param {Cost | undefined} cost nothing to close the panel
 * @param {Update} update
 */
export function showDetails(payload, selection, cost, update) {
  const panel = byId('details', HTMLElement);
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = !cost;
  if (!cost) return;
  const whole = selection.after.total[0];
  const { callers, callees } = neighbours(selection, cost.label.key);
  const close = makeButton('Close', () => update({ function: '' }));
  panel.replaceChildren(
    make(
      'div',
      'bar',
      make('h2', '', cost.label.name),
      make(
        'p',
        'faint',
        `${cost.label.file}: self ${percent(cost.self, whole)}, total ${percent(cost.total, whole)}`,
      ),
      close,
    ),
    make(
      'section',
      '',
      ...callList('Callers', callers, selection, update),
      ...callList('Callees', callees, selection, update),
    ),
    payload.comparison ? '' : codePane(payload, cost.label.name),
  );
  if (hadFocus) close.focus();
}

/**
 * @param {string} title
 * @param {{label: Label, weight: number}[]} calls
 * @param {Selection} selection
 * @param {Update} update
 */
function callList(title, calls, { total }, update) {
  const rows = calls.slice(0, MAX_NEIGHBOURS).map(({ label, weight }) =>
    make(
      'tr',
      '',
      shareCell(weight, total[0]),
      make(
        'td',
        '',
        makeButton(label.name, () => update({ function: label.key })),
      ),
    ),
  );
  const list = rows.length > 0 ? make('table', '', ...rows) : make('p', 'faint', 'None');
  list.id = title.toLowerCase();
  return [make('h3', '', title), list];
}
